"""Plain text, hard-wrapped or with one paragraph a line."""

import re
import textwrap
from collections.abc import Iterator

from tutorium.course import prose
from tutorium.course.document import Block, BlockKind, Document, Reason, list_item, table
from tutorium.course.front_matter import split_front_matter
from tutorium.course.readers.ruled_tables import ruled_rows
from tutorium.course.unwrapping import Unwrapper
from tutorium.errors import InputError
from tutorium.support.files import decode

_GUTENBERG_START = re.compile(r"^\*{3} ?START OF TH\w+ PROJECT GUTENBERG[^*]{0,300}\*+", re.M)
_GUTENBERG_END = re.compile(
    r"^(?:\*{3} ?END OF TH\w+|End of(?: the| this)?) Project Gut", re.M | re.I
)
_RULE = re.compile(r"(?:[-=*_~#] *){3,}")
_CHAPTER = re.compile(r"(?:chapter|part|book|lecture|lesson|unit|section) +[\divxlc]+\b", re.I)
_SECTION_NUMBER = re.compile(r"\d+(?:\.\d+)*")
_ITALICS = re.compile(r"(?<!\w)_([^\W_][^_]{0,200})_(?!\w)")
_PICTURE = re.compile(r"\[(?:Illustration|Figure|Image)\b[^\]]*\]")
_OTHER_FORMATS = {b"%PDF-": "a PDF file", b"{\\rtf": "rich text", b"PK\3\4": "a zip or Office file"}
_WIDEST_WRAP = 135
_MOST_HEADING_WORDS = 12


def decode_text(data: bytes) -> str:
    for signature, name in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise InputError(f"it is {name}, whatever its name says")
    return prose.normalise(decode(data, "it"))


def read(data: bytes) -> Document:
    fields, text = split_front_matter(decode_text(data))
    document = Document(fields=fields)
    lines = [line.rstrip().expandtabs(4) for line in _without_licence(text, document).split("\n")]
    lengths = sorted(len(line) for line in lines if line)
    width = lengths[len(lengths) * 9 // 10] if lengths else 0
    unwrapper = Unwrapper(lines)
    for group in re.split(r"\n{2,}", "\n".join(lines).strip("\n")):
        if rows := ruled_rows(group):
            document.blocks += table(rows)
            continue
        if prose.reads_as_code(group) and not prose.reads_as_prose(group, least_words=20):
            document.blocks.append(Block(BlockKind.CODE, textwrap.dedent(group)))
            continue
        for paragraph in _paragraphs(group.split("\n"), width):
            joined = prose.one_line(unwrapper.join(paragraph))
            if _PICTURE.fullmatch(joined):
                document.leave_out(Reason.FIGURE, joined)
            else:
                document.blocks.append(_block(joined, is_one_line=len(paragraph) == 1))
    return document


def _without_licence(text: str, document: Document) -> str:
    if start := _GUTENBERG_START.search(text):
        if title := re.search(r"^Title: (.+)", text[: start.start()], re.M):
            document.fields.setdefault("title", title[1].strip())
        document.leave_out(Reason.BOILERPLATE, text[: start.end()])
        text = text[start.end() :]
    if end := _GUTENBERG_END.search(text):
        document.leave_out(Reason.BOILERPLATE, text[end.start() :])
        text = text[: end.start()]
    return text


def _paragraphs(lines: list[str], width: int) -> Iterator[list[str]]:
    """A line ends its paragraph if the next word would have fitted on it."""
    paragraph: list[str] = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        text, after = line.strip(), following.strip()
        if text and not _RULE.fullmatch(text):
            paragraph.append(text)
        room = width - len(line) - len(after.partition(" ")[0])
        is_finished = prose.ends_sentence(text) or text.endswith(":")
        is_short = room > (0.15 if is_finished else 0.4) * width or width > _WIDEST_WRAP
        opens_item = prose.split_marker(after)[0] and (
            is_finished or is_short or prose.split_marker("".join(paragraph[:1]))[0]
        )
        is_over = not after or opens_item or _RULE.fullmatch(after)
        if paragraph and (is_over or (is_short and not after[0].islower())):
            yield paragraph
            paragraph = []


def _block(text: str, *, is_one_line: bool) -> Block:
    text = re.sub(r"(?<=[\w,;.'])--(?=[\w'])", "—", _ITALICS.sub(r"*\1*", text))
    marker, rest = prose.split_marker(text)
    if level := _heading_level(text, is_one_line=is_one_line and marker is None):
        return Block(BlockKind.HEADING, text.lstrip("# ").replace("*", ""), level=level)
    return list_item(rest, marker=marker) if marker else Block(BlockKind.PARAGRAPH, text)


def _heading_level(text: str, *, is_one_line: bool) -> int:
    """0 for text that is no heading."""
    if len(text.split()) > _MOST_HEADING_WORDS or "=" in text or not re.search(r"[^\W\d]{3}", text):
        return 0
    if hashes := re.match(r"(#{1,6}) ", text):
        return len(hashes[1])
    if text.isupper() or (_CHAPTER.match(text) and not prose.reads_as_prose(text, least_words=8)):
        return 1
    if not is_one_line or text[-1] in ".,;:!'\"" or text[0].islower():
        return 0
    number = _SECTION_NUMBER.match(text)
    return 2 + number[0].count(".") if number else 2
