"""What PowerPoint, Word and EPUB files share: the archive, and runs of text."""

import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import NamedTuple

from lxml.etree import XMLSyntaxError

from tutorium.course import prose
from tutorium.course.document import Document, Reason
from tutorium.course.readers.equations import Element
from tutorium.errors import InputError
from tutorium.support.files import MEGABYTE

MAX_INFLATED_BYTES = 1000 * MEGABYTE
MAX_XML_BYTES = 80 * MEGABYTE
MAX_XML_TAGS = 4_000_000
MAX_MEMBERS = 30_000
MAX_INFLATION = 200  # real parts shrink at most some fifty-fold; bombs a thousand-fold

FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"

_COMPOUND_FILE = bytes.fromhex("d0cf11e0a1b11ae1")


class Run(NamedTuple):
    text: str
    bold: bool = False
    italic: bool = False
    monospaced: bool = False
    shift: int = 0  # above 0 for a superscript, below for a subscript
    is_math: bool = False
    is_note: bool = False
    is_struck: bool = False


@contextmanager
def opened(
    data: bytes, kind: str, parts: tuple[str, ...] = (".xml", ".rels")
) -> Iterator[io.BytesIO]:
    """The archive with its XML alone. A parser's failure in the block is named as damage."""
    if data.startswith(_COMPOUND_FILE):
        raise InputError(
            f"it is encrypted with a password, or in the old binary format; save a plain {kind}"
        )
    if not data.startswith(b"PK"):
        raise InputError(f"it is not a {kind} file")
    try:
        yield _xml_only(data, parts)
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError) as error:
        raise InputError("it is truncated or damaged: its archive cannot be read") from error
    except (XMLSyntaxError, LookupError, ValueError, AttributeError, TypeError) as error:
        raise InputError(f"it is damaged, or not a {kind} file") from error


def _xml_only(data: bytes, parts: tuple[str, ...]) -> io.BytesIO:
    """The parsers load every member whole, so they get a copy with pictures and films emptied."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(copy, "w") as kept:
        members = {member.filename: member for member in archive.infolist()}
        xml = {name for name in members if name.lower().endswith(parts)}
        _check_sizes(list(members.values()), sum(members[name].file_size for name in xml))
        tags = 0
        for name, member in members.items():
            content = b""
            if name in xml:
                with archive.open(member) as stream:
                    content = stream.read(member.file_size)  # bounded even if the size is false
            tags += content.count(b"<")
            if tags > MAX_XML_TAGS:
                raise InputError(f"it is too large: the limit is {MAX_XML_TAGS:,} XML tags")
            kept.writestr(name, content)
    return copy


def _check_sizes(members: list[zipfile.ZipInfo], xml_bytes: int) -> None:
    if len(members) > MAX_MEMBERS:
        raise InputError(f"it is too large: the limit is {MAX_MEMBERS:,} parts")
    total = sum(member.file_size for member in members)
    is_bomb = total > MAX_XML_BYTES and total > MAX_INFLATION * sum(
        m.compress_size for m in members
    )
    if total > MAX_INFLATED_BYTES or xml_bytes > MAX_XML_BYTES or is_bomb:
        raise InputError(
            f"it is too large: its archive inflates to {total / MEGABYTE:,.0f} MB, like a zip bomb"
        )
    if any(member.flag_bits & 1 for member in members):
        raise InputError("it is encrypted with a password; save a copy without one")
    if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
        raise InputError("it is damaged: its archive uses a compression that Office does not")


def shown(root: Element, *tags: str) -> Iterator[Element]:
    """The outermost elements with these tags, without the copies kept for older programs."""
    for child in root:
        if child.tag in tags:
            yield child
        elif child.tag != FALLBACK:
            yield from shown(child, *tags)


def typed(root: Element, *tags: str) -> str:
    return "".join(element.text or "" for element in root.iter(*tags))


def is_equation_editor(program: str) -> bool:
    return "Equation" in program or "Math" in program


def without_struck(runs: Iterable[Run], document: Document, page: int | None = None) -> list[Run]:
    """A space that was struck out still parts the words on its two sides."""
    kept: list[Run] = []
    is_parted = False
    for is_struck, group in groupby((run for run in runs if run.text), lambda run: run.is_struck):
        part = list(group)
        text = "".join(run.text for run in part)
        if is_struck:
            document.leave_out(Reason.STRUCK, text, page)
            is_parted = " " in text
        else:
            needs_space = is_parted and kept and text[0].isalnum() and kept[-1].text[-1] != " "
            kept += [Run(" "), *part] if needs_space else part
    return kept


def plain(runs: Iterable[Run]) -> str:
    """Without emphasis, and with the spaces as they were typed."""
    return _joined([Run(r.text, shift=r.shift, is_math=r.is_math) for r in runs if not r.is_note])


def is_all_monospaced(runs: Iterable[Run]) -> bool:
    lengths = [(len(run.text.strip()), run.monospaced) for run in runs]
    return sum(n for n, monospaced in lengths if monospaced) > 0.8 * sum(n for n, _ in lengths)


def marked_up(runs: list[Run]) -> str:
    """One line of Markdown."""
    return prose.one_line(_joined(runs))


def _joined(runs: list[Run]) -> str:
    """Office splits words into runs at will, so equal styles are joined first."""
    looks = (Run(run.text, shift=1 if run.shift > 0 else -1) if run.shift else run for run in runs)
    groups = [
        (Run("", *style), prose.normalise("".join(run.text for run in group)))
        for style, group in groupby(looks, key=lambda run: run[1:])
    ]
    line = ""
    for index, (style, text) in enumerate(groups):
        following = groups[index + 1][1] if index + 1 < len(groups) else ""
        joins_last = (line[-1:] + text[:1]).isalnum() and bool(line)
        joins_next = (text[-1:] + following[:1]).isalnum() and bool(following)
        if style.is_note:
            text = f" (Note: {text})" + " " * following[:1].isalnum()
        elif style.is_math:
            text = " " * joins_last + text + " " * (joins_next and len(text) > 1)
        elif style.shift and (core := text.strip()):
            rest = text[len(text.rstrip()) :] + following
            mark = prose.scripted(core, raised=style.shift > 0, after=line, before=rest)
            text = text.replace(core, mark)
        elif len(groups) > 1 and not (joins_last or joins_next) and (style.bold or style.italic):
            text = prose.emphasised(text, "**" if style.bold else "*")
        line += text
    return line
