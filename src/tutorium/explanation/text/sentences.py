"""Splitting plain English text into sentences, in linear time."""

import re
from itertools import pairwise

__all__ = ["clauses_of", "sentence_spans", "split_sentences"]

_STOP = re.compile(r"""(?<![.!?…])([.!?…]++)["'”’)\]`]*+(?=\s|[A-Z][a-z]+\s)""")
_LINE_BREAK = re.compile(r"\n\s*+")
_NEXT_WORD = re.compile(r"""\s*+["'“‘(\[`]*+(\w*+)""")
_LIST_MARKER = re.compile(r"(?:[-*+•]|\d{1,3}[.)]|#{1,6})\s")

# A name or a number follows these, so their full stop ends nothing.
_LEADING_ABBREVIATION = re.compile(
    r"\b(?:Mrs?|Ms|Dr|Prof|St|Mt|Gen|Gov|Sen|Rep|Rev|Capt|Lt|Col|Sgt|[Ee]\.g|[Ii]\.e|[Cc]f|viz|vs?"
    r"|approx)$"
)
_NUMBERING_ABBREVIATION = re.compile(
    r"\b(?:nos?|figs?|eqs?|ch|sec|vol|pp?|ca?|art|jan|feb|aug|sept?|oct|nov|dec)$", re.IGNORECASE
)
_UNIT_ABBREVIATION = re.compile(r"(?:\d ?[a-z]{1,3}|\b(?:sq|cu|cc|lbs?|ft|oz|deg|cm|mm|gm))$")
# These end a sentence only if a typical first word follows: "10 N. The" but not "J. Dalton".
_TRAILING_ABBREVIATION = re.compile(r"(?:(?<![\w°/'’])[A-Z]|\b(?:[a-z]\.[a-z]|etc|al|Inc|Co|Jr))$")
_INITIAL_AFTER_QUANTITY = re.compile(r"(?:[\d=+×*/→]|\b(?:is|and|to|of|in|or|than)) [A-Z]$")
_FIRST_WORD = re.compile(
    r"A|An|The|Th(?:is|at|ese|ose|ey|ere|en|us|erefore|ink)|Its?|If|In|On|At|As|To|By|For|So|But|And"
    r"|We|You|He|She|Wh(?:en|at|y|ere|ile|ich)|How(?:ever)?|Now|Here|Each|Every|Because|Since|With"
    r"|Once|One|Both|After|Suppose|Imagine|Not(?:e|ice)|Let|Next|Finally|Hence"
)
_CLAUSE_BREAK = re.compile(
    r"[;:] | [—–-] |—|, (?=(?:and|but|so|yet|then|while|whereas|which|since|although|with) )"
    r"|,? (?=because )"
)
_SHORTEST_CLAUSE = 5
_CONTEXT = 12
# Text is wrapped by editors at a greater width than this, so a shorter line was ended on purpose.
_SHORTEST_WRAPPED_LINE = 55


def split_sentences(text: str) -> list[str]:
    """The sentences of `text`, each on one line."""
    return [" ".join(text[start:end].split()) for start, end in sentence_spans(text)]


def clauses_of(sentence: str) -> list[str]:
    """The parts of a compound sentence that are long enough to say something on their own."""
    parts = _CLAUSE_BREAK.split(sentence)
    return [part for part in parts if len(part.split()) >= _SHORTEST_CLAUSE and part != sentence]


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence. Together they hold all but the space between them."""
    cuts = {0, len(text)}
    cuts.update(stop.end() for stop in _STOP.finditer(text) if _ends_sentence(text, stop))
    line_start = 0
    for gap in _LINE_BREAK.finditer(text):
        if _ends_line(text[line_start : gap.start()].rstrip(), gap):
            cuts.add(gap.start())
        line_start = gap.end()
    spans = []
    for start, end in pairwise(sorted(cuts)):
        piece = text[start:end]
        if length := len(piece.strip()):
            first = end - len(piece.lstrip())
            spans.append((first, first + length))
    return spans


def _ends_sentence(text: str, stop: re.Match[str]) -> bool:
    before = text[max(0, stop.start() - _CONTEXT) : stop.start()]
    following = _NEXT_WORD.match(text, stop.end())
    word = following[1] if following else ""
    if not text[stop.end()].isspace():
        return before[-3:].isalpha() and before[-3:].islower() and bool(_FIRST_WORD.fullmatch(word))
    if stop[1] != ".":
        is_factorial = stop[1] == "!" and re.search(r"(?:\d|\)|\b[a-z])$", before)
        if is_factorial:
            return bool(_FIRST_WORD.fullmatch(word))
        return stop[1].endswith("!.") or word[:1].isupper() or (stop[0] in "?!" and bool(word))
    if _LEADING_ABBREVIATION.search(before):
        return False
    if word[:1].isdigit() and _NUMBERING_ABBREVIATION.search(before):
        return False
    if word[:1].islower() and _UNIT_ABBREVIATION.search(before):
        return False
    if re.search(r"(?:^|\n) *\d{1,3}$", before):
        return False
    if _TRAILING_ABBREVIATION.search(before):
        after_quantity = _INITIAL_AFTER_QUANTITY.search(before) and word[:1].isupper()
        return bool(after_quantity or _FIRST_WORD.fullmatch(word))
    return True


def _ends_line(line: str, gap: re.Match[str]) -> bool:
    text = gap.string
    if gap[0].count("\n") > 1 or _LIST_MARKER.match(text, gap.end()):
        return True
    if line.endswith((",", "-", "=", "+")):
        return False
    starts_afresh = not text[gap.end() : gap.end() + 1].islower()
    return line.endswith(":") or (starts_afresh and len(line) < _SHORTEST_WRAPPED_LINE)
