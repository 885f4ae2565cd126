"""What a Word paragraph shows: its runs under their styles, with tracked changes accepted."""

import re
from collections.abc import Callable, Iterator

from tutorium.course import prose
from tutorium.course.document import FORMULA_MARK, Document, Reason
from tutorium.course.readers import office
from tutorium.course.readers.equations import MATH, Element, office_equation
from tutorium.course.readers.office import Run
from tutorium.course.readers.symbol_fonts import as_drawn

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_TEXTS = (f"{W}t", f"{W}delText", f"{MATH}t")
_EMBEDDED = "{urn:schemas-microsoft-com:office:office}OLEObject"
_SYMBOL_FIELD = re.compile(r'\s*SYMBOL +(\d{1,5}|0x[\da-f]{1,4})\b(?:.*\\f *"([^"]*)")?', re.I)
_ON = ("true", "1", "on")
_DEEPEST_STYLE = 100
_LEAST_SCRIPT_SHIFT = 4  # half points


def value(element: Element, path: str, attribute: str = "val") -> str | None:
    """The setting at a path such as `pPr/pStyle`; "true" for one that is simply present."""
    found = element.find(W + path.replace("/", f"/{W}"))
    return None if found is None else found.get(W + attribute, "true" * (attribute == "val"))


def inherited(sources: list[Element], path: str, attribute: str = "val") -> str | None:
    return next(filter(None, (value(source, path, attribute) for source in sources)), None)


def accept_changes(root: Element, document: Document) -> None:
    """Remove what was deleted or moved away, and join paragraphs whose break was."""
    joined = []
    for change in list(root.iter(f"{W}del", f"{W}moveFrom", f"{W}cellDel")):
        parent = gone = change.getparent()
        if parent.tag in (f"{W}trPr", f"{W}tcPr"):
            gone = parent.getparent()
        elif parent.tag == f"{W}rPr":
            if parent.getparent().tag == f"{W}pPr":
                joined.append(parent.getparent().getparent())
            continue
        else:
            gone = change
        if change.tag != f"{W}moveFrom" and (text := office.typed(gone, *_TEXTS).strip()):
            document.leave_out(Reason.STRUCK, text)
        if gone.getparent() is not None:
            gone.getparent().remove(gone)
    for paragraph in reversed(joined):
        following = next(paragraph.itersiblings(f"{W}p", f"{W}tbl"), None)
        if following is not None and following.tag == f"{W}p":
            start = int(following.find(f"{W}pPr") is not None)
            following[start:start] = [child for child in paragraph if child.tag != f"{W}pPr"]
            paragraph.getparent().remove(paragraph)


class Styles:
    def __init__(self, root: Element) -> None:
        self._by_id = {style.get(f"{W}styleId"): style for style in root.iter(f"{W}style")}
        self._default_ids = {
            style.get(f"{W}type"): name
            for name, style in self._by_id.items()
            if style.get(f"{W}default") in _ON
        }
        self.defaults = list(root.iter(f"{W}rPrDefault"))

    def lineage(self, element: Element, path: str, kind: str) -> list[Element]:
        """The style that `element` names at `path`, and those that it is based on."""
        name = value(element, path) or self._default_ids.get(kind)
        lineage: list[Element] = []
        while name in self._by_id and len(lineage) < _DEEPEST_STYLE:
            lineage.append(self._by_id[name])
            name = value(lineage[-1], "basedOn")
        return lineage


