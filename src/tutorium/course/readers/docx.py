"""Word documents: styles, lists, tables, text boxes, equations and notes."""

import re
from collections import Counter
from collections.abc import Iterator

import docx
from docx.oxml import parse_xml

from tutorium.course import prose
from tutorium.course.cleaning.notices import notice
from tutorium.course.document import Block, BlockKind, Document, Reason, list_item, table
from tutorium.course.readers import office
from tutorium.course.readers.equations import MATH, Element
from tutorium.course.readers.office import Run
from tutorium.course.readers.word_runs import RunReader, Styles, W, accept_changes, inherited, value

_LEFT_OUT_STYLES = {
    "toc": Reason.CONTENTS,
    "index": Reason.CONTENTS,
    "table of figures": Reason.CONTENTS,
    "caption": Reason.FIGURE,
    "bibliography": Reason.REFERENCES,
    "author": Reason.BOILERPLATE,
    "date": Reason.BOILERPLATE,
}
_CODE_STYLE = re.compile(r"code|verbatim|preformatted|macro")
_ALIGNED_ROW = re.compile(r"(\S{1,30})(?: *\t\s*| {2,})([^\W\d]+ [^=;{}]+)")
_MOST_HEADING_WORDS = 12
_MOST_CELL_WORDS = 80
_MOST_COLUMNS = 63  # as in Word
_BOLD_HEADING_LEVEL = 7


def read(data: bytes) -> Document:
    with office.opened(data, ".docx") as archive:
        source = docx.Document(archive)
        properties = source.core_properties
        document = Document(fields={"title": properties.title, "subject": properties.subject})
        parts = {
            relation.reltype.rpartition("/")[2]: parse_xml(relation.target_part.blob)
            for relation in source.part.rels.values()
            if relation.reltype.endswith(("/numbering", "/footnotes", "/endnotes", "/comments"))
        }
        body = source.element.body
        for root in (body, *parts.values()):
            accept_changes(root, document)
        document.blocks = list(_DocumentReader(document, source.styles.element, parts).blocks(body))
        for comment in parts.get("comments", ()):
            document.leave_out(Reason.COMMENT, office.typed(comment, f"{W}t"))
        if next(body.iter(f"{W}altChunk"), None) is not None:
            document.notes.append("a file embedded in it was not read; save it again in Word")
    return document


