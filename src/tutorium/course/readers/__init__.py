"""One reader a format. A reader is a module with `read(data: bytes) -> Document`.

It raises InputError with the cause alone; the caller adds the file's name.
"""

from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from tutorium.course import records
from tutorium.course.document import Document
from tutorium.errors import InputError
from tutorium.support.checks import require_extra
from tutorium.support.files import MEGABYTE, read_bytes


class Format(NamedTuple):
    module: str
    suffixes: tuple[str, ...]
    max_megabytes: int
    needs: tuple[str, ...] = ()


FORMATS = (
    Format("markdown", (".md", ".markdown", ".qmd", ".rmd"), 20),
    Format("text", (".txt", ".text"), 20),
    Format("html", (".html", ".htm", ".xhtml"), 50, needs=("lxml",)),
    Format("epub", (".epub",), 300, needs=("lxml",)),
    Format("notebook", (".ipynb",), 200),
    Format("pdf", (".pdf",), 300, needs=("pypdfium2",)),
    Format("pptx", (".pptx",), 300, needs=("pptx",)),
    Format("docx", (".docx",), 300, needs=("docx",)),
)
BY_SUFFIX = {suffix: entry for entry in FORMATS for suffix in entry.suffixes}


def read_document(path: Path) -> Document:
    entry = BY_SUFFIX.get(path.suffix.lower())
    if not path.exists():
        raise InputError("there is no such file or folder")
    if entry is None:
        known = ", ".join([*(entry.suffixes[0] for entry in FORMATS), *records.SUFFIXES])
        raise InputError(f"its format is not supported; save it as one of {known}")
    if not path.is_file():
        raise InputError("it is not a regular file")
    if path.stat().st_size > entry.max_megabytes * MEGABYTE:
        raise InputError(f"it is too large: the limit for its format is {entry.max_megabytes} MB")
    require_extra("ingest", *entry.needs)
    data = read_bytes(path, max_bytes=entry.max_megabytes * MEGABYTE)
    if not data:
        raise InputError("it is empty")
    document: Document = import_module(f"{__name__}.{entry.module}").read(data)
    return document
