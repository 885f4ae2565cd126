"""Whole sections that teach nothing: contents, references and front or back matter."""

import re
from collections.abc import Iterator
from itertools import takewhile

from tutorium.course import prose
from tutorium.course.cleaning.signs import (
    CITATION_SIGN,
    CONTENTS_LINE,
    LEGAL,
    LINK,
    YEAR,
    is_cited_work,
    unnumbered,
)
from tutorium.course.document import Block, BlockKind, Document, Reason

# A heading only raises the suspicion: "References" also opens a chapter on C++, and "Index" one on
# databases. The text under it has to confirm it.
_SUSPECT_HEADINGS = {
    Reason.CONTENTS: r"(?:table of |brief |detailed )?contents|outline|agenda|(?:subject )?index"
    r"|list of (?:figures|tables|illustrations)",
    Reason.REFERENCES: r"references?(?: and .*)?|bibliograph.*|works cited|literature(?: cited)?"
    r"|(?:further|recommended|suggested|additional) (?:readings?|resources)|reading list|sources"
    r"|citations?(?: for .*)?|(?:online )?resources|(?:useful |external )?links|see also|books",
    Reason.BOILERPLATE: r"acknowledge?ments?\b.*|licen[cs]e|copyright|credits|funding(?: \w+)?"
    r"|author (?:contributions|information)|other contributions|about the authors?|colophon"
    r"|.*(?:conflicting|competing) interests?|preface|foreword|disclaimer|dedication|thank you"
    r"|thanks|questions|conflicts? of interest",
}
_NEEDS_NO_CONFIRMING = re.compile(
    r"acknowledge?ments?(?: ?[/&] ?\w+| and \w+)?$|author|contributions|interests$|colophon"
    r"|bibliograph|preface|foreword"
)
_ALSO_TOPICS = ("literature", "sources", "resources", "books")  # history is full of years
_MOST_FRONT_MATTER_WORDS = 1500


def without_apparatus(document: Document) -> Iterator[Block]:
    sections: list[list[Block]] = []
    for block in document.blocks:
        is_new_slide = document.is_slides and sections and block.page != sections[-1][-1].page
        if not sections or block.kind is BlockKind.HEADING or is_new_slide:
            sections.append([])
        sections[-1].append(block)
    reason, level = None, 0
    for section in sections:
        first = section[0]
        name = unnumbered(first.text[:100]).lower().strip(" .:?!*")
        is_within = reason is not None and (
            first.kind is not BlockKind.HEADING or first.level > level
        )
        if not is_within:
            suspects = (r for r, names in _SUSPECT_HEADINGS.items() if re.fullmatch(names, name))
            reason = next(suspects, None) if first.kind is BlockKind.HEADING else None
            level = first.level
        is_certain = reason and not is_within and _NEEDS_NO_CONFIRMING.search(name)
        body = section[first.kind is BlockKind.HEADING :]
        if sum(block.words for block in body) > _MOST_FRONT_MATTER_WORDS:
            is_certain = False  # its end may have been missed
        if is_within and document.is_slides and reason is not Reason.REFERENCES:
            reason = None
        if reason and (is_certain or _confirms(reason, name, body, is_within=is_within)):
            document.leave_out_blocks(reason, section)
            continue
        # A list of links may open a section that then goes on to teach.
        links = list(takewhile(_is_linked_item, body)) if reason is Reason.REFERENCES else []
        if links and not is_within:
            document.leave_out_blocks(Reason.REFERENCES, [first, *links])
            yield from body[len(links) :]
        else:
            yield from section
        reason = None


def _is_linked_item(block: Block) -> bool:
    return block.kind is BlockKind.ITEM and bool(LINK.search(block.text))


def _confirms(reason: Reason, heading: str, body: list[Block], *, is_within: bool) -> bool:
    text = " ".join(block.text for block in body)
    words = len(text.split())
    if reason is Reason.BOILERPLATE:
        thanks = re.search(
            r"\bgrants?\b.*\d{4}|\bgrateful|\bwe thank|supported by", text[:1000], re.I
        )
        return not is_within and (words < 15 or bool(thanks or LEGAL.search(text[:1000])))
    explains = sum(
        block.words
        for block in body
        if block.kind in (BlockKind.CODE, BlockKind.FORMULA)
        or (prose.reads_as_prose(block.text, 8) and not is_cited_work(block.text))
        if prose.ends_sentence(block.text) or block.words > 14 or not block.is_running_text
    )
    if reason is Reason.CONTENTS:
        return explains <= 0.3 * words or len(CONTENTS_LINE.findall(text)) > 2
    signs = len(LINK.findall(text)) + len(CITATION_SIGN.findall(text))
    if heading not in _ALSO_TOPICS or 2 * explains < words:
        signs += len(YEAR.findall(text)) + text.count("“")
    signs += len(re.findall(r"\[\d+\]", text))
    signs += len(re.findall(r"\brecommend|\btextbooks?\b", text)) * 3
    return words <= 25 * signs or (not is_within and words < 15) or (signs > 0 and not explains)