class _DocumentReader:
    def __init__(self, document: Document, styles: Element, parts: dict[str, Element]) -> None:
        self._document = document
        self._styles = Styles(styles)
        self._runs = RunReader(document, self._styles, self._note).runs
        self._numbered = set(_numbered_levels(parts["numbering"]) if "numbering" in parts else ())
        self._counts: Counter[tuple[str | None, int]] = Counter()
        self._notes = {
            (f"{note.tag}Reference", note.get(f"{W}id")): note
            for kind in ("footnotes", "endnotes")
            for note in parts.get(kind, ())
        }

    def blocks(self, parent: Element) -> Iterator[Block]:
        for element in office.shown(parent, f"{W}p", f"{W}tbl"):
            if element.tag == f"{W}tbl":
                yield from self._table(element)
                continue
            runs = self._runs(element)
            boxes = list(office.shown(element, f"{W}txbxContent"))
            own = [block for block in self._paragraph(element, runs) if block.text or not boxes]
            yield from own
            if not any(block.is_running_text for block in own):  # which has its notes in it
                yield from (Block(BlockKind.PARAGRAPH, run.text) for run in runs if run.is_note)
            for box in boxes:
                for block in self.blocks(box):
                    if block.words >= 4 or block.kind in (BlockKind.CODE, BlockKind.PICTURE):
                        yield block
                    else:
                        self._document.leave_out(Reason.FIGURE, block.text)

    def _note(self, reference: Element) -> str:
        """Nothing for a note that only cites a work."""
        note = self._notes.pop((reference.tag, reference.get(f"{W}id")), ())
        lines = []
        for paragraph in office.shown(note, f"{W}p"):
            runs = self._runs(paragraph)
            has_typed_mark = runs and runs[0].shift and len(runs) > 1 and runs[1].text[0] == " "
            lines.append(office.marked_up(runs[1:] if has_typed_mark else runs))
        text = prose.one_line(" ".join(lines))
        if text and (reason := notice(Block(BlockKind.PARAGRAPH, text))):
            self._document.leave_out(reason, text)
            return ""
        return text

    def _table(self, element: Element) -> Iterator[Block]:
        rows = {
            row: {cell: list(self.blocks(cell)) for cell in office.shown(row, f"{W}tc")}
            for row in office.shown(element, f"{W}tr")
        }
        cells = [list(row.values()) for row in rows.values()]
        longest = max((sum(b.words for b in cell) for row in cells for cell in row), default=0)
        if longest > _MOST_CELL_WORDS or all(len(row) == 1 for row in cells):  # used for layout
            yield from (block for row in cells for cell in row for block in cell)
        else:
            yield from table(_grid(rows))

    def _paragraph(self, paragraph: Element, runs: list[Run]) -> Iterator[Block]:
        styles = self._styles.lineage(paragraph, "pPr/pStyle", "paragraph")
        style = (value(styles[0], "name") or "").lower() if styles else ""
        raw = office.plain(runs).rstrip()
        if not raw:
            if next(paragraph.iter(f"{W}drawing", f"{W}pict"), None) is not None:
                yield Block(BlockKind.PICTURE, "")
            return
        is_monospaced = office.is_all_monospaced(runs)
        row = _ALIGNED_ROW.fullmatch(raw)
        if reason := _LEFT_OUT_STYLES.get(re.sub(r" (?:\d+|heading)$", "", style)):
            self._document.leave_out(reason, raw)
        elif level := _heading_level(paragraph, styles):
            yield Block(BlockKind.HEADING, prose.one_line(raw), level=level)
        elif _CODE_STYLE.search(style):
            yield Block(BlockKind.CODE, raw)
        elif is_monospaced and row:
            yield list_item(f"`{row[1]}`: {prose.one_line(row[2])}")
        elif is_monospaced and (prose.reads_as_code(raw) or not prose.reads_as_prose(raw)):
            yield Block(BlockKind.CODE, raw)
        else:
            yield self._text(paragraph, styles, runs)

    def _text(self, paragraph: Element, styles: list[Element], runs: list[Run]) -> Block:
        text = office.marked_up(runs)
        list_id = inherited([paragraph, *styles], "pPr/numPr/numId")
        if list_id not in (None, "0"):
            depth = min(int(inherited([paragraph, *styles], "pPr/numPr/ilvl") or 0), 8)
            self._counts[list_id, depth] += 1
            self._counts[list_id, depth + 1] = 0
            is_numbered = (list_id, str(depth)) in self._numbered
            return list_item(
                text, depth, f"{self._counts[list_id, depth]}." if is_numbered else "-"
            )
        is_bold = all(run.bold for run in runs if run.text.strip() and not run.is_note)
        if is_bold and len(text.split()) <= _MOST_HEADING_WORDS and not text.endswith("."):
            return Block(
                BlockKind.HEADING, prose.one_line(office.plain(runs)), level=_BOLD_HEADING_LEVEL
            )
        if paragraph.find(f"{MATH}oMathPara") is not None and len(runs) == 1:
            return Block(BlockKind.FORMULA, text)
        marker, rest = prose.split_marker(text)
        return list_item(rest, marker=marker) if marker else Block(BlockKind.PARAGRAPH, text)


def _grid(rows: dict[Element, dict[Element, list[Block]]]) -> list[list[str]]:
    """A merged cell stands in each place that it covers, so that no value changes its column."""
    grid: list[list[str]] = [[]]
    for row, cells in rows.items():
        texts = [""] * min(int(value(row, "trPr/gridBefore") or 0), _MOST_COLUMNS)
        for cell, blocks in cells.items():
            text = prose.one_line(" ".join(block.text for block in blocks))
            if value(cell, "tcPr/vMerge") in ("true", "continue"):
                text = "".join(grid[-1][len(texts) :][:1])
            texts += [text] * min(int(value(cell, "tcPr/gridSpan") or 1), _MOST_COLUMNS)
        grid.append(texts)
    return grid[1:]


def _heading_level(paragraph: Element, styles: list[Element]) -> int:
    """1 for the title, 2 for Heading 1 and so on; 0 for other text."""
    for style in styles:
        if name := re.fullmatch(r"title|heading (\d)", (value(style, "name") or "").lower()):
            return 1 + int(name[1] or 0)
    outline = int(inherited([paragraph, *styles], "pPr/outlineLvl") or 9)  # 9 is body text
    return outline + 2 if outline < 9 else 0


def _numbered_levels(numbering: Element) -> Iterator[tuple[str, str]]:
    """The list id and depth of each list that counts, rather than has bullets."""
    levels = {
        definition.get(f"{W}abstractNumId"): [
            level.get(f"{W}ilvl")
            for level in definition.iter(f"{W}lvl")
            if value(level, "numFmt") not in ("bullet", "none")
        ]
        for definition in numbering.iter(f"{W}abstractNum")
    }
    for instance in numbering.iter(f"{W}num"):
        for depth in levels.get(value(instance, "abstractNumId"), []):
            yield instance.get(f"{W}numId"), depth
