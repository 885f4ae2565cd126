"""PowerPoint decks: placeholders, text boxes, tables, SmartArt, equations and speaker notes."""

import textwrap
from collections.abc import Iterator
from statistics import median
from typing import Any

import pptx
from pptx.oxml import parse_xml

from tutorium.course import prose
from tutorium.course.cleaning.slides import is_label
from tutorium.course.document import Block, Document, Kind, Reason, list_item, table
from tutorium.course.readers import office
from tutorium.course.readers.office import Element, Run

_A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_P = "{http://schemas.openxmlformats.org/presentationml/2006/main}"
_DIAGRAM = "{http://schemas.openxmlformats.org/drawingml/2006/diagram}relIds"
_DIAGRAM_DATA = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}dm"
_TITLES = ("title", "ctrTitle")
_FOOTERS = ("ftr", "hdr", "dt", "sldNum")
_ROWS_A_SLIDE = 6  # shapes in one such band are read from left to right
_MOST_TITLE_WORDS = 10


def read(data: bytes) -> Document:
    with office.opened(data, ".pptx") as archive:
        deck = pptx.Presentation(archive)
        properties = deck.core_properties
        fields = {"title": properties.title, "subject": properties.subject}
        document = Document(fields=fields, is_slides=True)
        band = (deck.slide_height or 6_858_000) / _ROWS_A_SLIDE
        for page, slide in enumerate(deck.slides, start=1):
            if slide.element.get("show") in ("0", "false"):
                document.leave_out(Reason.HIDDEN, _all_text(slide.element), page)
                continue
            document.blocks += _slide(slide, page, band, document)
            notes = slide.notes_slide.notes_placeholder if slide.has_notes_slide else None
            for runs in _paragraphs(notes.element) if notes is not None else ():
                if text := office.marked_up(runs):
                    document.blocks.append(Block(Kind.PARAGRAPH, text, page))
    return document


def _slide(slide: Any, page: int, band: float, document: Document) -> Iterator[Block]:
    shapes = list(office.shown(slide.element, f"{_P}sp", f"{_P}graphicFrame"))
    shapes = [shape for shape in shapes if shape.tag != f"{_P}sp" or _all_text(shape)]
    shapes.sort(key=lambda shape: _reading_order(shape, band))
    title = _title(shapes, band)
    for shape in shapes:
        if shape is title:
            yield Block(Kind.HEADING, _all_text(shape), page, level=2)
    for shape in shapes:
        if _role(shape) in _FOOTERS:
            document.leave_out(Reason.RUNNING, _all_text(shape), page)
        elif shape.tag == f"{_P}graphicFrame":
            yield from _frame(shape, slide, page)
        elif shape is not title:
            yield from _text_shape(shape, page, document)


def _role(shape: Element) -> str | None:
    """The type of a placeholder; None for a free shape."""
    placeholder = shape.find(f"*/{_P}nvPr/{_P}ph")
    return None if placeholder is None else placeholder.get("type", "body")


