"""What PowerPoint and Word files share: the archive, runs of text and equations."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import Any, NamedTuple

from lxml.etree import XMLSyntaxError

from tutorium.course import prose
from tutorium.errors import InputError
from tutorium.support.files import MEGABYTE

MAX_INFLATED_BYTES = 1000 * MEGABYTE
MAX_XML_BYTES = 80 * MEGABYTE
MAX_XML_TAGS = 4_000_000
MAX_MEMBERS = 30_000
MAX_INFLATION = 200  # real parts shrink at most some fifty-fold; bombs a thousand-fold

Element = Any  # lxml has no type annotations
MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"

_COMPOUND_FILE = bytes.fromhex("d0cf11e0a1b11ae1")
_EQUATION_FORMS = {
    "f": "{num}/{den}",
    "sSup": "{e}^{sup}",
    "sSub": "{e}_{sub}",
    "sSubSup": "{e}_{sub}^{sup}",
    "limLow": "{e}_{lim}",
}


class Run(NamedTuple):
    text: str
    bold: bool = False
    italic: bool = False
    monospaced: bool = False
    shift: int = 0  # above 0 for a superscript, below for a subscript


@contextmanager
def opened(data: bytes, kind: str) -> Iterator[io.BytesIO]:
    """The archive with its XML alone. A parser's failure in the block is named as damage."""
    if data.startswith(_COMPOUND_FILE):
        raise InputError(
            f"it is encrypted with a password, or in the old binary format; save a plain {kind}"
        )
    if not data.startswith(b"PK"):
        raise InputError(f"it is not a {kind} file")
    try:
        yield _xml_only(data)
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError) as error:
        raise InputError("it is truncated or damaged: its archive cannot be read") from error
    except (XMLSyntaxError, LookupError, ValueError, AttributeError, TypeError) as error:
        raise InputError(f"it is damaged, or not a {kind} file") from error


def _xml_only(data: bytes) -> io.BytesIO:
    """The parsers load every member whole, so they get a copy with pictures and films emptied."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(copy, "w") as kept:
        members = {member.filename: member for member in archive.infolist()}
        xml = {name for name in members if name.lower().endswith((".xml", ".rels"))}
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


def plain(runs: Iterable[Run]) -> str:
    return prose.normalise("".join(run.text for run in runs))


def is_all_monospaced(runs: Iterable[Run]) -> bool:
    lengths = [(len(run.text.strip()), run.monospaced) for run in runs]
    return sum(n for n, monospaced in lengths if monospaced) > 0.8 * sum(n for n, _ in lengths)


def marked_up(runs: list[Run]) -> str:
    """One line of Markdown. Office splits words into runs at will, so equal styles are joined."""
    groups = [
        (Run("", *style), plain(group)) for style, group in groupby(runs, key=lambda run: run[1:])
    ]
    pieces = [""]
    for index, (style, text) in enumerate(groups):
        following = groups[index + 1][1] if index + 1 < len(groups) else ""
        is_whole = not (pieces[-1][-1:] + text[:1]).isalnum() or index == 0
        is_whole &= not (text[-1:] + following[:1]).isalnum() or not following
        if style.shift and text.strip():
            mark = prose.scripted(text.strip(), raised=style.shift > 0, after=pieces[-1])
            text = text.replace(text.strip(), mark)
        elif len(groups) > 1 and is_whole and (style.bold or style.italic):
            text = prose.emphasised(text, "**" if style.bold else "*")
        pieces.append(text)
    return prose.one_line("".join(pieces))


def equation(element: Element) -> str:
    """An Office equation as one line of plain mathematics."""
    name = str(element.tag).removeprefix(MATH)
    if name == "t":
        return prose.normalise(element.text or "")
    children = [(str(child.tag).removeprefix(MATH), equation(child)) for child in element]
    parts = dict(children)
    if name in _EQUATION_FORMS:
        slots = ("num", "den", "e", "sup", "sub", "lim")
        return _EQUATION_FORMS[name].format(**{s: _grouped(parts.get(s, "")) for s in slots})
    if name == "rad":
        root = f"({parts.get('e', '')})"
        return f"{root}^(1/{parts['deg']})" if parts.get("deg") else f"√{root}"
    if name == "d":
        inside = ", ".join(text for child, text in children if child == "e")
        return _sign(element, "begChr", "(") + inside + _sign(element, "endChr", ")")
    if name == "nary":
        limits = [m + _grouped(parts[p]) for m, p in (("_", "sub"), ("^", "sup")) if parts.get(p)]
        return f"{_sign(element, 'chr', '∫')}{''.join(limits)} {parts.get('e', '')}"
    separator = {"func": " ", "mr": ", ", "m": "; ", "eqArr": "; "}.get(name, "")
    return separator.join(text for _, text in children if text)


def _grouped(text: str) -> str:
    return text if re.fullmatch(r"[\d.]+|\w(?:[_^]\w)?|\([^()]*\)|lim", text) else f"({text})"


def _sign(element: Element, name: str, default: str) -> str:
    setting = element.find(f"*/{MATH}{name}")
    return default if setting is None else str(setting.get(f"{MATH}val", default))
