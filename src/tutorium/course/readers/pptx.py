"""PowerPoint decks: placeholders, text boxes, tables, SmartArt, equations and speaker notes."""

import textwrap
from collections.abc import Iterator
from copy import deepcopy
from itertools import groupby, product
from statistics import median
from typing import Any

import pptx
from pptx.oxml import parse_xml

from tutorium.course import prose
from tutorium.course.cleaning.slides import is_label
from tutorium.course.document import (
    FORMULA_MARK,
    Block,
    BlockKind,
    Document,
    Reason,
    list_item,
    table,
)
from tutorium.course.readers import office
from tutorium.course.readers.equations import MATH, Element, office_equation
from tutorium.course.readers.office import Run
from tutorium.course.readers.symbol_fonts import as_drawn, is_private_code

_A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_P = "{http://schemas.openxmlformats.org/presentationml/2006/main}"
_DIAGRAM = "{http://schemas.openxmlformats.org/drawingml/2006/diagram}relIds"
_DIAGRAM_DATA = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}dm"
_PLACEHOLDER = f"*/{_P}nvPr/{_P}ph"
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
            _remove_unseen(slide.element, deck, page, document)
            _inherit(slide.element, [slide.slide_layout, slide.slide_layout.slide_master])
            _note_struck(slide.element, page, document)
            document.blocks += _slide(slide, page, band, document)
            notes = slide.notes_slide.notes_placeholder if slide.has_notes_slide else None
            if notes is None:
                continue
            _inherit(notes.element, [])
            _note_struck(notes.element, page, document)
            for runs in _paragraphs(notes.element):
                if text := office.marked_up(runs):
                    document.blocks.append(Block(BlockKind.PARAGRAPH, text, page))
    return document


def _remove_unseen(root: Element, deck: Any, page: int, document: Document) -> None:
    """Shapes that are switched off, or parked beside the slide."""
    for shape in list(root.iter(f"{_P}sp", f"{_P}grpSp", f"{_P}graphicFrame")):
        is_unseen = any(n.get("hidden") in ("1", "true") for n in shape.iterfind(f"*/{_P}cNvPr"))
        frame = shape.find(f"*/{_A}xfrm[{_A}off][{_A}ext]")
        if frame is not None and shape.getparent().tag == f"{_P}spTree" and not frame.get("rot"):
            for axis, limit in (("x", deck.slide_width), ("y", deck.slide_height)):
                start = int(frame.find(f"{_A}off").get(axis))
                end = start + int(frame.find(f"{_A}ext").get(f"c{axis}"))
                is_unseen |= end < 0 or start > (limit or start)
        if is_unseen:
            if text := _all_text(shape):
                document.leave_out(Reason.STRUCK, text, page)
            shape.getparent().remove(shape)


def _inherit(root: Element, templates: list[Any]) -> None:
    """Write on each run what its shape, its layout and its master set, where that alters sense."""
    for shape in root.iter(f"{_P}sp"):
        lists = list(shape.iter(f"{_A}lstStyle"))
        if (own := shape.find(_PLACEHOLDER)) is not None and templates:
            layout, master = (template.element for template in templates)
            kind = "title" if _role(shape) in _TITLES else "body"
            index = own.get("idx", "0")
            parents = [ph for ph in layout.iter(f"{_P}ph") if ph.get("idx", "0") == index]
            parents += [ph for ph in master.iter(f"{_P}ph") if ph.get("type") == kind]
            for placeholder in parents:
                lists += placeholder.getparent().getparent().getparent().iter(f"{_A}lstStyle")
            lists += master.iter(f"{_P}{kind}Style")
        for paragraph in shape.iter(f"{_A}p"):
            level = 1 + int(_first(paragraph, "pPr").get("lvl", 0))
            styles = [s for each in lists for s in each.iterfind(f"{_A}lvl{level}pPr/{_A}defRPr")]
            for run, style in product(paragraph.findall(f"{_A}r"), styles):
                settings = run.get_or_add_rPr()
                for name in {"baseline", "strike"} & {*style.attrib} - {*settings.attrib}:
                    settings.set(name, style.get(name))
                settings.extend(map(deepcopy, style.iterchildren(f"{_A}latin", f"{_A}sym")))


def _note_struck(root: Element, page: int, document: Document) -> None:
    """Once, since `_runs` is called many times for a paragraph."""
    for paragraph in office.shown(root, f"{_A}p"):
        office.without_struck(map(_run, paragraph.iter(f"{_A}r", f"{MATH}r")), document, page)