class RunReader:
    """`note` gives the text of a footnote or an endnote from the reference to it."""

    def __init__(self, document: Document, styles: Styles, note: Callable[[Element], str]) -> None:
        self._document = document
        self._styles = styles
        self._note = note

    def runs(self, paragraph: Element) -> list[Run]:
        levels = [self._styles.lineage(paragraph, "pPr/pStyle", "paragraph")]
        if (table := next(paragraph.iterancestors(f"{W}tbl"), None)) is not None:
            levels.append(self._styles.lineage(table, "tblPr/tblStyle", "table"))
        return office.without_struck(self._runs(paragraph, levels), self._document)

    def _runs(self, parent: Element, levels: list[list[Element]]) -> Iterator[Run]:
        def in_equation(run: Element) -> str:
            return office.plain(office.without_struck(self._run(run, levels), self._document))

        tags = (f"{W}r", f"{W}fldSimple", f"{W}sdt", f"{MATH}oMath", f"{MATH}oMathPara")
        field, in_note_number = "", False
        for element in office.shown(parent, *tags):
            if element.tag.startswith(MATH):
                yield Run(office_equation(element, in_equation), is_math=True)
            elif element.tag != f"{W}r":
                instruction = element.get(f"{W}instr", "")
                yield from self._field(instruction)
                if "NOTEREF" not in instruction and not value(element, "sdtPr/showingPlcHdr"):
                    yield from self._runs(element, levels)
            else:
                field += "".join(part.text or "" for part in element.iterfind(f"{W}instrText"))
                if stage := value(element, "fldChar", "fldCharType"):
                    yield from self._field(field)
                    field, in_note_number = "", stage == "separate" and "NOTEREF" in field
                if not in_note_number:
                    yield from self._run(element, levels)

    def _field(self, instruction: str) -> Iterator[Run]:
        """Word draws these two from their instruction, and stores no result."""
        if symbol := _SYMBOL_FIELD.match(instruction):
            code = int(symbol[1], 16 if "x" in symbol[1].lower() else 10)
            yield Run(as_drawn(chr(code), symbol[2] or ""))
        elif instruction.upper().split()[:1] == ["EQ"]:
            self._document.leave_out(Reason.FORMULA, instruction)
            yield Run(FORMULA_MARK)

    def _run(self, run: Element, levels: list[list[Element]]) -> Iterator[Run]:
        levels = [self._styles.lineage(run, "rPr/rStyle", "character"), *levels]
        sources = [run, *(style for level in levels for style in level), *self._styles.defaults]
        settings = {child.tag for source in sources for child in source.iterfind(f"{W}rPr/*")}

        def setting(name: str, attribute: str = "val") -> str:
            return (W + name in settings and inherited(sources, f"rPr/{name}", attribute)) or ""

        def is_toggled(name: str) -> bool:
            """Unless the run itself says, each kind of style that sets it flips it."""
            if W + name not in settings or value(run, f"rPr/{name}"):
                return setting(name) in _ON
            flips = sum(inherited(level, f"rPr/{name}") in _ON for level in levels)
            return flips % 2 == 1 or inherited(self._styles.defaults, f"rPr/{name}") in _ON

        font = setting("rFonts", "ascii")
        text = "".join(_characters(run, font, setting("rFonts", "hAnsi") or font))
        if is_toggled("vanish"):
            if hidden := office.typed(run, *_TEXTS).strip():
                self._document.leave_out(Reason.STRUCK, hidden)
            run.clear()  # with any text box that it anchors
            return
        if is_toggled("strike") or setting("dstrike") in _ON:
            yield Run(text, is_struck=True)
            return
        references = [c for c in run if c.tag in (f"{W}footnoteReference", f"{W}endnoteReference")]
        yield from (Run(note, is_note=True) for note in map(self._note, references) if note)
        if any(reference.get(f"{W}customMarkFollows") in _ON for reference in references):
            return
        if any(office.is_equation_editor(o.get("ProgID", "")) for o in run.iter(_EMBEDDED)):
            self._document.leave_out(Reason.FORMULA, FORMULA_MARK)
            yield Run(FORMULA_MARK)
        raised = setting("position")
        height = float(raised.rstrip("ptcmin") or 0) * (2 if raised.endswith("pt") else 1)
        shift = (height >= _LEAST_SCRIPT_SHIFT) - (height <= -_LEAST_SCRIPT_SHIFT)
        yield Run(
            text,
            bold=is_toggled("b"),
            italic=is_toggled("i"),
            monospaced=prose.is_monospaced(font),
            shift={"superscript": 1, "subscript": -1}.get(setting("vertAlign"), shift),
        )


def _characters(run: Element, ascii_font: str, other_font: str) -> Iterator[str]:
    for child in run:
        name = str(child.tag).rpartition("}")[2]
        if name == "t":
            for piece in re.split(r"([^\0-\x7f]+)", child.text or ""):
                yield as_drawn(piece, ascii_font if piece.isascii() else other_font)
        elif name == "sym":
            yield as_drawn(chr(int(child.get(f"{W}char"), 16)), child.get(f"{W}font", ""))
        elif name == "AlternateContent":  # an emoji, which older programs get as text
            yield "".join(text.text or "" for text in child.iterfind(f"{office.FALLBACK}/{W}t"))
        elif name == "ruby":
            yield office.typed(child.find(f"{W}rubyBase"), f"{W}t")
        elif name in ("ins", "moveTo"):  # in an equation, the change is inside the run
            yield from _characters(child, ascii_font, other_font)
        else:
            yield _SIGNS.get(name, "")
