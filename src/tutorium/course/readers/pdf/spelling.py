"""A row of words as text, with its fractions, scripts, accents and emphasis."""

import re
import unicodedata
from itertools import groupby, pairwise

from tutorium.course import prose
from tutorium.course.readers.pdf.spans import Span

_ACCENTS = {"¨": "\u0308", "´": "\u0301", "ˆ": "\u0302", "˜": "\u0303", "˚": "\u030a"}
_ACCENTS |= {"¯": "\u0304", "ˉ": "\u0304", "˙": "\u0307", "ˇ": "\u030c"}
_LOOSE_ACCENT = re.compile(f"([{''.join(_ACCENTS)}])([A-Za-zα-ω])")
# Distances, as multiples of the type's size.
_WORD_GAP = 0.14
_SCRIPT_SHIFT = 0.1


def code_text(row: list[Span]) -> str:
    longest = max(row, key=lambda span: len(span.text))
    pitch = max((longest.right - longest.left) / len(longest.text), 0.3 * longest.style.size)
    pieces = [row[0].text]
    for before, span in pairwise(row):
        spaces = max(round((span.left - before.right) / pitch), 0)
        pieces.append(" " * spaces + span.text)
    return "".join(pieces).replace("’", "'").replace("‘", "`")


def with_fractions(row: list[Span], size: float, base: float) -> list[Span]:
    """Raised text that is centred over lowered text becomes `a/b`."""

    def side(span: Span) -> int:
        return 0 if abs(span.y - base) < _SCRIPT_SHIFT * size else 1 if span.y < base else -1

    spans: list[Span] = []
    above: list[Span] = []
    for where, group in groupby(row, side):
        part = list(group)
        offset = above[0].left + above[-1].right - part[0].left - part[-1].right if above else size
        is_scripts = bool(spans and above) and above[0].left - spans[-1].right < 0.08 * size
        if where == -1 and abs(offset) < 0.25 * size and not is_scripts:
            spans.append(_fraction(above, part, size, base))
        else:
            spans += above if where == 1 else [*above, *part]
        above = part if where == 1 else []
    return [*spans, *above]


def _fraction(above: list[Span], below: list[Span], size: float, base: float) -> Span:
    parts = [styled_text(part, part[0].style.size, part[0].y)[0] for part in (above, below)]
    text = "/".join(p if re.fullmatch(r"[\d.]+|[d∂]?\w", p) else f"({p})" for p in parts)
    style = above[0].style._replace(size=size, italic=False, bold=False)
    # Narrowed, so that spaces stand on both sides: "3/2 N" and not "3/2N".
    return Span(text, style, above[0].left + size, above[0].left, base, after_space=True)


def styled_text(row: list[Span], size: float, base: float) -> tuple[str, str]:
    """The line as plain text, and with its emphasis and code marked."""

    def look(span: Span) -> tuple[int, str]:
        shift, style = span.y - base, span.style
        is_raised_number = span.text.lstrip("-−").isdecimal() and -0.5 < shift / size < -0.25
        if (style.size < 0.9 * size and abs(shift) > _SCRIPT_SHIFT * size) or is_raised_number:
            return (1 if shift < 0 else -1), ""
        if style.monospaced or style.math:
            return 0, "`" * style.monospaced
        return 0, "**" if style.bold else "*" if style.italic else ""

    plain: list[str] = []
    marked: list[str] = []
    right = row[0].left
    groups = [(key, list(group)) for key, group in groupby(row, look)]
    for index, ((shift, mark), spans) in enumerate(groups):
        text = ""
        for span in spans:
            gap = (span.left - right) / size
            is_apart = gap > _WORD_GAP or (span.after_space and gap > -0.2 and not shift)
            text += " " * is_apart + span.text
            right = max(right, span.right)
        if shift:
            following = groups[index + 1][1] if index + 1 < len(groups) else []
            before = _attached(following, right, size)
            after = "".join(plain)
            script = prose.scripted(
                text.replace(" ", ""), raised=shift > 0, after=after, before=before
            )
            is_isotope = prose.opens_with_element(before)
            is_note_number = shift > 0 and not plain and len(row) > 3 and not is_isotope
            text = "" if is_note_number else " " * (script != "" and text[0] == " ") + script
        starts_word = not (text[:1].isalpha() and plain and plain[-1][-1:].isalpha())
        plain.append(text)
        marked.append(_marked(text, mark) if len(groups) > 1 and starts_word else text)
    return _mended(plain), _mended(marked)


def _attached(spans: list[Span], right: float, size: float) -> str:
    """The text that goes on from `right` without a space."""
    text = ""
    for span in spans:
        if span.after_space or span.left - right > _WORD_GAP * size:
            break
        text, right = text + span.text, span.right
    return text


def _marked(text: str, mark: str) -> str:
    if mark == "`":
        is_link = "://" in text or "`" in text
        return text if is_link else text.replace(text.strip(), f"`{text.strip()}`")
    return prose.emphasised(text, mark) if mark and not text.endswith("-") else text


def _mended(pieces: list[str]) -> str:
    text = _LOOSE_ACCENT.sub(lambda found: found[2] + _ACCENTS[found[1]], "".join(pieces))
    text = re.sub("\u0338 ?([=∈≡<>≤≥⊂])", "\\1\u0338", text)  # TeX draws the stroke of ≠ first
    return unicodedata.normalize("NFC", text).strip()
