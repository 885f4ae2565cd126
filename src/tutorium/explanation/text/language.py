"""Whether a text is English."""

from collections.abc import Set

from tutorium.explanation.constants import ENGLISH_FUNCTION_WORDS, FOREIGN_EVIDENCE
from tutorium.explanation.text.tokens import tokens
from tutorium.explanation.text.words import is_content


def is_foreign(text: str) -> bool:
    return are_foreign(tokens(text))


def are_foreign(words: list[str], allowed: Set[str] = frozenset()) -> bool:
    """Whether a text's `words` are in another language. `allowed` ones count as English."""
    words = [word for word in words if len(word) > 1 and word[0].isalpha()]
    # Most English is plain from its small words, and so never loads the model.
    if sum(not is_content(word) for word in words) >= ENGLISH_FUNCTION_WORDS * len(words):
        return False
    if sum(word in allowed for word in words) > len(words) / 2:
        return False
    import py3langid

    ranked = dict(py3langid.rank(" ".join(words)))
    del ranked["zxx"]  # no language at all, such as code
    return bool(max(ranked.values()) - ranked["en"] > FOREIGN_EVIDENCE)
