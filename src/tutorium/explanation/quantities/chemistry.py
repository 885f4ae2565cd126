"""Chemical equations must balance, and a formula must hold the atoms that it is said to."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from .errors import QuantityError, differs
from .statements import Statement, around
from .words import CARDINALS, content_stems, word_set

_ELEMENTS = word_set(
    "H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se "
    "Br Kr Rb Sr Zr Mo Pd Ag Cd Sn Sb Te I Xe Cs Ba W Pt Au Hg Pb Bi Ra U"
)
_NAMES = {
    "hydrogen": "H", "carbon": "C", "nitrogen": "N", "oxygen": "O", "sulfur": "S", "sulphur": "S",
    "sodium": "Na", "chlorine": "Cl", "calcium": "Ca", "iron": "Fe", "mercury": "Hg",
    "phosphorus": "P", "potassium": "K", "magnesium": "Mg", "aluminium": "Al", "aluminum": "Al",
    "copper": "Cu", "zinc": "Zn", "fluorine": "F", "silicon": "Si",
}  # fmt: skip
_ATOMS = r"[A-Z][a-z]?\d{0,3}"
_FORMULA = rf"(?:{_ATOMS}|\((?:{_ATOMS}){{1,6}}\)\d{{1,2}}){{1,12}}"
_TERM = rf"(\d{{1,3}}(?:[./]\d)? ?)?({_FORMULA})(?:\^\(?\d?[+-]\)?)?(?: ?\((?:s|l|g|aq)\))?"
_SIDE = rf"{_TERM}(?: ?\+ ?{_TERM}){{0,6}}"
_EQUATION = re.compile(
    rf"(?<![\w+/).^])(?<!\+ )(?P<left>{_SIDE}) ?(?:→|⟶|->|-->|⇌|=) ?(?P<right>{_SIDE})"
    r"(?![\w^+(-]| ?\+ ?(?!energy|heat|light))"
)
_COMPOUND = re.compile(rf"(?<![\w(])(?<!\d ){_FORMULA}(?![\w^])|(?<=\(){_FORMULA}(?=\)(?!\d))")
_COUNT = re.compile(
    rf"\b(\d{{1,2}}|{'|'.join(CARDINALS)}) (?:atoms? )?(?:of )?({'|'.join(_NAMES)})s?\b"
    r"(?! (?:molecules?|bonds?|ions?|gas|dioxide|monoxide))"
)
_NOT_ONE_MOLECULE = re.compile(
    r"→|->|⇌|\b(?:react|each side|left|right|moles?|total|molecules of|bond|lose|replac|add|every)",
    re.IGNORECASE,
)
_NAME_BEFORE = re.compile(
    r"((?:[a-z]+ )?[a-z]+)(?:,|:| \(| is| is written(?: as)?| has the formula) ?$"
)
_NAME_AFTER = re.compile(
    r"(?: \(| (?:will )?(?:is|represents?|stands? for|means) )((?:[a-z]+ )?[a-z]+)[,.;:)]"
)
_BALANCING = re.compile(r"balanc", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Reaction:
    text: str
    species: frozenset[str]
    surplus: dict[str, float]  # Atoms on the left less those on the right, where they differ.
    has_coefficients: bool


def _plain(statement: Statement) -> str:
    return statement.text.replace("_", "")


def _atoms(formula: str) -> Counter[str]:
    """Empty unless every symbol is an element's."""
    atoms: Counter[str] = Counter()
    for group, times, single in re.findall(rf"\(([^()]+)\)(\d+)|({_ATOMS})", formula):
        for symbol, count in re.findall(r"([A-Z][a-z]?)(\d*)", group or single):
            atoms[symbol] += int(count or 1) * int(times or 1)
    return atoms if atoms.keys() <= _ELEMENTS else Counter()


