import re
from pathlib import Path

import tutorium

POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{[\d,]+\})\+")


def test_no_group_is_repeated_possessively():
    """Python 3.11.2, which Debian 12 has, matches those wrongly or forever. `(?>...)` is safe."""
    sources = Path(tutorium.__file__).parent.rglob("*.py")
    assert [x for x in sources if POSSESSIVE_GROUP.search(x.read_text("utf-8"))] == []
