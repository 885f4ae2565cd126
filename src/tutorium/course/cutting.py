"""Cutting a document into excerpts that stand alone.

Each possible cut and each length has a cost, and dynamic programming finds the cheapest set of
cuts. An excerpt is bounded, so the time is linear in the document's length.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from tutorium.course import prose
from tutorium.course.cleaning.signs import unnumbered
from tutorium.course.document import Block, BlockKind, Document, Reason
from tutorium.explanation.text.sentences import sentence_spans

MIN_WORDS = 100
MAX_WORDS = 400
LEAST_WORDS = 40  # below this a piece is left out, unless it is all that its file has
LEAST_PROSE_WORDS = 20

_COMFORTABLE_WORDS = 280
_LONG_PARAGRAPH_WORDS = 150
_LEAST_FILE_WORDS = 8
_LEANS_ON_PREVIOUS = re.compile(
    r"\W*(?:[a-z]|(?:This|These|That|Those|Such|It|They|He|She|Thus|Hence|Therefore|However|But|And"
    r"|So|Then|Also|Here|Similarly|Likewise|Instead|Otherwise|Again|Yet|Moreover|Furthermore|Second"
    r"|Third|Finally|Another|Alternatively|For (?:example|instance)"
    r"|In (?:this|that|other words))\b)"
)
_DEPENDENT_HEADING = re.compile(r"(?:solution|answer|proof|hint|output|example)s?\b", re.I)
_GENERIC_HEADING = re.compile(
    r"(?:introduction|overview|summary|discussion|conclusions?|background|motivation|key concepts"
    r"|definitions?|examples?|exercises?|solutions?|notes?|abstract|warning|goals?)\W*\d*",
    re.I,
)

# The cost of starting an excerpt at each kind of place.
_AT_HEADING = 0.0
_AT_SLIDE = 1.5
_AT_PARAGRAPH = 3.0
_LEANING = 3.0
_IN_LIST = 7.0
_IN_PARAGRAPH = 9.0
_BEFORE_DISPLAY = 12.0
_AFTER_HEADING = 200.0
# The cost of running on past a heading: this for the top level, and less for lower ones.
_PAST_TOP_HEADING = 9.0
_PAST_SLIDE_TITLE = 1.0


@dataclass(frozen=True, slots=True)
class Cut:
    """An excerpt's text, with the headings above its start, outermost first."""

    text: str
    page: int | None
    headings: tuple[str, ...]


@dataclass(slots=True)
class _Unit:
    block: Block
    words: int
    cut_cost: float
    crossing_cost: float
    headings: tuple[str, ...]
    joint: str  # what stands between it and the unit before


def cut(document: Document) -> list[Cut]:
    units = list(_units(document))
    groups = [units[start:end] for start, end in pairwise(_boundaries(units))]
    cuts = []
    for group in groups:
        start = next((u for u in group if u.block.kind is not BlockKind.HEADING), group[0])
        text = _render(group, is_slides=document.is_slides)
        explained = sum(unit.words for unit in group if unit.block.kind is not BlockKind.CODE)
        has_code = any(unit.block.kind is BlockKind.CODE for unit in group)
        is_only = len(groups) == 1
        if has_code and explained < (_LEAST_FILE_WORDS if is_only else LEAST_PROSE_WORDS):
            document.leave_out(Reason.BARE_CODE, text, start.block.page)
        elif len(text.split()) < (_LEAST_FILE_WORDS if is_only else LEAST_WORDS):
            document.leave_out(Reason.FRAGMENT, text, start.block.page)
        else:
            cuts.append(Cut(text, start.block.page, start.headings))
    return cuts


def heading_of(path: Sequence[str]) -> str:
    """The last heading, after the one above it if it is only "Summary" or the like."""
    *_, parent, last = ["", *map(unnumbered, path)]
    return f"{parent}: {last}" if parent and _GENERIC_HEADING.fullmatch(last) else last


def _units(document: Document) -> Iterator[_Unit]:
    levels = sorted(block.level for block in document.blocks if block.kind is BlockKind.HEADING)
    # A level that is used once is the title's, and ranks with the next.
    repeated = [level for level, count in Counter(levels).items() if count > 1]
    ranks = {level: bisect_left(repeated, level) for level in set(levels)}
    path: list[Block] = []
    previous = None
    for block in document.blocks:
        crossing_cost = 0.0
        if block.kind is BlockKind.HEADING:
            path = [*(above for above in path if above.level < block.level), block]
            crossing_cost = _PAST_TOP_HEADING / 2 ** min(ranks[block.level], 3)
            if document.is_slides and block.level == levels[-1]:
                crossing_cost = _PAST_SLIDE_TITLE
            if previous is not None and previous.kind is BlockKind.HEADING:
                crossing_cost = 0.0
        headings = tuple(heading.text for heading in path)
        in_list = previous is not None and previous.kind is block.kind is BlockKind.ITEM
        cost = _cut_cost(previous, block, is_slides=document.is_slides)
        joint = "\n" if in_list else "\n\n"
        for piece in _pieces(block):
            if joint == " ":
                cost = _IN_PARAGRAPH + _LEANING * bool(_LEANS_ON_PREVIOUS.match(piece.text))
            yield _Unit(piece, len(piece.markdown().split()), cost, crossing_cost, headings, joint)
            joint = " " if block.is_running_text else "\n\n"
        previous = block


