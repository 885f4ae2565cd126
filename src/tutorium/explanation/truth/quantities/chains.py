"""Finds the mathematics in a sentence: chains of expressions joined by relations."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tutorium.explanation.text.wordlists import FUNCTION_WORDS
from tutorium.explanation.text.wordlists import words as word_set

from . import constants
from .expressions import FUNCTIONS, Item, Node, evaluate, parse
from .number_words import ROUGHLY
from .tokens import Number, Token, token_at

SIGNS = {"×": "*", "·": "*", "÷": "/"} | {sign: sign for sign in "+-*/^"}
_RELATIONS = word_set("= ≈ < > ≤ ≥")
OPERATOR_WORDS = {
    ("plus",): "+", ("added", "to"): "+", ("minus",): "-", ("take", "away"): "-", ("times",): "*",
    ("multiplied", "by"): "*", ("divided", "by"): "/", ("over",): "/", ("choose",): "choose",
    ("to", "the", "power", "of"): "^", ("to", "the", "power"): "^", ("out", "of"): "/",
}  # fmt: skip
# "is" links a calculation to its result, but also much else, so such a link is marked as said.
_RELATION_WORDS = word_set(
    "is are was equals equal gives give makes make leaves yields comes totals becomes"
)
_RELATION_FILLERS = word_set("to out us you just exactly only still equal simply be")
_SYMBOL = re.compile(r"[Δ∂]?[^\W\d_][\u0300-\u036f]?(?:_.+|\d{1,2})?'*")
_LETTER = re.compile(r"Δ?[^\W\d_][\u0300-\u036f]?(?:_.+|\d{1,2})?")
_FUNCTION_LETTERS = word_set("f g h P C")
# Signs that this reader does not know, and that change the meaning of what they touch.
_OPAQUE = word_set("… ... ± ∓ ∑ ∏ ∫ | ⌊ ⌋ ⌈ ⌉ % // ∘ ⊕ & ' ∞ _ \\ ∪ ∩")
_MULTIPLES = {"twice": 2, "double": 2, "triple": 3}
_ROOTS = {"square root of": "sqrt", "cube root of": "cbrt"}


@dataclass(frozen=True, slots=True)
class Side:
    node: Node | None  # None where the text is no whole expression.
    text: str


@dataclass(frozen=True, slots=True)
class Chain:
    """``relations[i]`` joins ``sides[i]`` to ``sides[i + 1]``; "is" and "is about" were said."""

    sides: tuple[Side, ...]
    relations: tuple[str, ...]
    start: int
    end: int

    def equal_runs(self) -> Iterator[list[Side]]:
        """The groups of sides that are claimed to be equal."""
        run = [self.sides[0]]
        for relation, side in zip(self.relations, self.sides[1:], strict=True):
            if relation not in {"=", "≈", "is", "is about"}:
                yield run
                run = []
            run.append(side)
        yield run


def find_chains(text: str, tokens: list[Token]) -> list[Chain]:
    """The chains of a sentence. An expression in symbols that stands alone is a chain of one."""
    if not any(token.text in _RELATIONS or token.text in SIGNS or token.number for token in tokens):
        return []
    items = _cut_prose_brackets(list(_items(tokens)))
    chains: list[Chain] = []
    run: list[Item] = []
    for index, item in enumerate([*items, Item("gap", "")]):
        if item.kind == "gap" or (run and _starts_afresh(run[-1], items, index)):
            if len(run) > 1 and any(member.kind in {"relation", "variable"} for member in run):
                before = items[index - len(run) - 1] if index > len(run) else None
                chains.append(_chain(text, run, before, item))
            run = []
        if item.kind != "gap":
            run.append(item)
    return chains


def _chain(text: str, run: list[Item], before: Item | None, after: Item) -> Chain:
    groups: list[list[Item]] = [[]]
    for item in run:
        if item.kind == "relation":
            groups.append([])
        else:
            groups[-1].append(item)
    last = groups[-1]
    if len(last) == 2 and last[-1].text == "!" and after.text == "":
        factorial_meant = any(item.text in "*!" for group in groups[:-1] for item in group)
        small = last[0].number is not None and last[0].number.value <= 20
        if not (factorial_meant and small):
            last.pop()  # An exclamation.
    sides = [Side(parse(g), text[g[0].start : g[-1].end] if g else "") for g in groups]
    first = groups[0]
    if before and first and _continues(before, first[0]):
        sides[0] = Side(None, sides[0].text)
    if after.text in _OPAQUE - {"…", "...", "|", "'"} or (
        after.text == "|" and _touch(run[-1], after)
    ):
        sides[-1] = Side(None, sides[-1].text)
    relations = tuple(item.text for item in run if item.kind == "relation")
    return Chain(tuple(sides), relations, run[0].start, run[-1].end)


def _touch(first: Item, second: Item) -> bool:
    return first.end == second.start


def _continues(before: Item, first: Item) -> bool:
    """Whether an expression began in the prose before its first item, as in "cost - 3 + 1"."""
    if first.text == "-":
        spaced = before.end < first.start and before.text.lower() in FUNCTION_WORDS
        return not spaced and before.text not in {":", ",", ";", "(", "|"}
    if before.text in {"|", "'"}:
        return _touch(before, first)
    return before.text in _OPAQUE or (_touch(before, first) and before.text[-1:].isalnum())


def _starts_afresh(previous: Item, items: list[Item], index: int) -> bool:
    """Two operands with a space between them belong to different phrases: "a 3 × 4 grid"."""
    item = items[index]
    ends_operand = previous.kind in {"number", "variable"} or previous.text in {")", "!"}
    if not ends_operand or _touch(previous, item):
        return False
    if item.text == "(" and previous.kind == "number":
        for ahead in range(index, min(index + constants.BRACKET_REACH, len(items) - 1)):
            if items[ahead].text == ")":
                return items[ahead + 1].kind == "gap"
        return True
    labelled = previous.number is not None and bool(previous.number.label)
    if labelled and item.kind not in {"operator", "relation"}:
        return True
    return item.kind == "number" and previous.text != ")"


def _cut_prose_brackets(items: list[Item]) -> list[Item]:
    """Brackets around words or around a whole equation, and commas outside calls, are prose."""
    opened: list[tuple[int, list[int]]] = []
    keep: set[int] = set()
    for index, item in enumerate(items):
        if item.kind in {"gap", "relation"}:
            opened.clear()
        elif item.text == "(":
            opened.append((index, []))
        elif item.text == "," and opened:
            opened[-1][1].append(index)
        elif item.text == ")" and opened:
            start, commas = opened.pop()
            is_short = index - start < constants.BRACKET_REACH
            if not (start and is_short and _glosses(items[start - 1 : index + 1])):
                keep.update((start, index, *commas))
    return [
        item._replace(kind="gap") if item.text in {"(", ")", ","} and index not in keep else item
        for index, item in enumerate(items)
    ]


def _glosses(items: list[Item]) -> bool:
    """Whether a bracket may only spell the number before it again: "pi (π)", "50% (1/2)"."""
    if items[0].number is None or _touch(*items[:2]):
        return False
    first, second = (node and evaluate(node) for node in (parse(items[:1]), parse(items[1:])))
    return bool(first and second and math.isclose(first, second, rel_tol=constants.SAME_VALUE))


def _items(tokens: list[Token]) -> Iterator[Item]:
    index = 0
    previous = Item("gap", "")
    while index < len(tokens):
        items, index = _read(tokens, index, previous)
        yield from items
        previous = items[-1]


def _read(tokens: list[Token], index: int, previous: Item) -> tuple[list[Item], int]:
    token, following = tokens[index], token_at(tokens, index + 1)
    after_operand = previous.kind in {"number", "variable"} or previous.text in {")", "!"}
    gap = Item("gap", token.text, token.start, token.end)

    def one(item: Item, length: int = 1) -> tuple[list[Item], int]:
        return [
            item._replace(start=token.start, end=tokens[index + length - 1].end)
        ], index + length

    if token.number and token.number.form != "ordinal":
        label, end = _label(tokens, index + 1)
        number = replace(token.number, label=label)
        return one(Item("number", token.text, number=number), end - index)
    if token.text in _RELATIONS:
        roughly = following.lower in ROUGHLY and token.text in "=≈"
        return one(Item("relation", "≈" if roughly else token.text), 1 + roughly)
    if after_operand and (said := _said_relation(tokens, index)):
        return one(Item("relation", said[0]), said[1] - index)
    if token.text in SIGNS:
        hyphen = token.text == "-" and following.kind == "word" and len(following.text) > 3
        return one(
            gap if hyphen and token.end == following.start else Item("operator", SIGNS[token.text])
        )
    if token.text in {"(", ")", ","} or (token.text == "!" and previous.end == token.start):
        return one(Item("operator", token.text) if token.text != "!" or after_operand else gap)
    if token.text == "√":
        return one(Item("function", "sqrt"))
    if token.text in {"π", "pi"}:
        return one(Item("number", "π", number=Number(math.pi, 0.0, form="fraction")))
    if token.kind != "word":
        return one(gap)
    if after_operand and (said_items := _said_operator(tokens, index, previous)):
        end = tokens[said_items[1] - 1].end
        return [i._replace(start=token.start, end=end) for i in said_items[0]], said_items[1]
    if token.lower in _MULTIPLES and following.number:
        times = gap._replace(kind="number", number=Number(_MULTIPLES[token.lower], form="words"))
        return [times, gap._replace(kind="operator", text="*")], index + 1
    if root := _ROOTS.get(" ".join(word.lower for word in tokens[index : index + 3])):
        return one(Item("function", root), 3)
    if (name := token.text.replace("_", "")) in FUNCTIONS:
        return one(Item("function", name))
    return _symbols(tokens, index, previous) or [gap], index + 1


def _label(tokens: list[Token], index: int) -> tuple[str, int]:
    """The words that name a number inside a calculation: "29 protons + ...", "5 (rows) × ..."."""
    bracketed = token_at(tokens, index).text == "("
    start = end = index + bracketed
    while end - start < constants.MOST_LABEL_WORDS + bracketed:
        word = token_at(tokens, end)
        inner = word.lower in {"of", "per", "each"} or (bracketed and word.lower in FUNCTION_WORDS)
        plain = word.text.isalpha() and len(word.text) > 2 and word.lower not in FUNCTION_WORDS
        if word.text == "/" and end > start and len(token_at(tokens, end + 1).text) > 2:
            inner = token_at(tokens, end + 1).kind == "word"
        if not (plain or inner) or _is_mathematical(tokens, end):
            break
        end += 1
    if end == start or (bracketed and token_at(tokens, end).text != ")"):
        return "", index
    following = token_at(tokens, end + bracketed)
    goes_on = following.text in SIGNS or following.text in _RELATIONS
    if following.text == "-" and following.start == tokens[end - 1].end:
        goes_on = False
    in_words = _is_mathematical(tokens, end + bracketed) and tokens[end - 1].lower != "of"
    if goes_on or in_words:
        return " ".join(token.lower for token in tokens[start:end]), end + bracketed
    return "", index


def _is_mathematical(tokens: list[Token], index: int) -> bool:
    word = token_at(tokens, index).lower
    return (
        word in _RELATION_WORDS
        or word in FUNCTIONS
        or word in {"plus", "minus", "times", "divided", "multiplied", "squared", "cubed"}
        or word in {"factorial", "choose", "mod", "modulo", "take"}
    )


def _starts_operand(tokens: list[Token], index: int) -> bool:
    token = token_at(tokens, index + (token_at(tokens, index).text in {"-", "("}))
    return token.number is not None


def _said_relation(tokens: list[Token], index: int) -> tuple[str, int] | None:
    index += tokens[index].text == "," and token_at(tokens, index + 1).lower in {"which", "or"}
    word = tokens[index].lower
    if word in {"which", "would", "will"}:
        index += 1
        word = token_at(tokens, index).lower
    elif word == "or" and token_at(tokens, index - 1).text != ",":
        return None
    if word not in _RELATION_WORDS and word not in {"be", "or"}:
        return None
    roughly = False
    for end in range(index + 1, index + 5):
        filler = token_at(tokens, end).lower
        if _starts_operand(tokens, end):
            return "or" if word == "or" else "is about" if roughly else "is", end
        if filler not in _RELATION_FILLERS and filler not in ROUGHLY:
            break
        roughly = roughly or filler in ROUGHLY
    return None


def _said_operator(
    tokens: list[Token], index: int, previous: Item
) -> tuple[list[Item], int] | None:
    word = tokens[index].lower
    if word in {"squared", "cubed"}:
        power = Number(2 if word == "squared" else 3, form="words")
        return [Item("operator", "^"), Item("number", word, number=power)], index + 1
    if word == "factorial":
        return [Item("operator", "!")], index + 1
    if word == "of" and _starts_operand(tokens, index + 1):
        share = previous.number and (previous.number.percent or 0 < previous.number.value < 1)
        if share or token_at(tokens, index - 2).text == "/":
            return [Item("operator", "*")], index + 1
    for phrase, sign in OPERATOR_WORDS.items():
        end = index + len(phrase)
        if word == phrase[0] and tuple(token.lower for token in tokens[index:end]) == phrase:
            symbol = len(token_at(tokens, end).text) == 1 and token_at(tokens, end).text != "a"
            if _starts_operand(tokens, end) or (symbol and token_at(tokens, end).kind == "word"):
                return [Item("operator", sign)], end
    return None


def _symbols(tokens: list[Token], index: int, previous: Item) -> list[Item]:
    """A word as variables, if it stands in a formula: "ma" in "F = ma" is m times a."""
    token, following = tokens[index], token_at(tokens, index + 1)
    text = token.text
    is_called = following.text == "(" and following.start == token.end
    if is_called and text in _FUNCTION_LETTERS:
        return [Item("function", text, token.start, token.end)]
    after_sign = previous.kind in {"relation", "function"} or previous.text in {*"+-*/^"}
    before_sign = following.text in _RELATIONS or following.text in SIGNS
    glued = previous.kind != "gap" and previous.end == token.start and previous.text != ","
    if _SYMBOL.fullmatch(text):
        is_english = text in {"a", "A", "I"} and (following.kind == "word" or following.number)
        in_formula = after_sign or glued or previous.kind == "variable" or previous.text == ")"
        if is_english and not in_formula and following.lower != "is":
            return []
        letters = [text]
    else:
        head = text.partition("_")[0]
        short = len(head) <= 3 or (len(head) == 4 and not re.search("[aeiou]", head))
        english = text in FUNCTION_WORDS and not (glued or text == "at")
        beside = after_sign or before_sign or glued or (previous.text == ")" and text.isupper())
        letters = _LETTER.findall(text) if len(text) < constants.LONGEST_NAME else []
        if not short or english or not beside or "".join(letters) != text:
            return []
    return [
        Item("number", "π", token.start, token.end, Number(math.pi, 0.0, form="fraction"))
        if letter == "π"
        else Item("variable", re.sub(r"[_ ()]", "", letter), token.start, token.end)
        for letter in letters
    ]