def _reading_order(shape: Element, band: float) -> tuple[bool, int, int]:
    """Placeholders as the layout lists them, then free shapes by position."""
    if _role(shape):
        return False, 0, 0
    outermost = [shape, *shape.iterancestors(f"{_P}grpSp")][-1]
    offset: Element = next(outermost.iter(f"{_A}off"), {})
    return True, int(int(offset.get("y", 0)) // band), int(offset.get("x", 0))


def _title(shapes: list[Element], band: float) -> Element | None:
    """The title placeholder, or else one short line that stands alone at the top."""
    for shape in shapes:
        if _role(shape) in _TITLES:
            return shape
    top = [s for s in shapes if not _role(s) and _reading_order(s, band)[1] <= 0]
    if len(top) != 1 or top[0].tag != f"{_P}sp" or len(shapes) == 1:
        return None
    text = _all_text(top[0])
    is_one_line = sum(bool(office.plain(runs).strip()) for runs in _paragraphs(top[0])) == 1
    is_short = len(text.split()) <= _MOST_TITLE_WORDS and not text.endswith(".")
    is_diagram = sum(is_label(_all_text(shape)) for shape in shapes) > 3
    is_title = is_one_line and is_short and not is_diagram
    return top[0] if is_title and not prose.reads_as_code(text) else None


def _frame(frame: Element, slide: Any, page: int) -> Iterator[Block]:
    rows = [[_all_text(cell) for cell in row.iter(f"{_A}tc")] for row in frame.iter(f"{_A}tr")]
    yield from table(rows, page)
    for diagram in frame.iter(_DIAGRAM):
        points = parse_xml(slide.part.related_part(diagram.get(_DIAGRAM_DATA)).blob)
        for runs in _paragraphs(points):
            if text := office.marked_up(runs):
                yield list_item(text, page=page)


def _text_shape(shape: Element, page: int, document: Document) -> Iterator[Block]:
    elements = list(office.shown(shape, f"{_A}p"))
    paragraphs = [_runs(element) for element in elements]
    raw = "\n".join(office.plain(runs).rstrip() for runs in paragraphs)
    is_free = _role(shape) is None
    is_monospaced = office.is_all_monospaced(run for runs in paragraphs for run in runs)
    if (is_monospaced and not prose.ends_sentence(raw.strip())) or prose.reads_as_code(raw):
        if is_free and not is_monospaced and len(raw.split()) < 3:
            document.leave_out(Reason.FIGURE, raw, page)
        else:
            yield Block(Kind.CODE, textwrap.dedent(raw).strip("\n"), page)
        return
    if is_free and is_label(raw):
        document.leave_out(Reason.FIGURE, raw, page)
        return
    lines = [text for runs in paragraphs if (text := office.marked_up(runs))]
    if is_free and len(lines) > 2 and median(len(line.split()) for line in lines) <= 4:
        yield Block(Kind.PARAGRAPH, "\n".join(lines), page)  # output, or a short list
        return
    is_list = _role(shape) in ("body", "obj") and len(lines) > 1
    for element, runs in zip(elements, paragraphs, strict=True):
        marker, text = prose.split_marker(office.marked_up(runs))
        settings = element.find(f"{_A}pPr")
        depth = 0 if settings is None else min(int(settings.get("lvl", 0)), 8)
        has_bullet = any(
            element.find(f"*/{_A}{tag}") is not None for tag in ("buChar", "buAutoNum")
        )
        if text and office.is_all_monospaced(runs) and not prose.reads_as_prose(text):
            yield Block(Kind.CODE, office.plain(runs).rstrip(), page)
        elif text and (is_list or has_bullet or marker):
            yield list_item(text, depth, marker or "-", page)
        elif text:
            yield Block(Kind.PARAGRAPH, text, page)


def _paragraphs(element: Element) -> Iterator[list[Run]]:
    return map(_runs, office.shown(element, f"{_A}p"))


def _all_text(element: Element) -> str:
    return prose.one_line(" ".join(map(office.plain, _paragraphs(element))))


def _runs(paragraph: Element) -> list[Run]:
    runs = []
    for run in office.shown(paragraph, f"{_A}r", f"{_A}fld", f"{_A}br", f"{office.MATH}oMath"):
        if run.tag == f"{office.MATH}oMath":
            runs.append(Run(office.equation(run)))
            continue
        style: Element = next(run.iter(f"{_A}rPr"), {})
        font: Element = next(run.iter(f"{_A}latin"), {})
        runs.append(
            Run(
                "\n" if run.tag == f"{_A}br" else run.findtext(f"{_A}t", ""),
                bold=style.get("b") in ("1", "true"),
                italic=style.get("i") in ("1", "true"),
                monospaced=prose.is_monospaced(font.get("typeface", "")),
                shift=int(float(style.get("baseline", "0").rstrip("%"))),
            )
        )
    return runs
