"""Office's equations (OMML) and MathML as one line of plain mathematics."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from tutorium.course.document import FORMULA_MARK

MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
Element = Any  # lxml has no type annotations

_ATOM = re.compile(r"[\d.]+|.[\u0300-\u036f\u20d0-\u20ff]*[′']*|lim|max|min|log|ln|sin|cos|tan")
_BRACKETED = re.compile(r"\([^()\[\]]*\)|\[[^()\[\]]*\]")
_LOOSER_THAN_DIVISION = set("=≈≠≡<>≤≥∝→⇒⇔+-−±∓,;:.()[]{}|")
_FRACTIONS = ("f", "mfrac")
_OPEN_ENDED = {"sSup", "sSub", "sSubSup", "limLow", "limUpp", "func", "nary"}
_OPEN_ENDED |= {"msup", "msub", "msubsup", "munder", "mover", "munderover"}
_STRIKES = ("strikeH", "strikeV", "strikeBLTR", "strikeTLBR")
_ACCENTS = {
    "\u0304": ("bar", "\u0305¯‾―_"),
    "\u0302": ("hat", "^ˆ"),
    "\u0303": ("tilde", "~˜"),
    "\u0307": ("dot", "˙"),
    "\u0308": ("ddot", "¨"),
    "\u20d7": ("vec", "→\u20d1"),
    "\u0332": ("underline", ""),
}
_ALPHABETS = {"double-struck": "DOUBLE-STRUCK", "script": "SCRIPT", "fraktur": "BLACK-LETTER"}
_MOST_BRACKET_LEVELS = 20


def office_equation(element: Element, text_of: Callable[[Element], str]) -> str:
    """`text_of` gives what a run shows, which depends on the file's styles."""
    name = _name(element)
    if name == "r":
        return _in_alphabet(text_of(element), _setting(element, "scr", ""))
    children = [
        (_name(child), office_equation(child, text_of))
        for child in element
        if not _name(child).endswith("Pr")
    ]
    if not any(text for _, text in children) and name != "mr":
        return ""
    part = {child: text for child, text in children if not _is_on(element, f"{child}Hide")}.get
    base, sub, sup = part("e", ""), part("sub", ""), part("sup", "")
    cells = [text for child, text in children if child in ("e", "mr", "oMath")]
    match name:
        case "f":
            is_stack = _setting(element, "type", "bar") == "noBar"
            return _fraction(part("num", ""), part("den", ""), is_stack=is_stack)
        case "sSup" | "sSub" | "sSubSup":
            return _grouped(base) + _scripts(sub, sup)
        case "sPre":
            return f"({_scripts(sub, sup)} {base})"
        case "limLow":
            return _grouped(base) + _scripts(part("lim", ""), "")
        case "limUpp":
            return _grouped(base) + _scripts("", part("lim", ""))
        case "rad":
            return _root(base, part("deg", ""))
        case "nary":
            term = _grouped(base) if re.search(r".[-+−±]", _outside_brackets(base)) else base
            return f"{_setting(element, 'chr', '∫')}{_scripts(sub, sup)} {term}"
        case "func":
            return f"{part('fName', '')} {_grouped(base)}".replace(" (", "(", 1)
        case "d":
            inside = _setting(element, "sepChr", "|").join(cells)
            return _setting(element, "begChr", "(") + inside + _setting(element, "endChr", ")")
        case "acc":
            return accented(base, _setting(element, "chr", "\u0302"))
        case "bar":
            return accented(base, "¯" if _setting(element, "pos", "bot") == "top" else "\u0332")
        case "groupChr":
            sign = _setting(element, "chr", "⏟")
            return _grouped(base) if sign in "⏟⏞⏜⏝⎴⎵︷︸" else f" {sign}[{base}] "
        case "borderBox" if any(_is_on(element, strike) for strike in _STRIKES):
            return f"cancel({base})"
        case "phant" if _setting(element, "show", "1") in ("0", "off", "false"):
            return ""
        case "mr":
            return ", ".join(cells)
        case "m":
            is_fenced = _name(element.getparent().getparent()) == "d"
            return "; ".join(cells) if is_fenced else f"[{'; '.join(cells)}]"
        case "eqArr" | "oMathPara":  # "&" aligns, and "#" sets off the equation's number
            return "; ".join(re.sub(r"&|#\(?[\d.]+\)?$", "", cell) for cell in cells if cell)
    return _in_a_row(children)


