"""LaTeX maths to one line of plain maths, with the grouping that fractions and powers need.

General converters write ``\\frac{a+b}{c}`` as ``a+b/c``, which is another formula.
"""

import re
import unicodedata

_MAX_DEPTH = 40
_TOKEN = re.compile(r"\\[A-Za-z]+\*?|\\.|\s+|.", re.DOTALL)
_THOUSANDS_GAP = re.compile(r"(?<=\d)(?:\\[,;! ]|,\\!)(?=\d{3}(?!\d))")
_ROW_GAP = re.compile(r"\\\\\[[\d.]{1,6}[a-z]{2}\]")
_DEGREE = re.compile(r"\^(?:\\circ|\{\\circ\}) ?")
_ATOM = re.compile(r"Δ?[^\W\d_](?:_\w+)?!?|[\d.,]+!?|d[a-z]")
_SCRIPT = re.compile(r"-?\d+(?:\.\d+)?|[^\W\d_]|\d?[+-]")
_SIMPLE_FRACTION = re.compile(r"\d{1,2}/\d{1,2}")
_ROW = "\x00"

_INFIX = {
    "times": "×", "cdot": "·", "div": "÷", "ast": "*", "pm": "±", "mp": "∓", "approx": "≈",
    "simeq": "≈", "sim": "~", "cong": "≅", "equiv": "≡", "ne": "≠", "neq": "≠", "le": "≤",
    "leq": "≤", "leqslant": "≤", "ge": "≥", "geq": "≥", "geqslant": "≥", "lt": "<", "gt": ">",
    "ll": "≪", "gg": "≫", "propto": "∝", "to": "→", "rightarrow": "→", "longrightarrow": "→",
    "leftarrow": "←", "leftrightarrow": "↔", "Rightarrow": "⇒", "Longrightarrow": "⇒",
    "implies": "⇒", "Leftrightarrow": "⇔", "iff": "⇔", "rightleftharpoons": "⇌", "mapsto": "↦",
    "cup": "∪", "cap": "∩", "in": "∈", "notin": "∉", "subset": "⊂", "subseteq": "⊆",
    "supset": "⊃", "supseteq": "⊇", "setminus": "∖", "land": "∧", "wedge": "∧", "lor": "∨",
    "vee": "∨", "oplus": "⊕", "circ": "∘", "mid": "|", "perp": "⊥", "parallel": "∥",
    "bmod": "mod", "mod": "mod", "over": "/", "therefore": "∴", "choose": "choose",
}  # fmt: skip
_SYMBOLS = {name: f" {sign} " for name, sign in _INFIX.items()} | {
    "infty": "∞", "partial": "∂", "nabla": "∇", "sum": "∑", "prod": "∏", "int": "∫", "oint": "∮",
    "ldots": "…", "cdots": "…", "dots": "…", "neg": "¬", "lnot": "¬", "forall": "∀",
    "exists": "∃", "emptyset": "∅", "varnothing": "∅", "degree": "°", "hbar": "ħ", "ell": "l",
    "angle": "∠", "triangle": "△", "prime": "'", "lfloor": "⌊", "rfloor": "⌋", "lceil": "⌈",
    "rceil": "⌉", "langle": "⟨", "rangle": "⟩", "lvert": "|", "rvert": "|", "vert": "|",
    "lbrace": "{", "rbrace": "}", "quad": _ROW, "qquad": _ROW, "\\": _ROW, "newline": _ROW,
    ",": " ", ";": " ", ":": " ", " ": " ", "\n": " ", "!": "", "(": "", ")": "", "[": "", "]": "",
}  # fmt: skip
_SILENT = re.compile(
    r"left|right|[bB]igg?[lrm]?|(?:display|text|script)style|(?:no)?limits|nonumber|hline|rm|bf|it"
)
_STYLES = re.compile(
    r"math[a-z]{2,4}|text[a-z]{0,6}|operatorname|boldsymbol|bm|mbox|boxed|[bx]?cancel|ce|pu|emph"
    r"|vec|underline|underbrace|overbrace|num|si|unit"
)
_ACCENTS = {"bar": "\u0304", "overline": "\u0304", "hat": "\u0302", "dot": "\u0307"}
_DROPS_ARGUMENT = {"label", "tag", "color", "textcolor", "hspace", "vspace", "phantom", "end"}


def latex_to_text(tex: str) -> str:
    """Return the inside of a maths span as plain text. Rows are joined by ``"; "``."""
    tex = _THOUSANDS_GAP.sub("", tex.replace(_ROW, " "))
    tex = _DEGREE.sub("°", _ROW_GAP.sub(r"\\\\", tex))
    rows = (" ".join(row.split()) for row in _Reader(tex).until(None, 0).split(_ROW))
    parts: list[str] = []
    for row in filter(None, rows):
        if parts:
            continues = row[0] in "=≈<>≤≥+×·⇒→(" or parts[-1][-1] in "=≈+-×·,;⇒→"
            parts.append(" " if continues and row[0] != "(" else "; ")
        parts.append(row)
    return "".join(parts).replace("( ", "(").replace(" )", ")")


