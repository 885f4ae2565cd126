"""HTML in a reply. A tag that formats is dropped, and one that the text speaks of is kept."""

import re
from collections import defaultdict

from tutorium.explanation.text.traced import Traced

_BLOCKS = "p|br|div|li|[ou]l|h[1-6]|tr|table|details|summary"
_INLINE = "[abiu]|em|strong|su[bp]|code|mark|small|span|t[dh]|answer"
_TAG = re.compile(
    rf"<(?P<closes>/)?(?P<name>(?P<block>{_BLOCKS})|{_INLINE})"
    r"(?>(?:\s++[\w-]++=(?:\"[^\"<>]*+\"|'[^'<>]*+'))*)\s?/?>"
)


def without_tags(text: Traced) -> Traced:
    formatting = _formatting(text.text)

    def shown(tag: re.Match[str]) -> str:
        if tag.start() not in formatting:
            return tag[0]
        if tag["block"]:
            return "\n\n"
        return {"<sup>": "^", "</td>": " | ", "</th>": " | "}.get(tag[0], "")

    return text.replace(_TAG, shown)


def _formatting(text: str) -> set[int]:
    """Where the tags start that are closed, and that do not stand in a sentence as its words."""
    starts: set[int] = set()
    opened: dict[str, list[re.Match[str]]] = defaultdict(list)
    for tag in _TAG.finditer(text):
        if tag["name"] == "br":
            starts.update([] if _is_word(tag) else [tag.start()])
        elif not tag["closes"]:
            opened[tag["name"]].append(tag)
        elif opened[tag["name"]] and not _is_word(opener := opened[tag["name"]].pop()):
            starts.update((opener.start(), tag.start()))
    return starts


def _is_word(tag: re.Match[str]) -> bool:
    before = tag.string[max(tag.start() - 2, 0) : tag.start()]
    after = tag.string[tag.end() : tag.end() + 2]
    return bool(
        (re.fullmatch(r"[\w,] |.?[(\"']", before) and re.match(r" [a-z(<]|[,.;:)\"']", after))
        or re.fullmatch(" [a-z]", after)
    )