def _slide(slide: Any, page: int, band: float, document: Document) -> Iterator[Block]:
    shapes = list(office.shown(slide.element, f"{_P}sp", f"{_P}graphicFrame"))
    shapes = [shape for shape in shapes if shape.tag != f"{_P}sp" or _all_text(shape)]
    shapes.sort(key=lambda shape: _reading_order(shape, band))
    title = _title(shapes, band)
    for shape in shapes:
        if shape is title:
            yield Block(BlockKind.HEADING, _all_text(shape), page, level=2)
    for shape in shapes:
        if _role(shape) in _FOOTERS:
            document.leave_out(Reason.RUNNING, _all_text(shape), page)
        elif shape.tag == f"{_P}graphicFrame":
            yield from _frame(shape, slide, page, document)
        elif shape is not title:
            yield from _text_shape(shape, page, document)


def _first(element: Element, tag: str) -> Element:
    """The attributes of the first such element inside, if there is one."""
    return next(element.iter(_A + tag), {})


def _role(shape: Element) -> str | None:
    """The type of a placeholder; None for a free shape."""
    placeholder = shape.find(_PLACEHOLDER)
    return None if placeholder is None else placeholder.get("type", "body")


def _reading_order(shape: Element, band: float) -> tuple[bool, int, int]:
    """Placeholders as the layout lists them, then free shapes by position."""
    if _role(shape):
        return False, 0, 0
    outermost = [shape, *shape.iterancestors(f"{_P}grpSp")][-1]
    offset = _first(outermost, "off")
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


def _frame(frame: Element, slide: Any, page: int, document: Document) -> Iterator[Block]:
    rows: list[list[str]] = []
    for row in frame.iter(f"{_A}tr"):
        rows.append([])
        for column, cell in enumerate(row.iter(f"{_A}tc")):  # a merged cell fills each place
            if cell.get("hMerge") in ("1", "true") and column:
                rows[-1].append(rows[-1][-1])
            elif cell.get("vMerge") in ("1", "true") and len(rows) > 1:
                rows[-1].append(rows[-2][column])
            else:
                rows[-1].append(_all_text(cell))
    yield from table(rows, page)
    if any(office.is_equation_editor(o.get("progId", "")) for o in frame.iter(f"{_P}oleObj")):
        document.leave_out(Reason.FORMULA, FORMULA_MARK, page)
        yield Block(BlockKind.FORMULA, FORMULA_MARK, page)
    for diagram in frame.iter(_DIAGRAM):
        points = parse_xml(slide.part.related_part(diagram.get(_DIAGRAM_DATA)).blob)
        _note_struck(points, page, document)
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
            yield Block(BlockKind.CODE, textwrap.dedent(raw).strip("\n"), page)
        return
    if is_free and is_label(raw):
        document.leave_out(Reason.FIGURE, raw, page)
        return
    lines = [text for runs in paragraphs if (text := office.marked_up(runs))]
    if is_free and len(lines) > 2 and median(len(line.split()) for line in lines) <= 4:
        yield Block(BlockKind.PARAGRAPH, "\n".join(lines), page)  # output, or a short list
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
            yield Block(BlockKind.CODE, office.plain(runs).rstrip(), page)
        elif text and (is_list or has_bullet or marker):
            yield list_item(text, depth, marker or "-", page)
        elif text:
            yield Block(BlockKind.PARAGRAPH, text, page)


def _paragraphs(element: Element) -> Iterator[list[Run]]:
    return map(_runs, office.shown(element, f"{_A}p"))


def _all_text(element: Element) -> str:
    return prose.one_line(" ".join(map(office.plain, _paragraphs(element))))


def _runs(paragraph: Element) -> list[Run]:
    tags = (f"{_A}r", f"{_A}fld", f"{_A}br", f"{MATH}oMath", f"{MATH}oMathPara")
    runs = (
        Run(office_equation(run, _unstruck), is_math=True) if "oMath" in run.tag else _run(run)
        for run in office.shown(paragraph, *tags)
    )
    return office.without_struck(runs, Document())


def _unstruck(element: Element) -> str:
    run = _run(element)
    return "" if run.is_struck else prose.normalise(run.text)


def _run(run: Element) -> Run:
    style = _first(run, "rPr")
    font, symbols = (_first(run, tag).get("typeface", "") for tag in ("latin", "sym"))
    typed = "\n" if run.tag == f"{_A}br" else office.typed(run, f"{_A}t", f"{MATH}t")
    return Run(
        "".join(
            as_drawn("".join(piece), (is_private and symbols) or font)
            for is_private, piece in groupby(typed, is_private_code)
        ),
        bold=style.get("b") in ("1", "true"),
        italic=style.get("i") in ("1", "true"),
        monospaced=prose.is_monospaced(font),
        shift=int(float(style.get("baseline", "0").rstrip("%"))),
        is_struck=style.get("strike", "noStrike") != "noStrike",
    )