def _greek(name: str) -> str | None:
    case = "CAPITAL" if name[0].isupper() else "SMALL"
    letter = name.removeprefix("var").upper().replace("LAMBDA", "LAMDA")
    try:
        return unicodedata.lookup(f"GREEK {case} LETTER {letter}")
    except KeyError:
        return None


def _grouped(text: str, atom: re.Pattern[str] = _ATOM) -> str:
    return text if atom.fullmatch(text) else f"({text})"


class _Reader:
    def __init__(self, tex: str) -> None:
        self._tokens: list[str] = _TOKEN.findall(tex)[::-1]

    def until(self, closer: str | None, depth: int) -> str:
        parts: list[str] = []
        while self._tokens:
            if self._tokens[-1] == closer:
                self._tokens.pop()
                break
            is_fraction = self._tokens[-1].endswith("frac")
            part = self._item(depth)
            if is_fraction and parts and parts[-1].isdigit() and _SIMPLE_FRACTION.fullmatch(part):
                part = f" {part}"  # A mixed number.
            elif is_fraction and self._binds_tightly(parts):
                part = f"({part})"
            if part:
                parts.append(part)
        return "".join(parts)

    def _binds_tightly(self, before: list[str]) -> bool:
        """Whether a neighbour of the fraction just read would join its top or its bottom."""
        previous = "".join(before[-2:]).rstrip()[-1:]
        following = "".join(self._tokens[:-3:-1]).lstrip()
        if following.startswith(("\\times", "\\cdot", "\\approx", "\\right", "\\\\", "\\text")):
            following = ""
        return (
            previous in {"/", "÷"} or previous.isalnum() or bool(re.match(r"[\w(^\\]", following))
        )

    def _peek(self) -> str:
        while self._tokens and self._tokens[-1].isspace():
            self._tokens.pop()
        return self._tokens[-1] if self._tokens else ""

    def _argument(self, depth: int) -> str:
        return self._item(depth + 1) if self._peek() else ""

    def _option(self, depth: int) -> str:
        if self._peek() != "[":
            return ""
        self._tokens.pop()
        return self.until("]", depth + 1)

    def _item(self, depth: int) -> str:
        token = self._tokens.pop()
        if depth > _MAX_DEPTH:
            return token.strip("\\{}")
        if token == "{":
            return self.until("}", depth + 1)
        if token in "^_":
            if self._peek() != "{":
                return token
            script = self._argument(depth).strip()
            if token == "^":
                return "^" + _grouped(script, _SCRIPT) + self._gap()
            script = script.replace(", ", ",")
            return "_" + (script if re.fullmatch(r"[\w,]+", script) else f"({script})")
        if token.startswith("\\") and len(token) > 1:
            return self._command(token[1:].removesuffix("*") or "*", depth)
        return {"&": " ", "~": " ", "}": ""}.get(token, " " if token.isspace() else token)

    def _gap(self) -> str:
        return " " if self._tokens and self._tokens[-1].isdigit() else ""

    def _command(self, name: str, depth: int) -> str:
        if name in _SYMBOLS:
            return _SYMBOLS[name]
        if name in {"frac", "dfrac", "tfrac", "cfrac"}:
            top, bottom = self._argument(depth).strip(), self._argument(depth).strip()
            return f"{_grouped(top)}/{_grouped(bottom)}"
        if name in {"binom", "dbinom", "tbinom"}:
            return f"C({self._argument(depth)}, {self._argument(depth)})"
        if name == "sqrt":
            index, inside = self._option(depth), self._argument(depth).strip()
            return f"({inside})^(1/{index})" if index else f"√({inside})"
        if name in {"SI", "qty"}:
            return f"{self._argument(depth)} {self._argument(depth)}"
        if name == "pmod":
            return f" (mod {self._argument(depth)})"
        if name == "xrightarrow":
            self._option(depth)
            self._argument(depth)
            return " → "
        if name == "begin":
            if self._argument(depth) in {"array", "alignat", "tabular"}:
                self._argument(depth)
            return ""
        if name in _DROPS_ARGUMENT:
            self._argument(depth)
            return ""
        if name in _ACCENTS:
            inside = self._argument(depth)
            return inside + _ACCENTS[name] if len(inside) == 1 else f"{name}({inside})"
        if _STYLES.fullmatch(name):
            inside = self._argument(depth)
            if name.endswith("brace") and self._peek() in {"_", "^"}:
                self._tokens.pop()
                self._argument(depth)
            return inside
        if _SILENT.fullmatch(name):
            if name in {"left", "right"} and self._peek() == ".":
                self._tokens.pop()
            return ""
        if not name.isalpha():
            return name
        letter = _greek(name)
        if letter == "Δ":
            self._peek()
        return letter or f" {name}"
