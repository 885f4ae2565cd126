"""Leaving out what teaches nothing, whatever the format."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, takewhile, zip_longest

from tutorium.course import prose
from tutorium.course.document import Block, Document, Kind, Reason
from tutorium.course.slides import tidy_slides
from tutorium.explanation.sentences import sentence_spans

MAX_LISTING_WORDS = 250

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
_HEADING_NUMBER = re.compile(
    r"^(?:(?:\d\d?|[A-Z](?=\.\d))(?:\.\d+)+\.? +|\d\d?[.)]? +(?=[A-Z])"
    r"|(?i:chapter) [\dIVXL]+[.:]? +|(?i:appendix) [A-Z\d][.:]? +)"
)
_LINK = re.compile(r"(?:https?://|www\.|\bdoi: ?)\S+|\b[\w.+-]{1,64}@[\w-]+\.[\w.]+", re.I)
_SITE = re.compile(r"https?://|\w\.(?:com|org|edu)\b")
_YEAR = re.compile(r"\b(?:1[6-9]|20)\d\d[a-z]?\b")
_CITATION_SIGN = re.compile(
    r"\bet al\b|\bpp?\. ?\d|\bdoi\b|arxiv|\bISBN|\b\d+ ?\(\d+\)[:,]|\bvol\. ?\d|\d:\d+[-–]\d", re.I
)
_ENTRY_START = re.compile(r"(?:- )?(?:\[\d+\] +\**[A-Z]|[A-Z][\w-]+, [A-Z]\.[ ,A-Z])")
_CONTENTS_LINE = re.compile(r"(?:\. ?){5}\s*(?:\d+|[ivx]+)\b")
_CAPTION = re.compile(
    r"\**(?:Figure|Fig\.|FIGURE|Plate) ?[A-Z]?\d+(?:[.-]\d+)*\**(?:[.:|]| [–—-]|$| [A-Z])(?!\d)"
)
_CREDIT = re.compile(
    r"\W*(?:(?:image|photo|picture|figure)s? ?(?:source|credit|by|from|courtesy|:)|source:|credit:"
    r"|adapted from |produced by (?-i:[A-Z])|doi:)",
    re.I,
)
_LEGAL = re.compile(
    r"all rights reserved|(?:©|copyright) ?(?:©|\(c\)|c )? ?(?:19|20)\d\d|^©|\bISBN[ :-]+\d"
    r"|\b(?:this|these) (?:[\w-]+ ){1,3}(?:is|are) (?:\w+ ){0,2}(?:licen[cs]ed|distributed) under"
    r"|(?:th(?:is|ese) (?:work|book|material|slide|note|lesson|article|document)|please retain)"
    r".{0,250}(?:creative commons|\bCC[- ]BY\b)|for correspondence|corresponding author"
    r"|intentionally left blank|^permission is (?:hereby )?granted",
    re.I,
)
_INSTITUTION = re.compile(r"\b(?:Universit|Institut|Department|College|School of|Laborator)")
_NUMBERS_ONLY = re.compile(r"[\s\d.,eEj+\-\[\]()]*\d[\s.,j\[\]()]*")
_MOST_NOTICE_WORDS = 150
_MOST_NUMBER_LINES = 5
_LEAST_CONTENTS_LINES = 5
_LEAST_LISTED_HEADINGS = 3
_MOST_FRONT_MATTER_WORDS = 1500
_POINTS_AHEAD = re.compile(r"\bfollowing\b|\bbelow\b|\b(?:is|are|this|follows|by|as):$")


def clean(document: Document) -> None:
    document.blocks = list(_lead_ins(document))
    if document.is_slides:
        tidy_slides(document)
    for step in (
        _sections,
        _contents,
        _listed_headings,
        _notices,
        _lead_ins,
        _listings,
        _title_page,
        _empty_headings,
    ):
        document.blocks = list(step(document))


def unnumbered(heading: str) -> str:
    return _HEADING_NUMBER.sub("", heading)


def is_contents_line(text: str) -> bool:
    ends = [found.end() for found in _CONTENTS_LINE.finditer(text)]
    return len(ends) > 2 or len(text) in ends


def is_caption(text: str) -> bool:
    return bool(_CAPTION.match(text))


def _leave_out(document: Document, reason: Reason, blocks: list[Block]) -> None:
    document.leave_out(reason, " ".join(block.text for block in blocks), blocks[0].page)


def _sections(document: Document) -> Iterator[Block]:
    sections: list[list[Block]] = []
    for block in document.blocks:
        is_new_slide = document.is_slides and sections and block.page != sections[-1][-1].page
        if not sections or block.kind is Kind.HEADING or is_new_slide:
            sections.append([])
        sections[-1].append(block)
    reason, level = None, 0
    for section in sections:
        first = section[0]
        name = unnumbered(first.text[:100]).lower().strip(" .:?!*")
        is_within = reason is not None and (first.kind is not Kind.HEADING or first.level > level)
        if not is_within:
            suspects = (r for r, names in _SUSPECT_HEADINGS.items() if re.fullmatch(names, name))
            reason = next(suspects, None) if first.kind is Kind.HEADING else None
            level = first.level
        is_certain = reason and not is_within and _NEEDS_NO_CONFIRMING.search(name)
        body = section[first.kind is Kind.HEADING :]
        if sum(block.words for block in body) > _MOST_FRONT_MATTER_WORDS:
            is_certain = False  # its end may have been missed
        if is_within and document.is_slides and reason is not Reason.REFERENCES:
            reason = None
        if reason and (is_certain or _confirms(reason, name, body, is_within=is_within)):
            _leave_out(document, reason, section)
            continue
        # A list of links may open a section that then goes on to teach.
        links = list(takewhile(_is_linked_item, body)) if reason is Reason.REFERENCES else []
        if links and not is_within:
            _leave_out(document, Reason.REFERENCES, [first, *links])
            yield from body[len(links) :]
        else:
            yield from section
        reason = None


def _is_linked_item(block: Block) -> bool:
    return block.kind is Kind.ITEM and bool(_LINK.search(block.text))


def _confirms(reason: Reason, heading: str, body: list[Block], *, is_within: bool) -> bool:
    text = " ".join(block.text for block in body)
    words = len(text.split())
    if reason is Reason.BOILERPLATE:
        thanks = re.search(
            r"\bgrants?\b.*\d{4}|\bgrateful|\bwe thank|supported by", text[:1000], re.I
        )
        return not is_within and (words < 15 or bool(thanks or _LEGAL.search(text[:1000])))
    explains = sum(
        block.words
        for block in body
        if block.kind in (Kind.CODE, Kind.FORMULA)
        or (prose.reads_as_prose(block.text, 8) and not _is_cited_work(block.text))
        if prose.ends_sentence(block.text) or block.words > 14 or not block.is_running_text
    )
    if reason is Reason.CONTENTS:
        return explains <= 0.3 * words or len(_CONTENTS_LINE.findall(text)) > 2
    signs = len(_LINK.findall(text)) + len(_CITATION_SIGN.findall(text))
    if heading not in _ALSO_TOPICS or 2 * explains < words:
        signs += len(_YEAR.findall(text)) + text.count("“")
    signs += len(re.findall(r"\[\d+\]", text))
    signs += len(re.findall(r"\brecommend|\btextbooks?\b", text)) * 3
    return words <= 25 * signs or (not is_within and words < 15) or (signs > 0 and not explains)


def _is_cited_work(text: str) -> bool:
    if len(text) > 1000 or not _YEAR.search(text):
        return False
    signs = len(_CITATION_SIGN.findall(text))
    return bool(_ENTRY_START.match(text)) or (
        signs > 1 and not prose.reads_as_prose(text.rstrip("."))
    )


def _contents(document: Document) -> Iterator[Block]:
    """Contents without a heading: dot leaders, or a run of lines with rising page numbers."""

    def page_number(block: Block) -> int | None:
        found = re.search(r"[A-Za-z?).|] (\d{1,3})$", block.text[-8:])
        return (
            int(found[1]) if found and block.words <= 16 and block.kind is not Kind.CODE else None
        )

    for is_numbered, group in groupby(document.blocks, lambda b: page_number(b) is not None):
        blocks = list(group)
        pages = [page_number(block) or 0 for block in blocks]
        if is_numbered and len(blocks) >= _LEAST_CONTENTS_LINES and pages == sorted(pages):
            counts_rows = pages == list(range(pages[0], pages[0] + len(pages)))
            if not counts_rows and all(block.kind is not Kind.ITEM for block in blocks):
                _leave_out(document, Reason.CONTENTS, blocks)
                continue
        for block in blocks:
            if block.kind is not Kind.CODE and is_contents_line(block.text):
                _leave_out(document, Reason.CONTENTS, [block])
            else:
                yield block


def _listed_headings(document: Document) -> Iterator[Block]:
    """Contents with neither a heading nor page numbers: an opening list of the later headings."""
    blocks = document.blocks
    opening = next((i for i, block in enumerate(blocks) if _is_statement(block)), 0)
    later = {unnumbered(block.text) for block in blocks[opening:] if block.kind is Kind.HEADING}
    listed = [i for i in range(opening) if _entry(blocks[i]) in later]
    if len(listed) < _LEAST_LISTED_HEADINGS or 2 * len(listed) <= listed[-1] - listed[0]:
        return iter(blocks)
    start, end = listed[0], listed[-1] + 1
    while start and blocks[start - 1].kind is Kind.ITEM:
        start -= 1
    while end < opening and blocks[end].kind is Kind.ITEM:
        end += 1
    _leave_out(document, Reason.CONTENTS, blocks[start:end])
    return iter(blocks[:start] + blocks[end:])


def _is_statement(block: Block) -> bool:
    is_complete = prose.ends_sentence(block.text) or block.text.endswith(":")
    return block.is_running_text and is_complete and prose.reads_as_prose(block.text, 3)


def _entry(block: Block) -> str:
    return unnumbered(prose.split_marker(block.text.strip())[1])


def _notices(document: Document) -> Iterator[Block]:
    counts = Counter(block.text for block in document.blocks if block.words < 30)
    for block in document.blocks:
        is_text = block.is_running_text or block.kind is Kind.HEADING
        if is_text and counts[block.text] > 2 and _SITE.search(block.text):  # opens each chapter
            _leave_out(document, Reason.BOILERPLATE, [block])
        elif is_text and (reason := _notice(block)):
            _leave_out(document, reason, [block])
        else:
            yield block


def _notice(block: Block) -> Reason | None:
    text = block.text
    if block.words > _MOST_NOTICE_WORDS or len(text) > 20 * _MOST_NOTICE_WORDS:
        return None
    if is_caption(text):
        return Reason.FIGURE
    if _LEGAL.search(text):
        return Reason.BOILERPLATE
    if len(_INSTITUTION.findall(text)) > 1 and not prose.reads_as_prose(text):
        return Reason.BOILERPLATE
    links = len(_LINK.findall(text))
    if links and len(prose.plain_words(_LINK.sub("", text))) <= 2 * links:
        return Reason.REFERENCES
    is_credit = _CREDIT.match(text) and block.words < 15 and block.kind is Kind.PARAGRAPH
    if _is_cited_work(text) or (is_credit and (links or not prose.reads_as_prose(text, 5))):
        return Reason.REFERENCES
    return None if re.search(r"\w", text) else Reason.FIGURE


def _lead_ins(document: Document) -> Iterator[Block]:
    """A colon that announced a picture, or something else that is gone, points at nothing."""
    for block, following in zip_longest(document.blocks, document.blocks[1:]):
        is_dangling = following is None or following.kind is Kind.PICTURE
        if following is not None and following.kind is Kind.HEADING:
            is_dangling = document.is_slides
        if block.kind is Kind.PARAGRAPH and block.text.endswith(":") and is_dangling:
            start = sentence_spans(block.text)[-1][0]
            sentence = block.text[start:]
            if len(sentence.split()) > 5 and not _POINTS_AHEAD.search(sentence):
                yield replace(block, text=f"{block.text[:-1]}.")
                continue
            document.leave_out(Reason.FIGURE, sentence, block.page)
            if start:
                yield replace(block, text=block.text[:start].rstrip())
        elif block.kind is not Kind.PICTURE:
            yield block


def _listings(document: Document) -> Iterator[Block]:
    """Neighbouring code becomes one listing, without copies and tables of printed numbers."""
    for is_code, group in groupby(document.blocks, lambda block: block.kind is Kind.CODE):
        if not is_code:
            yield from group
            continue
        blocks: list[Block] = []
        for block in group:
            if blocks and "\n" in block.text and block.text == blocks[-1].text:
                _leave_out(document, Reason.REPEATED, [block])
            else:
                blocks.append(block)
        lines = [line for block in blocks for line in [*block.text.split("\n"), ""]]
        if all("\n" not in block.text for block in blocks):  # one paragraph a line, as in Word
            lines = [block.text for block in blocks]
        text = "\n".join(_shortened(lines, document, blocks[0].page)).rstrip()
        yield replace(blocks[0], text=text)


def _shortened(lines: list[str], document: Document, page: int | None) -> list[str]:
    kept: list[str] = []
    for is_numbers, group in groupby(lines, lambda line: bool(_NUMBERS_ONLY.fullmatch(line[:120]))):
        run = list(group)
        if is_numbers and len(run) > _MOST_NUMBER_LINES and len(" ".join(run).split()) > 40:
            document.leave_out(Reason.LONG_CODE, " ".join(run[2:-1]), page)
            run = [*run[:2], "...", run[-1]]
        kept += run
    words = 0
    for index, line in enumerate(kept):
        words += len(line.split())
        if words > MAX_LISTING_WORDS:
            # End between two parts of the listing, if one ends in its second half.
            gaps = [gap for gap in range(index // 2, index) if not kept[gap].strip()]
            end = gaps[-1] if gaps else index
            document.leave_out(Reason.LONG_CODE, " ".join(kept[end:]), page)
            return [*kept[:end], "..."]
    return kept


def _title_page(document: Document) -> Iterator[Block]:
    """Authors, dates and set-up code that come before the first sentence and a new heading."""
    blocks = document.blocks
    first = next((i for i, b in enumerate(blocks) if _is_content(b)), 0)
    opening = max((i for i in range(first) if blocks[i].kind is Kind.HEADING), default=0)
    for index, block in enumerate(blocks):
        is_byline = block.kind is Kind.PARAGRAPH and (index < opening or block.page == 1)
        is_byline |= block.page == 1 and index > 0 and block.text.count(",") > 1
        is_setup = block.kind is Kind.CODE and index < opening and index == 0
        if index < first and (is_byline or is_setup) and not document.is_slides:
            _leave_out(document, Reason.BOILERPLATE, [block])
        else:
            yield block


def _is_content(block: Block) -> bool:
    if block.kind is Kind.PARAGRAPH:
        return (
            block.text.endswith(":")
            or block.words > 40
            or "=" in block.text
            or (
                prose.reads_as_prose(block.text, 3)
                and (block.words > 12 or prose.ends_sentence(block.text))
            )
        )
    return block.kind in (Kind.ITEM, Kind.TABLE, Kind.FORMULA)


def _empty_headings(document: Document) -> Iterator[Block]:
    kept: list[Block] = []
    for block in reversed(document.blocks):
        is_empty = not kept or (kept[-1].kind is Kind.HEADING and kept[-1].level <= block.level)
        if block.kind is Kind.HEADING and is_empty:
            _leave_out(document, Reason.FRAGMENT, [block])
        else:
            kept.append(block)
    return reversed(kept)
