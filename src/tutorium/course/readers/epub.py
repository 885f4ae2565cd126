"""EPUB books: their web pages in reading order."""

import posixpath
import zipfile
from urllib.parse import unquote

from lxml import etree

from tutorium.course.document import Document, Reason
from tutorium.course.readers import office
from tutorium.course.readers.html import page_blocks
from tutorium.errors import InputError

_PARTS = (".xml", ".opf", ".xhtml", ".html", ".htm", ".css")
_PARSER = etree.XMLParser(resolve_entities=False)


def read(data: bytes) -> Document:
    document = Document()
    with office.opened(data, ".epub", _PARTS) as copy, zipfile.ZipFile(copy) as book:
        container = etree.fromstring(book.read("META-INF/container.xml"), _PARSER)
        root = container.find(".//{*}rootfile").get("full-path")
        package = etree.fromstring(book.read(root), _PARSER)
        document.fields = {
            name: package.findtext(f".//{{*}}{name}") for name in ("title", "subject")
        }
        paths = {
            item.get("id"): posixpath.normpath(
                posixpath.join(posixpath.dirname(root), unquote(item.get("href")))
            )
            for item in package.iter("{*}item")
        }
        pages = dict.fromkeys(paths[entry.get("idref")] for entry in package.iter("{*}itemref"))
        _check_unlocked(book, set(pages))
        sheets = [
            book.read(n).decode(errors="replace") for n in book.namelist() if n[-4:] == ".css"
        ]
        for number, path in enumerate(pages, start=1):
            if page := book.read(path):
                document.blocks += page_blocks(page, document, sheets)
            else:
                document.leave_out(Reason.NO_TEXT, "", number)
    return document


def _check_unlocked(book: zipfile.ZipFile, pages: set[str]) -> None:
    """Fonts alone may be encrypted in a book that is free to read."""
    if "META-INF/encryption.xml" in book.namelist():
        listing = etree.fromstring(book.read("META-INF/encryption.xml"), _PARSER)
        if pages & {unquote(part.get("URI", "")) for part in listing.iter("{*}CipherReference")}:
            raise InputError("it is encrypted (DRM); use a copy without")
