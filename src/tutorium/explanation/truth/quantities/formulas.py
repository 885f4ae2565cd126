"""Formulas, in symbols or in words, and what their variables stand for."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations

from tutorium.explanation.text.wordlists import FUNCTION_WORDS, PREPOSITIONS
from tutorium.explanation.text.words import content_stems

from .expressions import Item, Node, parse
from .measures import name_ending, name_starting
from .statements import Statement
from .tokens import Number, tokenise

MAX_VARIABLES = 5
_MAX_SIDES = 5
_MAX_OPERAND_WORDS = 9

_CLAUSE_END = re.compile(
    r"[,;:.!|—]\s|[.!]$| - (?=so|the|this)"
    r"|\b(?:so|because|where|which|that|when|if|while|but|and|then|means)\b"
)
_OPERAND = r"([a-z' ]{3,50}?)"
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (rf"(?:the product of|found by multiplying) {_OPERAND} (?:and|by) ", r"\1 × "),
        (rf"the (?:constant )?ratio of {_OPERAND} to ", r"\1 / "),
        (rf"found by dividing {_OPERAND} by ", r"\1 / "),
        (rf"the sum of {_OPERAND} and ", r"\1 + "),
        (r"the square of ([a-z' ]{3,40}?)(?= times| divided| multiplied|[,;.]|$)", r"\1 ^ 2"),
        (r" ?\([^()+×*/^-]{1,30}\)", ""),
        (r"\bsquared\b", "^ 2"),
        (r"\bcubed\b", "^ 3"),
        (r"\b(?:one[- ])?half(?: of| times)? ", "0.5 × "),
        (r"\btwice ", "2 × "),
        (r"\b(?:times|multiplied by)\b|[*·]", "×"),
        (r"\b(?:divided by|per unit(?: of)?)\b|÷", "/"),
        (r"\bplus\b", "+"),
        (r"\bminus\b| - ", " − "),
    )
]
_MAY_BE_FORMULA = re.compile(
    r"[×*·/÷+^]| - |times|multipl|divid|plus|minus|product|ratio|sum of|square|half|twice|per unit"
)
_EQUALS = re.compile(
    r"=|\b(?:equals|equal to|is (?:equal to|given by|defined as|calculated as)|is|are)\b"
)
_SIGN = re.compile(r"([×/+−^()])")
_NOT_AN_OPERAND = re.compile(r"\b(?:not|never|as|than|more|less|proportional|rate|many|several)\b")
_DEFINES = re.compile(r"\(|:|=|is|are|stands|represents|denotes|means|called|for|the|an?|its")


@dataclass(frozen=True, slots=True)
class Formula:
    """In a formula said in words, each variable's name is its phrase."""

    left: Node
    right: Node
    relation: str
    text: str
    statement: Statement
    in_words: bool = False

    def variables(self) -> frozenset[str]:
        return self.left.variables() | self.right.variables()


def find_formulas(statement: Statement) -> Iterator[Formula]:
    for formula in (*_in_symbols(statement), *_in_words(statement)):
        count = len(formula.variables())
        if 0 < count <= MAX_VARIABLES and (formula.left.arguments or formula.right.arguments):
            yield formula


def _in_symbols(statement: Statement) -> Iterator[Formula]:
    for chain in statement.chains:
        if len(chain.sides) > _MAX_SIDES:
            continue
        for (i, left), (j, right) in combinations(enumerate(chain.sides), 2):
            relations = set(chain.relations[i:j])
            if not (left.node and right.node and left.node.variables()):
                continue
            if len(relations) == 1 and relations <= {*"=≈<>≤≥"}:
                relation = relations.pop().replace("≈", "=")
                text = f"{left.text} {relation} {right.text}"
                yield Formula(left.node, right.node, relation, text, statement)


def _in_words(statement: Statement) -> Iterator[Formula]:
    text = statement.text.lower()
    if not _MAY_BE_FORMULA.search(text):
        return
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    for clause in _CLAUSE_END.split(text):
        sides = _EQUALS.split(clause)[:2]
        if len(sides) == 2 and _SIGN.search(sides[1]):
            left, right = map(_parse_words, sides)
            if not (left and right and left.is_variable and right.variables()):
                continue
            if all(len(name) > 3 for name in left.variables() | right.variables()):
                said = " = ".join(" ".join(side.split()) for side in sides)
                yield Formula(left, right, "=", said, statement, in_words=True)


def _parse_words(text: str) -> Node | None:
    items = []
    for part in filter(None, map(str.strip, _SIGN.split(text))):
        tokens = tokenise(part)
        if _SIGN.fullmatch(part):
            items.append(Item("operator", {"×": "*", "−": "-"}.get(part, part)))
        elif len(tokens) == 1 and tokens[0].number:
            items.append(Item("number", part, number=Number(tokens[0].number.base)))
        elif any(token.number for token in tokens) or _NOT_AN_OPERAND.search(part):
            return None
        elif len(tokens) <= _MAX_OPERAND_WORDS and re.fullmatch(r"[a-z' -]+", part):
            items.append(Item("variable", part))
        else:
            return None
    return parse(items)


def measure_in(phrase: str) -> str | None:
    """The physical quantity that a phrase names: "the net force acting on it"."""
    words = re.sub(r"^(?:the )?(?:change in|amount of) ", "", phrase).split()
    if (found := name_starting(words[words[:1] == ["the"] :])) and found[1] > 2:
        return found[0]
    head = words[: next((i for i, w in enumerate(words) if i and w in PREPOSITIONS), len(words))]
    trailing = len(head) > 1 and head[-1].endswith(("ed", "ing", "taken", "done", "due"))
    return name_ending(head) or (name_ending(head[:-1]) if trailing else None)


def glossary(statements: list[Statement], symbols: frozenset[str]) -> Mapping[str, str]:
    """What each symbol is said to stand for: "the mass m", "m is the mass", "m (mass)"."""
    phrases: dict[str, str] = {}
    for statement in statements:
        words = [token.text for token in statement.tokens]
        for index, word in enumerate(words):
            symbol = word.replace("_", "")
            following = words[index + 1 : index + 2]
            if symbol not in symbols or following in (["/"], ["^"]):
                continue
            if symbol in {"a", "A", "I"} and following not in ([","], [")"], ["."], ["is"], ["("]):
                continue
            after = words[index + 1 : index + 9]
            links = next((i for i, w in enumerate(after) if not _DEFINES.fullmatch(w)), 0)
            defined = links and after[0] not in {"the", "a", "an", "its", "for"}
            before = words[max(index - 5, 0) : index]
            before = before[:-1] if before[-1:] in ([","], ["("]) else before
            phrase = (
                _leading_phrase(after[links:]) if defined else _leading_phrase(before[::-1])[::-1]
            )
            text = " ".join(phrase).lower()
            is_better = measure_in(text) and not measure_in(phrases.get(symbol, ""))
            if phrase and (symbol not in phrases or is_better):
                phrases[symbol] = text
    return phrases


def _leading_phrase(words: list[str]) -> list[str]:
    length = 0
    for word in words:
        if not (word.isalpha() and len(word) > 2) or word.lower() in FUNCTION_WORDS:
            break
        length += 1
    return words[:length]


def stems_of(phrase: str) -> frozenset[str]:
    return content_stems(re.findall(r"[a-z]+", phrase))
