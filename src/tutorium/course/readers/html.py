"""Web pages, without their navigation and with their mathematics."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any

from bs4 import BeautifulSoup
from bs4.element import NavigableString, Tag
from soupsieve import SelectorSyntaxError

from tutorium.course import prose
from tutorium.course.document import (
    FORMULA_MARK,
    Block,
    BlockKind,
    Document,
    Reason,
    list_item,
    table,
)
from tutorium.course.readers import css, office
from tutorium.course.readers.equations import accented, mathml
from tutorium.course.readers.office import Run
from tutorium.course.readers.symbol_fonts import as_drawn
from tutorium.course.readers.text import decode_text
from tutorium.errors import InputError

MAX_TAGS = 500_000

_LEFT_OUT = {
    Reason.CONTENTS: "nav, [role=navigation], [role=doc-toc]",
    Reason.RUNNING: "body > footer, [role=banner], [role=contentinfo], button, select, dialog",
    Reason.FIGURE: "figcaption, svg",
    Reason.REFERENCES: "sup:has(a[href]), a[href*='#']:has(> sup), [role=doc-noteref]",
}
_BLOCKS = re.compile(
    r"p|div|section|article|main|aside|header|footer|blockquote|figure|details|summary|center|form"
    r"|h[1-6]|[uod]l|li|d[td]|pre|table|t[rdh]|tbody|thead|tfoot|caption|hr|address|fieldset|body"
)
_TEX = re.compile(r"\\\((.{1,1000}?)\\\)|\\\[(.{1,5000}?)\\\]", re.S)
_MOST_CELL_WORDS = 80
_MOST_SPANNED = 100
_MOST_RULES = 200


def read(data: bytes) -> Document:
    document = Document()
    document.blocks = page_blocks(data, document)
    return document


def page_blocks(data: bytes, document: Document, sheets: Iterable[str] = ()) -> list[Block]:
    """`sheets` are the style sheets that the page links to."""
    text = decode_text(data)
    if text.count("<") > MAX_TAGS:
        raise InputError(f"it is too large: the limit is {MAX_TAGS:,} tags a page")
    # XHTML closes any empty tag with a slash, which HTML's parser would leave open.
    text = re.sub(r"<(?!br|hr|img)([\w:]+)((?:\s[^<>]*)?)/>", r"<\1\2></\1>", text)
    page = BeautifulSoup("<!doctype html>" + re.sub(r"^\s*<\?xml[^>]*>", "", text), "lxml")
    if page.title and page.title.get_text().strip():
        document.fields.setdefault("title", page.title.get_text())
    try:
        _apply(page, " ".join([*sheets, *(style.get_text() for style in page("style"))]))
        return list(_PageWalk(document).blocks(_content(page, document)))
    except RecursionError as error:
        raise InputError("its tags nest too deeply") from error


def _apply(page: BeautifulSoup, sheet: str) -> None:
    """Copy onto each tag the rules that alter sense: editors raise and strike text by class."""
    sheet = re.sub(r"/\*.*?(?:\*/|\Z)", "", sheet, flags=re.S)
    sheet = re.sub(r"@[^{};@]*(?:;|\{(?:[^{}]|\{[^{}]*\})*\})", "", sheet)
    rules = [rule.partition("{")[::2] for rule in sheet.split("}")]
    rules = [rule for rule in rules if css.alters_sense(css.style_of(rule[1]))]
    for selector, settings in reversed(rules[:_MOST_RULES]):
        with suppress(SelectorSyntaxError, NotImplementedError):
            for tag in page.select(selector):
                tag["style"] = f"{settings};{tag.get('style', '')}"


def _content(page: BeautifulSoup, document: Document) -> Tag:
    body = page.body or page
    if len(main := body.select("main, [role=main]")) == 1:
        main[0].extract()
        document.leave_out(Reason.RUNNING, body.get_text(" "))
        body = main[0]
    for reason, selector in _LEFT_OUT.items():
        for tag in body.select(selector):
            if not tag.decomposed:
                document.leave_out(reason, tag.get_text(" "))
                tag.decompose()
    return body


def _style(tag: Tag) -> css.Style:
    return css.style_of(tag.get("style", ""))


def _holds_blocks(node: Any) -> bool:
    return isinstance(node, Tag) and bool(_BLOCKS.fullmatch(node.name) or node.find(_is_block))


def _is_block(tag: Tag) -> bool:
    return bool(_BLOCKS.fullmatch(tag.name))


class _PageWalk:
    def __init__(self, document: Document) -> None:
        self._document = document

    def blocks(self, parent: Tag, depth: int = 0) -> Iterator[Block]:
        for are_blocks, group in groupby(parent.children, _holds_blocks):
            nodes: list[Any] = list(group)
            if are_blocks:
                yield from (block for tag in nodes for block in self._block(tag, depth))
            elif text := office.marked_up(self._line(nodes)):
                is_formula = re.fullmatch(r"\$\$[^$]+\$\$[.,]?", text)
                yield Block(BlockKind.FORMULA if is_formula else BlockKind.PARAGRAPH, text)
            elif any(isinstance(n, Tag) and (n.name == "img" or n.img) for n in nodes):
                yield Block(BlockKind.PICTURE, "")

    def _block(self, tag: Tag, depth: int) -> Iterator[Block]:
        if self._is_unseen(tag):
            return
        if _is_struck(tag):
            self._document.leave_out(Reason.STRUCK, tag.get_text(" "))
        elif re.fullmatch(r"h\d", tag.name):
            if text := prose.one_line(office.plain(self._line(tag.children))):
                yield Block(BlockKind.HEADING, text, level=int(tag.name[1]))
        elif tag.name == "pre":
            if code := office.plain(self._line(tag.children, in_code=True)).strip("\n").rstrip():
                yield Block(BlockKind.CODE, code)
        elif tag.name in ("ul", "ol"):
            yield from self._list(tag, depth)
        elif tag.name == "table":
            yield from self._table(tag)
        else:
            yield from self.blocks(tag, depth)

    def _list(self, tag: Tag, depth: int) -> Iterator[Block]:
        number = _number(tag, "start")
        for child in tag.find_all(recursive=False):
            blocks = list(self._block(child, depth + 1))
            if child.name == "li" and blocks and blocks[0].kind is BlockKind.PARAGRAPH:
                marker = f"{number}." if tag.name == "ol" else "-"
                blocks[0] = list_item(blocks[0].text, min(depth, 8), marker)
                number += 1
            yield from blocks

    def _table(self, tag: Tag) -> Iterator[Block]:
        for caption in tag.find_all("caption", recursive=False):
            yield from self.blocks(caption)
        rows = [
            [(cell, list(self._block(cell, 0))) for cell in row(["td", "th"], recursive=False)]
            for row in tag.select(":scope > tr, :scope > * > tr")
            if not self._is_unseen(row)
        ]
        cells = [blocks for row in rows for _, blocks in row]
        if all(len(row) == 1 for row in rows) or any(  # used for layout
            sum(b.words for b in cell) > _MOST_CELL_WORDS
            or BlockKind.CODE in [b.kind for b in cell]
            for cell in cells
        ):
            yield from (block for cell in cells for block in cell)
            return
        grid: list[dict[int, str]] = [{} for _ in rows]  # a merged cell fills each of its places
        for top, row in enumerate(rows):
            left = 0
            for cell, blocks in row:
                while left in grid[top]:
                    left += 1
                columns = range(left, left + min(_number(cell, "colspan"), _MOST_SPANNED))
                text = " ".join(block.text for block in blocks).strip()
                for covered in grid[top : top + min(_number(cell, "rowspan") or 1, _MOST_SPANNED)]:
                    covered.update(dict.fromkeys(columns, text))
        yield from table([[r.get(i, "") for i in range(max(r, default=-1) + 1)] for r in grid])

    def _is_unseen(self, tag: Tag) -> bool:
        style = _style(tag)
        is_hidden = style.get("display") == "none" or style.get("visibility") == "hidden"
        # MathML is often hidden behind a picture of itself.
        if (is_hidden or tag.has_attr("hidden")) and not (tag.name == "span" and tag.math):
            self._document.leave_out(Reason.STRUCK, tag.get_text(" "))
            return True
        return tag.name in ("template", "style", "noscript", "iframe", "video", "audio", "rt")

    def _line(self, nodes: Iterable[Any], *, in_code: bool = False) -> list[Run]:
        runs = (run for node in nodes for run in self._runs(node, Run("", monospaced=in_code), ""))
        return office.without_struck(runs, self._document)

    def _runs(self, node: Any, look: Run, font: str) -> Iterator[Run]:
        if type(node) is NavigableString:  # and not a comment or a script
            text = node if look.monospaced else _TEX.sub(_with_dollars, node)
            yield look._replace(text=as_drawn(text, font))
        if not isinstance(node, Tag) or self._is_unseen(node):
            return
        name, style = node.name.rpartition(":")[2], _style(node)
        if formula := _formula(node, name):
            if FORMULA_MARK in formula:
                self._document.leave_out(Reason.FORMULA, node.get_text(" ") or FORMULA_MARK)
            yield Run(formula, is_math=True, is_struck=look.is_struck)
        elif name == "br":
            yield Run("\n")
        elif name == "img":
            self._document.leave_out(Reason.FIGURE, str(node.get("alt", "")))
        elif name in ("code", "kbd", "samp", "tt") and not look.monospaced:
            code = office.plain(self._line(node.children, in_code=True))
            marked = f"`{code}`" if code.strip() and "`" not in code else code
            yield look._replace(text=marked, bold=False, italic=False)
        elif css.has_line(style, "overline") and len(node.text.split()) == 1:
            yield look._replace(text=accented(office.plain(self._line(node.children)), "¯"))
        elif not _is_ornament(node):
            if name == "code" and getattr(node.previous_sibling, "name", "") == "code":
                yield Run("\n")  # the same listing in another language
            look = look._replace(
                bold=look.bold or name in ("b", "strong", "dfn"),
                italic=look.italic or name in ("i", "em"),
                shift=css.shift(style) or {"sup": 1, "sub": -1}.get(name, look.shift),
                is_struck=look.is_struck or _is_struck(node),
            )
            family = str(style.get("font-family") or node.get("face") or font)
            for child in node.children:
                yield from self._runs(child, look, family.split(",")[0].strip("\"' "))


def _is_struck(tag: Tag) -> bool:
    return css.has_line(_style(tag), "line-through") or tag.name in ("s", "del", "strike")


def _is_ornament(tag: Tag) -> bool:
    """A link that is only a sign such as ¶, or the drawn copy of a formula."""
    is_anchor = tag.name == "a" and "#" in str(tag.get("href")) and not re.search(r"\w", tag.text)
    return is_anchor or tag.get("aria-hidden") == "true"


def _formula(tag: Tag, name: str) -> str:
    if name == "math":
        source = tag.find(encoding="application/x-tex")
        tex = source.get_text() if source else tag.get("alttext")
        if not tex:
            return prose.one_line(mathml(tag))
    elif name == "script" and "math/tex" in str(tag.get("type")):
        tex = tag.string
    elif name == "img" and re.search(r"math|tex\b|equation|formula", str(tag.get("class"))):
        if tag.get("aria-hidden") == "true":
            return ""
        tex = tag.get("alt")
    else:
        return ""
    fence = "$$" if tag.get("display") == "block" or "display" in str(tag.get("type")) else "$"
    return f"{fence}{str(tex).strip().strip('$')}{fence}" if tex else FORMULA_MARK


def _with_dollars(found: re.Match[str]) -> str:
    return f"${found[1].strip()}$" if found[1] else f"$${found[2].strip()}$$"


def _number(tag: Tag, attribute: str) -> int:
    value = str(tag.get(attribute, ""))[:9]
    return int(value) if value.isdecimal() else 1
