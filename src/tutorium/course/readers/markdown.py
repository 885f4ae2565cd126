"""Markdown with front matter, LaTeX and code, and Marp and Pandoc slides."""

import re
from collections.abc import Iterator
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin

from tutorium.course import prose
from tutorium.course.document import Block, BlockKind, Document, Reason, list_item, table
from tutorium.course.front_matter import split_front_matter
from tutorium.course.readers.markdown_dialects import Formulas, to_commonmark
from tutorium.course.readers.text import decode_text
from tutorium.errors import InputError

MAX_NESTING = 60

_PARSER = (
    MarkdownIt("commonmark", {"maxNesting": MAX_NESTING, "html": False})
    .enable(["table", "strikethrough"])
    .use(admon_plugin)
)
_SLIDE_FIELDS = ("marp", "aspectratio", "colortheme", "slide_level", "slide-level", "slideoptions")
_SLIDE_FORMATS = re.compile(r"beamer|revealjs|slides|slidy|powerpoint|pptx|xaringan")
_NOT_CODE = re.compile(
    r"\{?(?:=\w+|mermaid|tikz|dot|plantuml|figure|image|toctree|raw|include|bibliography)\b"
    r"|.*(?:include|echo) ?= ?F"
)
_CALLOUT = re.compile(r"\{(?:admonition|note|tip|hint|warning|important|caution|prf:\w+)\}")
_NOTEBOOK_SETUP = re.compile(r"^(?:%%tab|#@tab|%load_ext|%matplotlib|#\|).*\n?", re.M)
_MARKS = {"em_open": "*", "em_close": "*", "strong_open": "**", "strong_close": "**"}
_MOST_WORDS_A_SLIDE = 120


def read(data: bytes) -> Document:
    fields, text = split_front_matter(decode_text(data))
    if title_block := re.match(r"% (.+)\n(?:%.*\n){0,2}", text):
        fields.setdefault("title", title_block[1])
        text = text[title_block.end() :]
    document, formulas = Document(fields=fields), Formulas()
    tokens = _PARSER.parse(to_commonmark(text, formulas, document))
    rules = sum(token.type == "hr" for token in tokens)
    is_ruled_deck = rules >= 3 and len(text.split()) < _MOST_WORDS_A_SLIDE * rules
    document.is_slides = is_ruled_deck or _declares_slides(fields)
    page = 1 if document.is_slides and (is_ruled_deck or "marp" in fields) else None
    document.blocks = list(_Walk(document, formulas, page).blocks(tokens))
    return document


def fragment_blocks(text: str, document: Document) -> list[Block]:
    """For Markdown that is a part of a file in another format."""
    formulas = Formulas()
    tokens = _PARSER.parse(to_commonmark(text, formulas, document))
    return list(_Walk(document, formulas, None).blocks(tokens))


def _declares_slides(fields: dict[str, Any]) -> bool:
    outputs = [fields.get(name) for name in ("output", "format", "type")]
    names = [
        name for output in outputs for name in (output if isinstance(output, dict) else [output])
    ]
    return any(name in fields for name in _SLIDE_FIELDS) or any(
        isinstance(name, str) and _SLIDE_FORMATS.search(name) for name in names
    )


def _is_tab(token: Token) -> bool:
    """One of several versions of a listing, each for another library."""
    return bool(re.match(r"(?:%%|#@)tab (?!all)", token.content))


