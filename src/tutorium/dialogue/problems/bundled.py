"""The bundled problems: model-written templates, whose names and numbers are drawn.

A template is a paragraph: the problem, and then a line a step. `{a=2-9}` draws a number and
`{a=20-90/5}` one in steps of 5; `{A}` and `{B}` are people. A step's calculation stands in square
brackets, where `s1` is the first step's result.
"""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from random import Random

from tutorium.dialogue.problems.problem import Problem, Step, is_tidy, results_of
from tutorium.dialogue.terms import Result, Term, leaves, parse, parts, replaced, value_of

TEST_EVERY = 4  # of the templates in a file
NAMES = (
    "Amara", "Ben", "Carmen", "Dev", "Elif", "Farid", "Grace", "Hugo", "Imani", "Jonas", "Keiko",
    "Luis", "Mei", "Noor", "Oscar", "Priya", "Rosa", "Sami", "Tariq", "Uma", "Viktor", "Yara",
)  # fmt: skip
_SLOT = re.compile(r"\{(\w)(?:=(\d+)-(\d+)(?:/(\d+))?)?\}")
_STEP = re.compile(r"(.*?)(\$?)\[(.+)\](.*)")
_RESULTS: dict[str, Term] = {f"s{step + 1}": Result(step) for step in range(6)}
_MOST_DRAWS = 20_000


@dataclass(frozen=True)
class Template:
    name: str
    text: str
    lines: tuple[str, ...]
    is_test: bool
    can_vary = True

    def draw(self, random: Random) -> Problem:
        """Every value is whole and differs from the others, so a number names one quantity."""
        ranges = {
            name: range(int(low), int(high) + 1, int(stride or 1))
            for name, low, high, stride in _SLOT.findall(self.text)
            if low
        }
        # Until they are drawn, the numbers are stood in for by negative ones.
        unknowns = {name: -1.0 - at for at, name in enumerate(ranges)}
        written = [match.groups() for match in map(_STEP.fullmatch, self.lines) if match]
        terms = [parse(source, _RESULTS | unknowns) for _, _, source, _ in written]
        known = {x for term in terms for x in leaves(term) if isinstance(x, float) and x > 0}
        for _ in range(_MOST_DRAWS):
            numbers = {name: random.choice(choices) for name, choices in ranges.items()}
            changes: dict[Term, Term] = {unknowns[x]: float(value) for x, value in numbers.items()}
            drawn = [replaced(term, changes) for term in terms]
            if _is_clear(drawn, [*known, *numbers.values()]):
                break
        else:
            raise RuntimeError(f"no numbers fit the template {self.name}")
        words = dict(zip("ABC", random.sample(NAMES, 3), strict=True)) | numbers

        def filled(text: str) -> str:
            return _SLOT.sub(lambda slot: str(words[slot[1]]), text)

        steps = (
            Step(term, filled(before), filled(after), bool(money))
            for term, (before, money, _, after) in zip(drawn, written, strict=True)
        )
        return Problem(self.name, filled(self.text), tuple(steps))

    def vary(self, random: Random) -> Problem:
        return self.draw(random)


def _is_clear(terms: list[Term], numbers: list[float]) -> bool:
    results = results_of([Step(term) for term in terms])
    return (
        all(is_tidy(result, like=1) and result > 1 for result in results)
        and len({*numbers, *results}) == len(numbers) + len(results)
        and all(value_of(part, results) > 0 for term in terms for part in parts(term))
    )


@cache
def templates() -> tuple[Template, ...]:
    found = []
    for file in sorted(files(__package__).joinpath("templates").iterdir(), key=lambda f: f.name):
        for number, paragraph in enumerate(file.read_text("utf-8").strip().split("\n\n"), 1):
            text, *lines = paragraph.splitlines()
            name = f"{file.name.removesuffix('.txt')}-{number}"
            found.append(Template(name, text, tuple(lines), number % TEST_EVERY == 0))
    return tuple(found)
