"""Telling sentences from code and labels, and mending text that typesetting broke."""

import re
import unicodedata

_FUNCTION_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a an the of to in on at by for from with into as and or but if when which that this
        these those it its is are was were be been can may will has have not no we you they he
        she their our your than then so because how what each do does""",
    )
)
_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
_SENTENCE_END = re.compile(r"[.!?。][\"'”’)\]*_$]*$")
_CODE_LINE = re.compile(
    r"^(?:>>>|\$ |#include|(?:def|class|for|while|if|elif|else|try)\b.*[:{]$|import \w+[\w. ]*$"
    r"|from [\w.]+ import |print[ (]\S|return\b\S* ?\S*$|[\w.]+\(.*\)[;:]?$|[{}]$"
    r"|[\w.\[\]'\"]+ *[-+*/]?= *(?:[\w.]{3,}\(|['\"\[{]))|\w\(.*\);$"
)
_MONOSPACED = re.compile(
    r"mono(?!type)|courier|consol|menlo|monaco|typewriter|code|(?:cm|sf|ec|tx|t1x)\w{0,2}tt", re.I
)
_BULLET = re.compile(r"(?:[•◦▪▫‣⁃●○■□☐▶►▸➢➤✓✔❖◆·\ue000-\uf8ff]\s*|[-–—*∗+]\s+)(?=\S)")
_NUMBER = re.compile(r"(\d{1,2}[.)]|\(?[a-h]\)|\((?:\d{1,2}|[ivx]{1,4})\))\s+(?=\S)")
_TYPOGRAPHY: dict[int, str | None] = {
    **dict.fromkeys([*range(9), *range(14, 32), 0x7F, 0xAD, 0x200B, 0x2060, 0xFEFF, 0xFFFE]),
    **dict.fromkeys([0xA0, 0x2007, 0x2009, 0x202F], " "),
    **dict.fromkeys([0x0B, 0x0C, 0x85, 0x2028, 0x2029], "\n"),
    **dict.fromkeys([0x2010, 0x2011], "-"),
    # Ligatures, and the italic letters of formulas.
    **{
        code: unicodedata.normalize("NFKC", chr(code))
        for code in [*range(0xFB00, 0xFB07), *range(0x1D400, 0x1D800), 0x210E]
    },
}
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # as in a notebook's tracebacks
_MOST_EMPHASISED_WORDS = 5
_END_CHARACTERS = 60


def normalise(text: str) -> str:
    """`text` without ligatures, invisible characters and special spaces."""
    return unicodedata.normalize("NFC", _COLOUR_CODE.sub("", text).translate(_TYPOGRAPHY))


def one_line(text: str) -> str:
    return " ".join(text.split())


def plain_words(text: str) -> list[str]:
    return _WORD.findall(text)


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-_END_CHARACTERS:]))


def breaks_off(text: str) -> bool:
    """Whether `text` stops where no statement could: after "the", "of" or a comma."""
    return text.endswith((",", "(", "-")) or text.rpartition(" ")[2] in _FUNCTION_WORDS


def reads_as_prose(text: str, least_words: int = 6) -> bool:
    """Whether `text` is made of clauses, and not of names, labels or numbers."""
    words = plain_words(text)
    if len(words) < least_words or len(words) < 0.5 * len(text.split()):
        return False
    linking = sum(word.lower() in _FUNCTION_WORDS for word in words)
    # The second test serves languages other than English.
    lower_case = sum(word.islower() for word in words)
    return linking >= 0.2 * len(words) or (lower_case >= 0.6 * len(words) and ends_sentence(text))


def is_title_case(text: str) -> bool:
    words = [word for word in text.split() if word not in _FUNCTION_WORDS]
    return bool(words) and text[0].isupper() and not any(word[0].islower() for word in words)


def reads_as_code(text: str) -> bool:
    lines = [line.strip()[:200] for line in text.split("\n") if line.strip()]
    if len(lines) > 1 and lines[0].startswith((">>> ", "$ ")):
        return True
    return bool(lines) and 2 * sum(bool(_CODE_LINE.search(line)) for line in lines) >= len(lines)


def is_monospaced(font_name: str) -> bool:
    return bool(_MONOSPACED.search(font_name)) and "unicode" not in font_name.lower()


def split_marker(text: str) -> tuple[str | None, str]:
    """The Markdown marker for a typed bullet or number that opens `text`, and the rest."""
    if bullet := _BULLET.match(text):
        return "-", text[bullet.end() :]
    if number := _NUMBER.match(text):
        marker = number[1] if number[1][0].isdigit() else f"- {number[1]}"
        return marker, text[number.end() :]
    return None, text


def emphasised(text: str, mark: str) -> str:
    """`text` between marks if it could be a key term, since concept graphs take that as a cue."""
    core = text.strip(" \t\n,.;:()")
    words = core.split()
    if not 0 < len(words) <= _MOST_EMPHASISED_WORDS or len(core) < 4:
        return text
    if not all(_WORD.fullmatch(word) for word in words):
        return text
    return text.replace(core, f"{mark}{core}{mark}", 1)


def opens_with_element(text: str) -> bool:
    """Whether a raised number before `text` may be an isotope's mass, and not a note's mark."""
    symbol = re.match(r"[A-Z][a-z]?(?![a-z])", text)
    return symbol is not None and symbol[0].lower() not in _FUNCTION_WORDS - {"he"}


def scripted(text: str, *, raised: bool, after: str, before: str = "") -> str:
    """A superscript or subscript on the line: m^2, v_0, H2O. The mark of a note is dropped.

    It stands `after` one text and `before` another. A number on a word may be a power, as in
    radius^2, so it stays.
    """
    end = after[-_END_CHARACTERS:]
    words = sum(len(word) > 2 for word in plain_words(text))
    if words > 3 or not (end.strip() or before.strip()):
        return text  # a line that was nudged
    is_ordinal = re.search(r"\d(?:st|nd|rd|th)$|\b[nkij]th$", end + text) and text.isalpha()
    if raised and (is_ordinal or text in ("®", "™", "′", "′′", "°")):
        return text
    ends_clause = re.search(r"[a-z)\]][.,;:?”]$", end) and not opens_with_element(before)
    if raised and ends_clause and re.fullmatch(r"[\d,–*∗†‡§]+|[a-e]", text):
        return ""
    if raised and re.search(r"[a-z]{4}$", end) and re.fullmatch(r"[*∗†‡§]+|\d+(?:[,–]\d+)+", text):
        return ""
    if not raised and text.isdigit() and re.search(r"[A-Z][a-z]?\)?$", end):
        return text
    is_simple = re.fullmatch(r"[-−]?(?:\d+|\w)|\d?[-−+∗*]" if raised else r"\w+", text)
    if is_simple and before[:1].isalnum():
        text += " "
    return ("^" if raised else "_") + (text if is_simple else f"({text})")