def find_reactions(statement: Statement) -> Iterator[Reaction]:
    text = _plain(statement)
    if not re.search("→|⟶|->|⇌|=", text):
        return
    for match in _EQUATION.finditer(text):
        left, right = (re.findall(_TERM, match[side]) for side in ("left", "right"))
        surplus: dict[str, float] = {}
        for sign, terms in ((1, left), (-1, right)):
            for coefficient, formula in terms:
                top, _, bottom = (coefficient.strip() or "1").partition("/")
                times = sign * float(top) / (int(bottom or 1) or 1)
                for symbol, count in _atoms(formula).items():
                    surplus[symbol] = surplus.get(symbol, 0) + times * count
        species = frozenset(formula for _, formula in left + right)
        elements = [{e for _, formula in side for e in _atoms(formula)} for side in (left, right)]
        if len(left + right) > 2 and elements[0] == elements[1] and all(map(_atoms, species)):
            uneven = {symbol: n for symbol, n in surplus.items() if abs(n) > 1e-6}
            yield Reaction(match[0], species, uneven, any(c for c, _ in left + right))


def check_reactions(statements: list[Statement], stated: list[Reaction]) -> Iterator[QuantityError]:
    """An unbalanced equation is fine as a step towards the balanced one, or as the source's."""
    reactions = [(s, reaction) for s in statements for reaction in find_reactions(s)]
    balanced_at = {r.species: s.index for s, r in reactions if not r.surplus}
    balanced_in_source = {r.species for r in stated if not r.surplus}
    unbalanced_in_source = {(r.species, *sorted(r.surplus.items())) for r in stated}
    for statement, reaction in reactions:
        if not reaction.surplus:
            continue
        if (reaction.species, *sorted(reaction.surplus.items())) in unbalanced_in_source:
            continue
        working = any(_BALANCING.search(s.text) for s in around(statements, statement.index, 8, 8))
        if working and balanced_at.get(reaction.species, -1) >= statement.index:
            continue
        if reaction.has_coefficients or reaction.species in balanced_in_source:
            message = f'"{reaction.text}" does not balance in {" and ".join(reaction.surplus)}.'
            yield QuantityError(statement.sentence, "formula", 0.85, message)


def check_composition(statement: Statement) -> Iterator[QuantityError]:
    text = _plain(statement)
    counts = _COUNT.findall(text.lower())
    if not counts or _NOT_ONE_MOLECULE.search(text):
        return
    compounds = {f: atoms for f in _COMPOUND.findall(text) if len(atoms := _atoms(f)) > 1}
    if len(compounds) != 1 or len({name for _, name in counts}) < len(counts):
        return
    [(formula, atoms)] = compounds.items()
    if re.search(r"\b(?:\d+|two|three|four) (?:\w+ )?molecules", text.lower()):
        return
    if all(_NAMES[name] in atoms for _, name in counts):
        for count, name in counts:
            right = atoms[_NAMES[name]]
            if right != (CARDINALS[count] if count in CARDINALS else int(count)):
                message = f"{formula} has {right} of {name}, not {count}."
                yield QuantityError(statement.sentence, "formula", 0.85, message)


def _named(statement: Statement) -> Iterator[tuple[str, frozenset[str]]]:
    """Each compound's formula, with the one or two words that are given as its name."""
    text = _plain(statement)
    for match in _COMPOUND.finditer(text):
        if len(_atoms(match[0])) > 1 and not (match[0].isalpha() and match[0].isupper()):
            before = _NAME_BEFORE.search(text[max(match.start() - 60, 0) : match.start()].lower())
            after = _NAME_AFTER.match(text[match.end() : match.end() + 60].lower())
            name = after or before
            yield match[0], content_stems(name[1].split()) if name else frozenset()


def named_compounds(statements: list[Statement]) -> dict[str, frozenset[str]]:
    compounds: dict[str, frozenset[str]] = {}
    for statement in statements:
        for formula, name in _named(statement):
            compounds[formula] = compounds.get(formula) or name
    return compounds


def check_compounds(
    statements: list[Statement], stated: dict[str, frozenset[str]]
) -> Iterator[QuantityError]:
    """A compound that the source names, with the same elements in other numbers."""
    formulas = {name: formula for formula, name in stated.items() if name}
    for statement in statements:
        for formula, name in _named(statement):
            right = formulas.get(name)
            if right is None or "empirical" in statement.text:
                continue
            if _atoms(right).keys() == _atoms(formula).keys() and _atoms(right) != _atoms(formula):
                message = differs(formula, right)
                yield QuantityError(statement.sentence, "formula", 0.8, message)