def _cut_cost(previous: Block | None, block: Block, *, is_slides: bool) -> float:
    if previous is None:
        return 0.0
    if previous.kind is BlockKind.HEADING:
        return _AFTER_HEADING
    if block.kind is BlockKind.HEADING:
        return _BEFORE_DISPLAY if _DEPENDENT_HEADING.fullmatch(block.text) else _AT_HEADING
    if is_slides and block.page != previous.page:
        return _AT_SLIDE
    is_introduced = previous.is_running_text and previous.text.rstrip("*").endswith(":")
    if is_introduced or block.kind in (BlockKind.CODE, BlockKind.FORMULA, BlockKind.TABLE):
        return _BEFORE_DISPLAY
    if block.kind is BlockKind.ITEM:
        return _IN_LIST + _LEANING * block.text.startswith(" ")
    leans = _LEANS_ON_PREVIOUS.match(block.text) or previous.kind is BlockKind.FORMULA
    return _AT_PARAGRAPH + _LEANING * (bool(leans) + block.text[0].islower() + is_slides)


def _pieces(block: Block) -> Iterator[Block]:
    """A long paragraph as its sentences, and a long table as several under the same head."""
    if block.words <= _LONG_PARAGRAPH_WORDS:
        yield block
    elif block.kind is BlockKind.TABLE and block.text.count("\n") > 2:
        head, rule, *rows = block.text.split("\n")
        part: list[str] = []
        words = 0
        for row in rows:
            if part and words + len(row.split()) > _COMFORTABLE_WORDS:
                yield replace(block, text="\n".join([head, rule, *part]))
                part, words = [], 0
            part.append(row)
            words += len(row.split())
        yield replace(block, text="\n".join([head, rule, *part]))
    elif block.is_running_text:
        starts = [s for s, _ in sentence_spans(block.text)[1:] if block.text[s - 1] == " "]
        for start, end in pairwise([0, *starts, len(block.text) + 1]):
            words_left = block.text[start : end - 1].split(" ")
            step = MAX_WORDS // 2 if len(words_left) > MAX_WORDS else MAX_WORDS
            for at in range(0, len(words_left), step):
                yield replace(block, text=" ".join(words_left[at : at + step]))
    else:
        yield block


def _boundaries(units: list[_Unit]) -> list[int]:
    best = [(0.0, 0)]  # for each end, the least cost up to it and where its last excerpt starts
    for end in range(1, len(units) + 1):
        words = prose_words = 0
        crossing = 0.0
        options: list[tuple[float, int]] = []
        for start in range(end - 1, -1, -1):
            unit = units[start]
            words += unit.words
            if words > MAX_WORDS and options:
                break
            prose_words += unit.words * (unit.block.kind is not BlockKind.CODE)
            cost = best[start][0] + unit.cut_cost + crossing + _length_cost(words, prose_words)
            options.append((cost, start))
            crossing += unit.crossing_cost
        best.append(min(options))
    boundaries = [len(units)]
    while boundaries[-1]:
        boundaries.append(best[boundaries[-1]][1])
    return boundaries[::-1]


def _length_cost(words: int, prose_words: int) -> float:
    cost = 0.5 + max(0, words - _COMFORTABLE_WORDS) / 50
    if words < MIN_WORDS:
        cost += 8 + (MIN_WORDS - words) / 4
    if prose_words < LEAST_PROSE_WORDS:
        cost += 20
    return cost + max(0, MIN_WORDS * 0.7 - prose_words) / 8


def _render(units: list[_Unit], *, is_slides: bool) -> str:
    """Of the opening headings, the title has those that the text can do without."""
    body = next(
        (i for i, u in enumerate(units) if u.block.kind is not BlockKind.HEADING), len(units)
    )
    stands_alone = body < len(units) and not is_slides
    if stands_alone:
        first = units[body].block
        stands_alone = first.kind is BlockKind.PARAGRAPH and prose.reads_as_prose(first.text)
        stands_alone &= all(unit.block.kind is not BlockKind.HEADING for unit in units[body:])
        stands_alone &= sum(unit.words for unit in units[body:]) >= MIN_WORDS
    pieces = []
    shown = units[body:] if stands_alone else units
    for is_heading, group in groupby(shown, lambda unit: unit.block.kind is BlockKind.HEADING):
        run = list(group)
        if is_heading:
            pieces.append(f"\n\n## {heading_of([unit.block.text for unit in run])}")
        else:
            pieces += [unit.joint + unit.block.markdown() for unit in run]
    return "".join(pieces).strip()
