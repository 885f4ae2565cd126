"""Opening a PDF, and naming the cause when it cannot be read."""

import re
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from tutorium.errors import InputError
from tutorium.support.files import MEGABYTE

MAX_PAGES = 10_000
MAX_STREAM_BYTES = 100 * MEGABYTE
MAX_INFLATED_BYTES = 2000 * MEGABYTE

_STREAM = re.compile(rb"(?<!end)stream\r?\n")
_PICTURE = re.compile(rb"/Subtype\s*/Image")
_DEFLATED = re.compile(rb"/Filter[\s\[]*/FlateDecode")
_SEARCHED_BYTES = 2048
_STEP_BYTES = 16_384  # which inflate to 17 MB at most


@contextmanager
def opened(data: bytes, notes: list[str]) -> Iterator[Any]:
    """The PDF, if it can be read. Damage that leaves the rest readable goes into `notes`."""
    if b"%PDF-" not in data[:_SEARCHED_BYTES]:
        raise InputError("it is not a PDF file")
    # PDFium would recover the first pages of a broken download without a word.
    if b"%%EOF" not in data.rstrip(b"\0")[-_SEARCHED_BYTES:]:
        raise InputError("it is truncated: the end of the PDF is missing")
    if _count_damaged_streams(data) and b"/Encrypt" not in data:
        notes.append("parts of it are damaged, so some text may be missing")
    try:
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise InputError(f"it is too large: the limit is {MAX_PAGES:,} pages")
            yield pdf
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise InputError("it is encrypted with a password; save a copy without one") from error
        raise InputError("it is damaged: its pages cannot be read") from error


def _count_damaged_streams(data: bytes) -> int:
    """Also refuses a zip bomb: PDFium inflates streams whole, so they are measured first."""
    total = position = damaged = 0
    while start := _STREAM.search(data, position):
        position = start.end()
        header = data[max(0, start.start() - _SEARCHED_BYTES) : start.start()]
        header = header.rpartition(b" obj")[2]
        if _PICTURE.search(header):  # never decoded for text
            continue
        inflater = zlib.decompressobj()
        size = 0
        for at in range(position, len(data), _STEP_BYTES):
            try:
                size += len(inflater.decompress(data[at : at + _STEP_BYTES]))
            except zlib.error:
                damaged += bool(_DEFLATED.search(header))
                break
            if size > MAX_STREAM_BYTES or total + size > MAX_INFLATED_BYTES:
                raise InputError("it is too large: its streams inflate like a zip bomb")
            if inflater.eof:
                break
            position = at + _STEP_BYTES
        total += size
    return damaged
