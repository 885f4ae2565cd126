"""What decks need, whatever their format: labels, footers, builds and continued titles."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import zip_longest

from tutorium.course import prose
from tutorium.course.document import Block, BlockKind, Document, Reason

_CONTINUED = re.compile(
    r"[ ,:–-]{1,3}(?:\(?cont(?:inued|['’]?d|\.)?\.?\)?|\(\d+(?:/\d+)?\))$", re.I
)
_EQUATION = re.compile(r"\S ?[=≈≤≥→⇌] ?\S")
_LEAST_STATEMENT_WORDS = 4
_FOOTER_SHARE = 0.5
_SLIDES_COMPARED = 12
_RECENT_SLIDES = 2
_MOST_TITLE_SLIDE_WORDS = 25


def is_label(text: str) -> bool:
    """Whether the text of a free box names a part of a picture, and states nothing."""
    lines = [re.findall(r"\S*[^\W\d]\S*", line[:500]) for line in text.split("\n")]
    if _EQUATION.search(text) or prose.reads_as_prose(text.replace("\n", " ")):
        return False
    return max(map(len, lines), default=0) < _LEAST_STATEMENT_WORDS


def tidy_slides(document: Document) -> None:
    slides = _without_footers(_slides(document.blocks), document)
    if slides and _is_title_slide(slides[0]) and len(slides) > 2:
        title = slides[0][0]
        document.fields["title"] = document.fields.get("title") or title.text
        for block in slides[0]:
            if not _is_sentence(block):
                document.leave_out(Reason.BOILERPLATE, block.text, block.page)
        notes = [block for block in slides[0] if _is_sentence(block)]
        slides[:1] = [notes] if notes else []
    document.blocks = []
    last_title = None
    for slide in _without_repeats(slides, document):
        title_text = _title(slide)
        is_continued = title_text is not None and title_text == last_title
        document.blocks += slide[is_continued:]
        last_title = title_text or last_title


def _slides(blocks: list[Block]) -> list[list[Block]]:
    """Blocks by slide. Where slides have no numbers, each heading starts one."""
    slides: list[list[Block]] = []
    for block, following in zip_longest(blocks, blocks[1:]):
        is_heading = block.kind is BlockKind.HEADING
        if not slides or block.page != slides[-1][0].page or (is_heading and block.page is None):
            slides.append([])
        if is_heading and not slides[-1]:
            block = replace(block, text=_CONTINUED.sub("", block.text))
        elif is_heading:  # inside a slide, a heading is a line in large type
            has_body = following and following.page == block.page and not following.level
            text = block.text + (":" if has_body and block.text[-1].isalnum() else "")
            block = Block(BlockKind.PARAGRAPH, text, block.page)
        slides[-1].append(block)
    return slides


def _title(slide: list[Block]) -> str | None:
    return slide[0].text.lower() if slide[0].kind is BlockKind.HEADING else None


def _is_sentence(block: Block) -> bool:
    return block.kind is BlockKind.PARAGRAPH and prose.reads_as_prose(block.text, least_words=10)


def _is_title_slide(slide: list[Block]) -> bool:
    """A first slide with a title, a few names and perhaps the speaker's notes."""
    title, *rest = slide
    names = [block for block in rest if not _is_sentence(block) and block.words > 1]
    items = [block for block in names if block.kind is BlockKind.ITEM and block.words > 2]
    return (
        title.page == 1
        and title.kind is BlockKind.HEADING
        and len(items) <= 1
        and all(block.is_running_text and not prose.ends_sentence(block.text) for block in names)
        and sum(block.words for block in names) <= _MOST_TITLE_SLIDE_WORDS
    )


def _without_footers(slides: list[list[Block]], document: Document) -> list[list[Block]]:
    counts = Counter(text for slide in slides for text in {block.text for block in slide})
    least = max(4, _FOOTER_SHARE * len(slides))
    kept = []
    for slide in slides:
        blocks = []
        for block in slide:
            if (
                block.kind is BlockKind.PARAGRAPH
                and block.words < 20
                and counts[block.text] >= least
            ):
                document.leave_out(Reason.RUNNING, block.text, block.page)
            else:
                blocks.append(block)
        if blocks:
            kept.append(blocks)
    return kept


def _without_repeats(slides: list[list[Block]], document: Document) -> list[list[Block]]:
    """Of a slide that is built up step by step, only the full one stays."""
    texts = [{prose.one_line(block.text) for block in slide} for slide in slides]
    last_seen: dict[str, int] = defaultdict(lambda: -_SLIDES_COMPARED)
    kept = []
    for index, slide in enumerate(slides):
        later = texts[index + 1 : index + 1 + _SLIDES_COMPARED]
        is_step = len(slide) > 1 and any(texts[index] < other for other in later)
        is_copy = len(slide) > 1 and texts[index] in texts[max(0, index - _SLIDES_COMPARED) : index]
        blocks = []
        for block in slide:
            text = prose.one_line(block.text)
            is_carried_over = index - last_seen[text] <= _RECENT_SLIDES and block.words > 3
            if (
                is_step
                or is_copy
                or (is_carried_over and block.kind in (BlockKind.CODE, BlockKind.PARAGRAPH))
            ):
                document.leave_out(Reason.REPEATED, block.text, block.page)
            else:
                blocks.append(block)
            if not is_step:
                last_seen[text] = index
        if blocks:
            kept.append(blocks)
    return kept
