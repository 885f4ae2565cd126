"""Undoing what looks the same to a reader but not to a model."""

import html
import re
import unicodedata

from tutorium.explanation.text.traced import Traced

_CARRIAGE_RETURN = re.compile(r"\r\n?")
_COLOUR = re.compile(r"\x1b\[[\d;]{0,40}[A-Za-z]")
# An escaped "<" stays escaped until tags have been read.
_ENTITY = re.compile(r"&(?!lt;)#?\w{2,8};")
_ODD_CHARACTER = re.compile(r"[^\n\t -~]")
_DECOMPOSED = re.compile(r".[\u0300-\u036f]{1,4}")
_LETTERS = re.compile(r"[^\W\d_]++")
_LOOKALIKES = str.maketrans(
    "аеорсухіјѕԁһԛԝАВЕКМНОРСТХІЈЅοΑΒΕΖΗΙΚΜΝΟΡΤΥΧıɡ", "aeopcyxijsdhqwABEKMHOPCTXIJSoABEZHIKMNOPTYXig"
)


def plain_characters(text: Traced) -> Traced:
    text = text.replace(_CARRIAGE_RETURN, "\n").replace(_COLOUR)
    text = text.replace(_ENTITY, lambda entity: html.unescape(entity[0]))
    text = text.replace(_DECOMPOSED, lambda letter: unicodedata.normalize("NFC", letter[0]))
    return text.replace(_ODD_CHARACTER, _plain_character).replace(_LETTERS, _latin_word)


def _plain_character(match: re.Match[str]) -> str:
    character = match[0]
    category = unicodedata.category(character)
    if character.isspace():
        return " "
    if category[0] == "C" or category == "Mn" or character >= "\U0001f000":
        return ""
    if character == "\ufffd":  # what half a surrogate pair, dropped above, becomes on the wire
        return ""
    if unicodedata.decomposition(character).startswith(("<font>", "<wide>", "<compat>")):
        return unicodedata.normalize("NFKC", character)
    return {"’": "'", "‘": "'", "“": '"', "”": '"'}.get(character, character)


def _latin_word(match: re.Match[str]) -> str:
    folded = match[0].translate(_LOOKALIKES)
    return folded if folded.isascii() else match[0]
