"""PDF: from characters to lines, to reading order, to groups of lines, to blocks."""

from collections import Counter
from collections.abc import Callable, Iterator
from statistics import median

from tutorium.course import prose
from tutorium.course.document import Document, Reason
from tutorium.course.readers.pdf import layout
from tutorium.course.readers.pdf.blocks import page_blocks
from tutorium.course.readers.pdf.file import opened
from tutorium.course.readers.pdf.grouping import Typesetting
from tutorium.course.readers.pdf.lines import PdfPage, read_page
from tutorium.course.readers.pdf.slides import slide_blocks
from tutorium.errors import InputError
from tutorium.support.progress import progress_bar

MAX_CHARACTERS = 30_000_000

_MOST_WORDS_A_SLIDE = 130
_SLIDE_TYPE_POINTS = 16
_LEAST_WORDS_A_PAGE = 4
_LEAST_SHARE_WITH_TEXT = 0.15
_LEAST_LEGIBLE_SHARE = 0.4


def read(data: bytes) -> Document:
    views = []
    characters = 0
    document = Document()
    with opened(data, document.notes) as pdf, progress_bar("Reading", len(pdf), "page") as progress:
        document.fields = {
            name.lower(): _label(pdf.get_metadata_value, name) for name in ("Title", "Subject")
        }
        outline = {_label(entry.get_title) for entry in pdf.get_toc()}
        for number in range(1, len(pdf) + 1):
            views.append(read_page(pdf, number, document))
            characters += sum(len(line.text) for page in views[-1] for line in page.lines)
            if characters > MAX_CHARACTERS:
                raise InputError(f"it is too large: the limit is {MAX_CHARACTERS:,} characters")
            progress.update()
    pages = [main for main, *_ in views]
    document.is_slides = _are_slides(pages)
    layout.drop_running_lines(pages, document)
    _check_text(pages, document)
    for page in (page for view in views for page in view):
        page.lines = layout.in_reading_order(page.lines)
    pages = sorted([*pages, *_sideways(views, document)], key=lambda page: page.number)
    setting = Typesetting(pages, outline, is_slides=document.is_slides)
    if document.is_slides:
        document.blocks = [b for page in pages for b in slide_blocks(page, setting, document)]
    else:
        document.blocks = page_blocks(pages, setting, document)
    return document


def _sideways(views: list[list[PdfPage]], document: Document) -> Iterator[PdfPage]:
    """Text across a page's main direction, unless it is a label, a watermark or a stamp."""
    pages = [page for _, *others in views for page in others]
    counts = Counter(line.text for page in pages for line in page.lines)
    for page in pages:
        stamps = [line for line in page.lines if counts[line.text] > 1 and not line.cells]
        page.lines = [line for line in page.lines if counts[line.text] == 1 or line.cells]
        if stamps:
            document.leave_out(Reason.RUNNING, " ".join(s.text for s in stamps), page.number)
        text = " ".join(line.text for line in page.lines)
        has_sentence = any(prose.ends_sentence(line.text) for line in page.lines)
        is_prose = prose.reads_as_prose(text, _LEAST_WORDS_A_PAGE if has_sentence else 20)
        if is_prose or sum(bool(line.cells) for line in page.lines) > 2:
            yield page
        elif text:
            document.leave_out(Reason.FIGURE, text, page.number)


def _label(get: Callable[..., str], *arguments: str) -> str:
    """A title that its writer cut in the middle of a character counts as none."""
    try:
        return get(*arguments)
    except UnicodeDecodeError:
        return ""


def _words(page: PdfPage) -> int:
    return sum(len(line.text.split()) for line in page.lines)


def _are_slides(pages: list[PdfPage]) -> bool:
    if not pages or median(map(_words, pages)) > _MOST_WORDS_A_SLIDE:
        return False
    is_wide = 2 * sum(page.width > page.height for page in pages) > len(pages)
    return is_wide or layout.body_size(pages) >= _SLIDE_TYPE_POINTS


def _check_text(pages: list[PdfPage], document: Document) -> None:
    blank = [page for page in pages if _words(page) < _LEAST_WORDS_A_PAGE]
    pictured = [page for page in blank if page.has_picture]
    if len(blank) == len(pages) or len(pictured) > (1 - _LEAST_SHARE_WITH_TEXT) * len(pages):
        raise InputError("it has no text layer, as a scanned file has none; run OCR on it first")
    sample = "".join(line.text for page in pages[:: len(pages) // 20 + 1] for line in page.lines)
    visible = sample.replace(" ", "").replace(".", "")
    if sum(map(str.isalnum, visible)) < _LEAST_LEGIBLE_SHARE * len(visible):
        raise InputError("its fonts do not map to letters, so its text is garbled; run OCR on it")
    for page in pictured:
        document.leave_out(Reason.NO_TEXT, "", page.number)
