"""Joining lines that typesetting broke, and the words that it broke with them."""

import re
from collections.abc import Iterable, Sequence

from tutorium.course.prose import plain_words
from tutorium.explanation.text.lexicon import is_known, lemmas
from tutorium.explanation.text.wordlists import words

_END_CHARACTERS = 60
_LAST_LETTERS = re.compile(r"([^\W\d_]+)-$")
_FIRST_LETTERS = re.compile(r"[^\W\d_]+")
_EMPHASISED_REST = re.compile(r"(\*{1,2})([^*]+)\1")
# Words in their own right that are far more often a part of one.
_AFFIXES = words(
    """over under inter intra micro macro mega meta multi mono poly photo auto hydro electro super
    hyper ultra para counter able ably less ness ship wise like hood some ward ties ions ting ling
    ring sing ping king cent ally tally"""
)


class Unwrapper:
    """The document's own spelling says which line-end hyphens to keep, and else the dictionary."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._vocabulary: set[str] = set()
        was_broken = False
        for line in lines:
            found = plain_words(line.lower())
            is_broken = line.endswith("-")
            for word in found[was_broken : len(found) - is_broken]:
                self._vocabulary.add(word)
                if "-" in word:
                    self._vocabulary.update(word.split("-"))
            was_broken = is_broken

    def join(self, lines: Sequence[str]) -> str:
        pieces = list(lines[:1])
        for typeset in lines[1:]:
            line, end = typeset, pieces[-1][-_END_CHARACTERS:]
            if re.search(r"\w-$", end) and (rest := _EMPHASISED_REST.match(line)):
                line = rest[2] + line[rest.end() :]  # half a word is no key term
            if re.search(r"\w-$", end):
                if re.match(r"(?:and|or) ", line) and not self._is_one_word(end, line, sure=True):
                    pieces.append(" ")  # "short- and long-range"
                elif self._is_one_word(end, line):
                    pieces[-1] = pieces[-1][:-1]
            elif not re.search(r"\w[–—]$|https?:(?:\S*[/_])?$|://\w+\.$", end):
                pieces.append(" ")
            pieces.append(line)
        return "".join(pieces)

    def _is_one_word(self, end: str, line: str, *, sure: bool = False) -> bool:
        before, after = _LAST_LETTERS.search(end), _FIRST_LETTERS.match(line)
        if before is None or after is None:
            return False
        first, second = before[1].lower(), after[0].lower()
        if first + second in self._vocabulary:
            return True
        if sure or after[0][0].isupper() != before[1][-1].isupper():
            return False
        if f"{first}-{second}" in self._vocabulary:
            return False
        return is_known(first + second) or not (self._is_word(first) and self._is_word(second))

    def _is_word(self, half: str) -> bool:
        if half in _AFFIXES:
            return False
        return len(half) > 2 and (
            half in self._vocabulary or (len(half) > 3 and bool(lemmas(half)))
        )
