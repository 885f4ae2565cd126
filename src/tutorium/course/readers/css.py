"""The few settings of a style that alter what a text says."""

import re

Style = dict[str, str]

_SETTING = re.compile(
    r"(?<![\w-])(display|visibility|vertical-align|text-decoration|font-family|font-size|position"
    r"|top|bottom)(?:-line)?\s*:([^;]+)"
)
_LENGTH = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+))(r?em|ex|%|p[xt])")
# Text that is moved by less than this is only nudged into line.
_LEAST_SHIFT = {"em": 0.2, "rem": 0.2, "ex": 0.4, "%": 20, "px": 3, "pt": 2}


def style_of(settings: object) -> Style:
    found = _SETTING.findall(str(settings).lower())
    return {name: value.strip().removesuffix("!important").strip() for name, value in found}


def alters_sense(style: Style) -> bool:
    words = r"none|hidden|line-through|overline|symbol|block"
    return bool(shift(style)) or any(re.search(words, value) for value in style.values())


def shift(style: Style) -> int:
    """1 for a superscript, -1 for a subscript, and otherwise 0."""
    align = style.get("vertical-align", "")
    named = {"super": 1, "sub": -1}
    if "font-size" in style:
        named |= {"top": 1, "text-top": 1, "bottom": -1, "text-bottom": -1}
    if style.get("position") == "relative" and align not in named:
        return _sign(style.get("bottom", "")) or -_sign(style.get("top", "")) or _sign(align)
    return named.get(align) or _sign(align)


def has_line(style: Style, line: str) -> bool:
    return line in style.get("text-decoration", "")


def _sign(length: str) -> int:
    found = _LENGTH.fullmatch(length)
    if not found or abs(float(found[1])) < _LEAST_SHIFT[found[2]]:
        return 0
    return 1 if float(found[1]) > 0 else -1
