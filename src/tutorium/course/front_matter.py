"""The YAML block that may open a Markdown file."""

import re
from typing import Any

import yaml

from tutorium.errors import InputError

MAX_FRONT_MATTER_CHARACTERS = 100_000

_BLOCK = re.compile(r"\s*---[ \t]*\n(?=[ \t]*[^\s])(.*?)^(?:---|\.\.\.)[ \t]*$", re.S | re.M)
_OPENS_WITH_KEY = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*[\w\"'-]+:")
_SIMPLE_FIELD = re.compile(r"^([\w-]+):[ \t]+(.+)$", re.M)


def split_front_matter(text: str) -> tuple[dict[str, Any], str]:
    """The fields, by lower-case name and with every value left as text, and what follows them."""
    block = _BLOCK.match(text)
    if block is None or not _OPENS_WITH_KEY.match(block[1]):
        return {}, text
    if len(block[1]) > MAX_FRONT_MATTER_CHARACTERS:
        raise InputError(f"its front matter is over {MAX_FRONT_MATTER_CHARACTERS:,} characters")
    try:
        fields = yaml.load(block[1], Loader=yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        # `title: Cells: an outline` is not YAML, but people type it and its meaning is plain.
        fields = dict(_SIMPLE_FIELD.findall(block[1]))
    if not isinstance(fields, dict):
        return {}, text
    return {str(key).lower(): value for key, value in fields.items()}, text[block.end() :]
