"""Fonts that draw other signs than their codes say: in Symbol, "m" is μ and "³" is ≥."""

import re
from functools import lru_cache

_PRIVATE = 0xF000  # Office and its PDFs also store these fonts' codes from here up
_UNKNOWN = "\ue000"  # private, like the code of any sign that has no text


def _from(starts: dict[int, str]) -> dict[int, str]:
    return {code: sign for start, signs in starts.items() for code, sign in enumerate(signs, start)}


_SYMBOL = _from(
    {
        0x20: " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_",
        0x60: "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
        0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓",
        0xE0: "◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪",
        0xF1: "⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭",
    }
)
# The signs that can stand in a statement or open an item. The rest are pictures.
_WINGDINGS = _from(
    {
        0x20: " ",
        0x4A: "☺😐☹",
        0x6C: "●○■□□□□◆◆◆❖◆",
        0x80: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿",
        0x9E: "·•",
        0xA7: "▪□",
        0xD8: "➢",
        0xDF: "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⇔⇕",
        0xFB: "✗✓☒☑",
    }
)
_FONTS = {
    re.compile(r"symbol(?: ?mt|ps)?(?:[-,].*)?|standard ?sym.*", re.I): _SYMBOL,
    re.compile(r"wingdings(?:[-,][a-z]+)?", re.I): _WINGDINGS,
    re.compile(r"w(?:ing|eb)dings.*|.*dingbats|mt[ -]?extra|marlett|monotype sorts", re.I): {
        0x20: " "
    },
}


def as_drawn(text: str, font: str, *, is_decoded: bool = False) -> str:
    """`text` as `font` shows it. If it `is_decoded`, signs that the font has are right already."""
    signs = _signs(font)
    if signs is None:
        return text
    right = {*signs.values(), "µ", "·", "-"} if is_decoded else ()
    codes = (ord(c) - _PRIVATE * is_private_code(c) for c in text)
    return "".join(
        signs.get(code, _UNKNOWN) if 0x20 <= code <= 0xFF and c not in right else c
        for c, code in zip(text, codes, strict=True)
    )


@lru_cache(1000)
def _signs(font: str) -> dict[int, str] | None:
    return next((signs for name, signs in _FONTS.items() if name.fullmatch(font)), None)


def is_private_code(character: str) -> bool:
    return _PRIVATE <= ord(character) <= _PRIVATE + 0xFF
