"""HTML inside Markdown, where a tag may be markup or the very thing that a sentence is about."""

import re
from collections.abc import Callable

from tutorium.course import prose
from tutorium.course.document import Document, Reason
from tutorium.course.readers import css
from tutorium.course.readers.equations import accented

_BLOCKS = (
    "div|p|center|section|details|summary|figure|figcaption|blockquote|table|thead|tbody|tr|ul|ol"
    "|iframe|video|aside|hr|h[1-6]"
)
_INLINE = (
    "span|a|b|i|u|em|strong|small|big|font|kbd|mark|code|tt|img|br|td|th|li|source|cite|ins"
    "|sup|sub|s|del|strike|style|script|svg"
)
_ATTRIBUTES = (
    r"""(?:\s+[\w:-]+=(?:"[^"]{0,2000}"|'[^']{0,2000}'|[^\s<>]+)| +(?:open|controls|hidden))*"""
)
_TAG = re.compile(rf"<(?P<end>/?)(?P<name>{_BLOCKS}|{_INLINE})(?P<rest>{_ATTRIBUTES}) */?>", re.I)
_UNSEEN = re.compile(
    r"<(?=(?:s|del|strike)\b|[^<>]{0,500}(?:line-through|display: ?none| hidden[ >]))(?!img)(\w+)"
    r"[^<>]*>((?:(?!<\1\b).){0,5000}?)</\1>",
    re.S | re.I,
)
_SCRIPT = re.compile(r"<su([pb])>([^<>]{1,80})</su\1>", re.I)
_STYLED = re.compile(r"""<span style=(["'])([^<>]{1,500}?)\1>([^<>\s]{1,80})</span>""", re.I)
_CALLED_A_TAG = re.compile(r" (?:tag|element)s?\b")
_REACH = 300


def with_mentions_held(text: str, hold: Callable[[str], str]) -> str:
    """Tags that stand in a sentence as words do become code."""
    mentioned: dict[str, bool] = {}  # of the last opening tag of each name
    closed = {tag["name"] for tag in _TAG.finditer(text) if tag["end"]}

    def replacement(tag: re.Match[str]) -> str:
        name = tag["name"]
        before = text[max(0, tag.start() - _REACH) : tag.start()].rpartition("\n")[2]
        after = text[tag.end() : tag.end() + _REACH].partition("\n")[0]
        if tag["end"] and mentioned.get(name) and before.endswith(f"<{name}>"):
            return hold(f"`{tag[0]}`")
        is_empty_pair = after.startswith(f"</{name}>") and not tag["rest"]
        after = after.removeprefix(f"</{name}>") if is_empty_pair else after
        is_mention = _stands_as_word(before, after)
        follows_word = is_mention and bool(re.search(r"\w|\| *$", _TAG.sub("", before)))
        if tag["end"]:
            is_mention &= follows_word and mentioned.get(name, True)
        elif not _CALLED_A_TAG.match(after):
            opens_sentence = re.match(r" [a-z]|:| [-–—] ", after) and not before.endswith(">")
            is_open_item = name == "li" and any(mentioned.get(n) is False for n in ("ul", "ol"))
            is_mention &= follows_word or bool(opens_sentence and not is_open_item)
            inside, end, _ = re.split(rf"<{name}\b", after)[0].partition(f"</{name}>")
            is_mention &= not end or inside.endswith(" ")
            if tag["rest"]:
                is_mention &= name not in closed and name != "img"
            elif name == "br":  # which does part words, and is then no object of a verb
                is_mention &= prose.breaks_off(before.lower().rstrip()) or bool(
                    re.match(r"[.,]| [|] \w| (?:to|is|for)\b", after)
                )
        if not tag["end"]:
            mentioned[name] = is_mention
        elif name in ("ul", "ol"):
            mentioned.pop(name, None)
        return hold(f"`{tag[0]}`") if is_mention else tag[0]

    # Two spans that touch would read as one run of backticks.
    return re.sub(r"(?<=\ufdd3)(?=\ufdd2)", " ", _TAG.sub(replacement, text))


def _stands_as_word(before: str, after: str) -> bool:
    is_apart = before[-1:] in ' ("“*/|' and bool(
        re.match(r"""$|[\s.,;:!?)"”*/|]|['’]?s\b""", after)
    )
    return is_apart and bool(re.search(r"\w", _TAG.sub("", before + after)))


def without_markup(text: str, document: Document) -> str:
    def unseen(found: re.Match[str]) -> str:
        document.leave_out(Reason.STRUCK, _TAG.sub("", found[2]))
        return ""

    def script(found: re.Match[str]) -> str:
        after = found.string[max(0, found.start() - _REACH) : found.start()]
        before = found.string[found.end() : found.end() + 1]
        after = _TAG.sub("", after)
        return prose.scripted(found[2], raised=found[1] in "pP", after=after, before=before)

    text = _SCRIPT.sub(script, _STYLED.sub(_as_shown, _UNSEEN.sub(unseen, text)))
    text = re.sub(rf"^[ \t]+(?=</?(?:{_BLOCKS}|li)\b)", "", text, flags=re.M | re.I)
    return _TAG.sub(_as_markdown, text)


def _as_shown(span: re.Match[str]) -> str:
    style = css.style_of(span[2])
    text = accented(span[3], "¯") if css.has_line(style, "overline") else span[3]
    return {1: f"<sup>{text}</sup>", -1: f"<sub>{text}</sub>"}.get(css.shift(style), text)


def _as_markdown(tag: re.Match[str]) -> str:
    name, is_end = tag["name"].lower(), bool(tag["end"])
    if re.fullmatch(r"h\d", name) and not is_end:
        return f"\n\n{'#' * int(name[1])} "
    if re.fullmatch(_BLOCKS, name):
        return "\n\n"
    if name in ("sup", "sub"):  # with markup inside
        return ")" if is_end else "^(" if name == "sup" else "_("
    if name == "li" and not is_end:
        return "\n- "
    return " " * (name == "br" or (is_end and name in ("td", "th")))