def mathml(tag: Any) -> str:
    """`tag` is one of Beautiful Soup's."""
    name = tag.name.rpartition(":")[2]
    children = [(c.name.rpartition(":")[2], mathml(c)) for c in tag.find_all(recursive=False)]
    parts = [text for _, text in children]
    match name, parts:
        case ("annotation" | "annotation-xml" | "mphantom", _):
            return ""
        case (_, []):
            text = re.sub("[\u2062-\u2064]", "", tag.get_text().strip()).replace("\u2061", " ")
            is_word = name in ("mi", "mtext") and len(text) > 1
            return f" {text} " if is_word else _in_alphabet(text, tag.get("mathvariant", ""))
        case ("mfrac", [above, below]):
            is_stack = bool(re.fullmatch(r"0[a-z]*", tag.get("linethickness", "")))
            return _fraction(above, below, is_stack=is_stack)
        case ("mover", [base, sign]) if any(sign in s + o for s, (_, o) in _ACCENTS.items()):
            return accented(base, sign)
        case ("msup" | "mover", [base, sup]):
            return _grouped(base) + _scripts("", sup)
        case ("msub" | "munder", [base, sub]):
            return _grouped(base) + _scripts(sub, "")
        case ("msubsup" | "munderover", [base, sub, sup]):
            return _grouped(base) + _scripts(sub, sup)
        case ("mroot", [base, degree]):
            return _root(base, degree)
        case ("msqrt", _):
            return _root(_in_a_row(children), "")
        case ("mfenced", _):
            inside = tag.get("separators", ",")[:1].join(parts)
            return str(tag.get("open", "(") + inside + tag.get("close", ")"))
        case ("mtable" | "mtr", _):
            return ("; " if name == "mtable" else ", ").join(parts)
        case ("math" | "mrow" | "mstyle" | "mpadded" | "semantics" | "mtd", _):
            return _in_a_row(children)
    return FORMULA_MARK


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _setting(element: Element, name: str, default: str) -> str:
    setting = element.find(f"{element.tag}Pr/{MATH}{name}")
    return default if setting is None else str(setting.get(f"{MATH}val", default))


def _is_on(element: Element, name: str) -> bool:
    setting = element.find(f"{element.tag}Pr/{MATH}{name}")
    return setting is not None and setting.get(f"{MATH}val", "1") in ("1", "on", "true")


def _in_a_row(pieces: Sequence[tuple[str, str]]) -> str:
    """Side by side, 2 and 3/4 must not read as 23/4, nor x^2 and y as x^2y."""
    pieces = [piece for piece in pieces if piece[1]]
    row: list[str] = []
    for index, (name, text) in enumerate(pieces):
        before = row[-1].rstrip()[-1:] if row else ""
        after = pieces[index + 1][1].lstrip()[:1] if index + 1 < len(pieces) else ""
        if name in _FRACTIONS:
            if before.isdigit() and re.fullmatch(r"\d+/\d+", text) and not after.isalnum():
                text = f" {text}"
            elif {before, after} - {""} - _LOOSER_THAN_DIVISION or after in ("(", "["):
                text = f"({text})"
        elif name in ("func", "nary") and before.isalnum():
            text = f" {text}"
        row.append(text + " " * (name in _OPEN_ENDED and (after.isalnum() or after == "√")))
    return "".join(row)


def _outside_brackets(text: str) -> str:
    for _ in range(_MOST_BRACKET_LEVELS):
        text = _BRACKETED.sub("□", text)
    return text


def _grouped(text: str) -> str:
    text = text.strip()
    return text if not text or _ATOM.fullmatch(_outside_brackets(text)) else f"({text})"


def _scripts(sub: str, sup: str) -> str:
    return "".join(mark + _grouped(text) for mark, text in (("_", sub), ("^", sup)) if text)


def _fraction(above: str, below: str, *, is_stack: bool) -> str:
    if not (above and below):  # a half was struck out, as when units cancel
        return above or f"1/{_grouped(below)}"
    if is_stack:
        return f"{_grouped(above)} choose {_grouped(below)}"
    return "/".join(p if re.fullmatch(r"\w[_^]\w", p) else _grouped(p) for p in (above, below))


def _root(base: str, degree: str) -> str:
    return f"(({base})^(1/{_grouped(degree)}))" if degree else f"√({base})"


def accented(base: str, sign: str) -> str:
    mark = next((mark for mark, (_, others) in _ACCENTS.items() if sign in others), sign)
    if len(base) == 1 or mark not in _ACCENTS:
        return _grouped(base) + mark
    return f"{_ACCENTS[mark][0]}({base})"


def _in_alphabet(text: str, alphabet: str) -> str:
    """The reals are ℝ, and not R."""
    with suppress(KeyError):
        if text.isupper():
            return unicodedata.lookup(f"{_ALPHABETS[alphabet]} CAPITAL {text}")
    return text
