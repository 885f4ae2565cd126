"""Jupyter notebooks: Markdown, code, and what the code printed."""

import json
import re
from collections.abc import Iterator
from typing import Any

from tutorium.course import prose
from tutorium.course.document import Block, BlockKind, Document, Reason
from tutorium.course.front_matter import split_front_matter
from tutorium.course.readers.markdown import fragment_blocks
from tutorium.course.readers.text import decode_text
from tutorium.errors import InputError


def read(data: bytes) -> Document:
    document = Document()
    try:
        notebook = json.loads(decode_text(data))
        document.fields["title"] = notebook.get("metadata", {}).get("title")
        for cell in notebook["cells"]:
            document.blocks += _cell(cell, document)
    except InputError:
        raise
    except json.JSONDecodeError as error:
        raise InputError(f"it is damaged: line {error.lineno} is not JSON ({error.msg})") from error
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError("it is damaged, or not a notebook in Jupyter's format 4") from error
    return document


def _text(lines: str | list[str]) -> str:
    text = "".join(lines).encode(errors="replace").decode().replace("\r\n", "\n")
    return prose.normalise(re.sub(r"(?m)^.*\r", "", text))  # a progress bar redraws its line


def _cell(cell: dict[str, Any], document: Document) -> Iterator[Block]:
    source = _text(cell["source"])
    if cell["cell_type"] != "code":
        fields, source = ({}, source) if document.blocks else split_front_matter(source)
        document.fields |= fields
        yield from fragment_blocks(source, document)
        return
    fence = "`" * (3 + source.count("`"))
    yield from fragment_blocks(f"{fence}\n{source}\n{fence}", document)
    for output in cell.get("outputs", ()):
        shown = output.get("data", {})
        printed = _text(output.get("text") or shown.get("text/plain", "")).strip("\n").rstrip()
        if "ename" in output:
            yield Block(BlockKind.CODE, _text(f"{output['ename']}: {output['evalue']}"))
        elif rich := shown.get("text/markdown") or shown.get("text/latex"):
            yield from fragment_blocks(_text(rich), document)
        elif any(kind.startswith("image/") for kind in shown) or re.fullmatch(
            r"\[?<.+ .+>]?", printed
        ):
            document.leave_out(Reason.FIGURE, printed)
        elif printed:
            yield Block(BlockKind.CODE, printed)
