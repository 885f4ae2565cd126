"""Word documents: styles, lists, tables, text boxes and equations."""

import re
from collections import Counter
from collections.abc import Iterator

import docx

from tutorium.course import prose
from tutorium.course.document import FORMULA_MARK, Block, Document, Kind, Reason, list_item, table
from tutorium.course.readers import office
from tutorium.course.readers.office import Element, Run

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_SIGNS = {f"{_W}tab": "\t", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
_LEFT_OUT_STYLES = {
    "toc": Reason.CONTENTS,
    "index": Reason.CONTENTS,
    "table of figures": Reason.CONTENTS,
    "caption": Reason.FIGURE,
    "bibliography": Reason.REFERENCES,
    "author": Reason.BOILERPLATE,
    "date": Reason.BOILERPLATE,
}
_EMBEDDED = "{urn:schemas-microsoft-com:office:office}OLEObject"
_EQUATION_EDITOR = re.compile("Equation|Math")
_CODE_STYLE = re.compile(r"code|verbatim|preformatted|macro")
_ALIGNED_ROW = re.compile(r"(\S{1,30})(?: *\t\s*| {2,})([^\W\d]+ [^=;{}]+)")
_MOST_HEADING_WORDS = 12
_MOST_CELL_WORDS = 80
_DEEPEST_STYLE = 10
_BOLD_HEADING_LEVEL = 7


def read(data: bytes) -> Document:
    with office.opened(data, ".docx") as archive:
        source = docx.Document(archive)
        properties = source.core_properties
        document = Document(fields={"title": properties.title, "subject": properties.subject})
        numbering = [
            relation.target_part.element
            for relation in source.part.rels.values()
            if relation.reltype.endswith("/numbering")
        ]
        reader = _Reader(document, source.styles.element, numbering)
        document.blocks = list(reader.blocks(source.element.body))
    return document


def _value(element: Element, path: str, attribute: str = "val") -> str | None:
    """The setting at a path such as `pPr/pStyle`; "true" for one that is simply present."""
    found = element.find(_W + path.replace("/", f"/{_W}"))
    return None if found is None else found.get(_W + attribute, "true")


class _Reader:
    def __init__(self, document: Document, styles: Element, numbering: list[Element]) -> None:
        self._document = document
        self._styles = {style.get(f"{_W}styleId"): style for style in styles.iter(f"{_W}style")}
        self._numbered = {level for part in numbering for level in _numbered_levels(part)}
        self._counts: Counter[tuple[str | None, int]] = Counter()

    def blocks(self, parent: Element) -> Iterator[Block]:
        for element in office.shown(parent, f"{_W}p", f"{_W}tbl"):
            if element.tag == f"{_W}tbl":
                yield from self._table(element)
                continue
            boxes = list(office.shown(element, f"{_W}txbxContent"))
            yield from (b for b in self._paragraph(element) if b.text or not boxes)
            for box in boxes:
                for block in self.blocks(box):
                    if block.words >= 4 or block.kind in (Kind.CODE, Kind.PICTURE):
                        yield block
                    else:
                        self._document.leave_out(Reason.FIGURE, block.text)

    def _table(self, element: Element) -> Iterator[Block]:
        cells = [
            [list(self.blocks(cell)) for cell in office.shown(row, f"{_W}tc")]
            for row in office.shown(element, f"{_W}tr")
        ]
        longest = max((sum(b.words for b in cell) for row in cells for cell in row), default=0)
        if longest > _MOST_CELL_WORDS or all(len(row) == 1 for row in cells):  # used for layout
            yield from (block for row in cells for cell in row for block in cell)
        else:
            yield from table(
                [[prose.one_line(" ".join(b.text for b in cell)) for cell in row] for row in cells]
            )

    def _paragraph(self, paragraph: Element) -> Iterator[Block]:
        styles = self._lineage(_value(paragraph, "pPr/pStyle"))
        style = (_value(styles[0], "name") or "").lower() if styles else ""
        runs = list(self._runs(paragraph, styles))
        raw = office.plain(runs).rstrip()
        if not raw:
            if next(paragraph.iter(f"{_W}drawing", f"{_W}pict"), None) is not None:
                yield Block(Kind.PICTURE, "")
            return
        is_monospaced = office.is_all_monospaced(runs)
        row = _ALIGNED_ROW.fullmatch(raw)
        if reason := _LEFT_OUT_STYLES.get(re.sub(r" (?:\d+|heading)$", "", style)):
            self._document.leave_out(reason, raw)
        elif level := _heading_level(paragraph, styles):
            yield Block(Kind.HEADING, prose.one_line(raw), level=level)
        elif _CODE_STYLE.search(style):
            yield Block(Kind.CODE, raw)
        elif is_monospaced and row:
            yield list_item(f"`{row[1]}`: {prose.one_line(row[2])}")
        elif is_monospaced and (prose.reads_as_code(raw) or not prose.reads_as_prose(raw)):
            yield Block(Kind.CODE, raw)
        else:
            yield self._text(paragraph, styles, runs)

    def _text(self, paragraph: Element, styles: list[Element], runs: list[Run]) -> Block:
        text = office.marked_up(runs)
        list_id = _inherited([paragraph, *styles], "pPr/numPr/numId")
        if list_id not in (None, "0"):
            depth = min(int(_inherited([paragraph, *styles], "pPr/numPr/ilvl") or 0), 8)
            self._counts[list_id, depth] += 1
            self._counts[list_id, depth + 1] = 0
            is_numbered = (list_id, str(depth)) in self._numbered
            return list_item(
                text, depth, f"{self._counts[list_id, depth]}." if is_numbered else "-"
            )
        is_bold = all(run.bold for run in runs if run.text.strip())
        if is_bold and len(text.split()) <= _MOST_HEADING_WORDS and not text.endswith("."):
            return Block(
                Kind.HEADING, prose.one_line(office.plain(runs)), level=_BOLD_HEADING_LEVEL
            )
        if paragraph.find(f"{office.MATH}oMathPara") is not None and len(runs) == 1:
            return Block(Kind.FORMULA, text)
        marker, rest = prose.split_marker(text)
        return list_item(rest, marker=marker) if marker else Block(Kind.PARAGRAPH, text)

    def _runs(self, paragraph: Element, styles: list[Element]) -> Iterator[Run]:
        tags = (f"{_W}r", f"{office.MATH}oMath", f"{_W}del", f"{_W}moveFrom")
        for run in office.shown(paragraph, *tags):
            if run.tag == f"{office.MATH}oMath":
                yield Run(office.equation(run))
            if run.tag != f"{_W}r":
                continue
            sources = [run, *self._lineage(_value(run, "rPr/rStyle")), *styles]
            if _is_on(sources, "vanish"):
                continue
            if any(_EQUATION_EDITOR.search(o.get("ProgID", "")) for o in run.iter(_EMBEDDED)):
                self._document.leave_out(Reason.FORMULA, FORMULA_MARK)
                yield Run(FORMULA_MARK)
            yield Run(
                "".join(c.text or "" if c.tag == f"{_W}t" else _SIGNS.get(c.tag, "") for c in run),
                bold=_is_on(sources, "b"),
                italic=_is_on(sources, "i"),
                monospaced=prose.is_monospaced(_inherited(sources, "rPr/rFonts", "ascii") or ""),
                shift={"superscript": 1, "subscript": -1}.get(
                    _value(run, "rPr/vertAlign") or "", 0
                ),
            )

    def _lineage(self, style_id: str | None) -> list[Element]:
        """A style and those that it is based on."""
        lineage: list[Element] = []
        while style_id in self._styles and len(lineage) < _DEEPEST_STYLE:
            lineage.append(self._styles[style_id])
            style_id = _value(lineage[-1], "basedOn")
        return lineage


def _inherited(sources: list[Element], path: str, attribute: str = "val") -> str | None:
    return next(filter(None, (_value(source, path, attribute) for source in sources)), None)


def _is_on(sources: list[Element], setting: str) -> bool:
    return _inherited(sources, f"rPr/{setting}") in ("true", "1", "on")


def _heading_level(paragraph: Element, styles: list[Element]) -> int:
    """1 for the title, 2 for Heading 1 and so on; 0 for other text."""
    for style in styles:
        if name := re.fullmatch(r"title|heading (\d)", (_value(style, "name") or "").lower()):
            return 1 + int(name[1] or 0)
    outline = int(_inherited([paragraph, *styles], "pPr/outlineLvl") or 9)  # 9 is body text
    return outline + 2 if outline < 9 else 0


def _numbered_levels(numbering: Element) -> Iterator[tuple[str, str]]:
    """The list id and depth of each list that counts, rather than has bullets."""
    levels = {
        definition.get(f"{_W}abstractNumId"): [
            level.get(f"{_W}ilvl")
            for level in definition.iter(f"{_W}lvl")
            if _value(level, "numFmt") not in ("bullet", "none")
        ]
        for definition in numbering.iter(f"{_W}abstractNum")
    }
    for instance in numbering.iter(f"{_W}num"):
        for depth in levels.get(_value(instance, "abstractNumId"), []):
            yield instance.get(f"{_W}numId"), depth