class _Walk:
    """Turns the parser's tokens into blocks."""

    def __init__(self, document: Document, formulas: Formulas, page: int | None) -> None:
        self._document = document
        self._formulas = formulas
        self._page = page

    def blocks(self, tokens: list[Token], *, in_callout: bool = False) -> Iterator[Block]:
        numbers: list[int | None] = []  # the next number of each open list; None for bullets
        marker = None
        rows: list[list[str]] = []
        for index, token in enumerate(tokens):
            if token.level >= MAX_NESTING - 1:
                raise InputError(f"its lists or quotes nest deeper than {MAX_NESTING // 2} levels")
            match token.type:
                case "hr" if self._page is not None:
                    self._page += 1
                case "bullet_list_open":
                    numbers.append(None)
                case "ordered_list_open":
                    numbers.append(int(token.attrs.get("start", 1)))
                case "bullet_list_close" | "ordered_list_close":
                    numbers.pop()
                    marker = None
                case "list_item_open":
                    number = numbers[-1]
                    marker = "-" if number is None else f"{number}."
                    numbers[-1] = None if number is None else number + 1
                case "tr_open":
                    rows.append([])
                case "table_close":
                    yield from table(rows, self._page)
                    rows = []
                case "fence" if _CALLOUT.match(token.info) and not in_callout:
                    inner = to_commonmark(token.content, self._formulas, self._document)
                    yield from self.blocks(_PARSER.parse(inner), in_callout=True)
                case "fence" if _is_tab(token) and index and _is_tab(tokens[index - 1]):
                    self._document.leave_out(Reason.REPEATED, token.content, self._page)
                case "fence" | "code_block":
                    yield from self._code(token)
                case "inline" if (
                    tokens[index - 1].type == "admonition_title_open" and " " not in token.content
                ):
                    pass  # "Note", "Warning"
                case "inline" if rows:
                    rows[-1].append(self._inline(token))
                case "inline":
                    yield from self._text(token, tokens[index - 1], marker, len(numbers) - 1)
                    marker = None

    def _text(self, token: Token, opener: Token, marker: str | None, depth: int) -> Iterator[Block]:
        text = self._inline(token)
        kinds = [child.type for child in token.children or []]
        if not text:
            yield from [Block(BlockKind.PICTURE, "", self._page)] * ("image" in kinds)
        elif opener.type == "heading_open":
            heading = re.sub(r"(?<![^\s-])(\*{1,3})([^*]+)\1", r"\2", text)
            yield Block(BlockKind.HEADING, heading, self._page, int(opener.tag[1]))
        elif kinds == ["link_open", "text", "link_close"] and not prose.ends_sentence(text):
            self._document.leave_out(Reason.REFERENCES, text, self._page)
        elif marker:
            yield list_item(text, depth, marker, self._page)
        else:
            is_formula = re.fullmatch(r"\$\$(?:(?!\$\$).)+\$\$[.,]?", text)
            yield Block(BlockKind.FORMULA if is_formula else BlockKind.PARAGRAPH, text, self._page)

    def _code(self, token: Token) -> Iterator[Block]:
        code = _NOTEBOOK_SETUP.sub("", self._formulas.restore(token.content)).strip("\n").rstrip()
        if _NOT_CODE.match(token.info):
            self._document.leave_out(Reason.FIGURE, code, self._page)
        elif token.info.strip("{} ") == "math":
            yield Block(BlockKind.FORMULA, f"$${prose.one_line(code)}$$", self._page)
        elif code:
            yield Block(BlockKind.CODE, code, self._page)

    def _inline(self, token: Token) -> str:
        pieces = []
        is_struck = False
        for child in token.children or []:
            if child.type in ("s_open", "s_close"):
                is_struck = child.type == "s_open"
            elif is_struck:
                self._document.leave_out(Reason.STRUCK, child.content, self._page)
            elif child.type == "image":
                caption = self._formulas.restore(child.content)
                self._document.leave_out(Reason.FIGURE, caption, self._page)
            elif child.type == "code_inline":
                space = " " if "`" in child.content else ""
                pieces.append(space.join([child.markup, child.content, child.markup]))
            elif child.type in ("softbreak", "hardbreak"):
                pieces.append(" ")
            else:
                pieces.append(_MARKS.get(child.type, child.content.replace(" --- ", " — ")))
        text = prose.one_line(self._formulas.restore("".join(pieces))).removesuffix("\\")
        return text if text.strip("*\\ ") else ""
