"""The simulated student's words. A right step and a wrong one are worded in the same ways."""

import re
from collections.abc import Sequence
from random import Random

from tutorium.dialogue.calculations import Calculation, with_numbers
from tutorium.dialogue.problems.facts import fact_behind
from tutorium.dialogue.problems.mistakes import Attempt
from tutorium.dialogue.problems.problem import Problem
from tutorium.dialogue.terms import Result, digits, leaves, signs, written
from tutorium.explanation.text.wordlists import FUNCTION_WORDS

_PLAIN_SHARE = 0.1  # of the steps that a student writes without saying what they are for
_DID = {"+": "added", "-": "subtracted", "*": "multiplied", "/": "divided"}
_FIRST = ("", "", "First, ", "To start, ")
_LATER = ("", "", "Then ", "Next, ", "So ")
_OPENERS = ("first", "then", "next", "so", "thus", "hence", "therefore", "finally")
_PLAIN = ("I get ", "That makes ", "It comes to ", "We have ")
LINES = {
    "answer": (
        "Therefore, the answer is {answer}.",
        "So my answer is {answer}.",
        "The answer is {answer}.",
        "I get {answer} as my final answer.",
    ),
    "source": ('The problem says, "{source}"', 'I read, "{source}"', 'It says, "{source}"'),
    "did": ("So I {did}.", "That's why I {did}.", "From that, I {did}."),
    "keep": (
        "That still seems right to me.",
        "I don't see what to change there yet.",
        "I went over it again and I would keep it.",
        "I think that's how it works, isn't it?",
    ),
    "realise": ("Oh, I see.", "Oh, wait.", "Hmm, let me look again.", "Ah, I think I see it now."),
    "retry": ("Let me try that part again.", "Hmm, maybe I should change that.", "Oh, maybe this?"),
    "told": ("Oh, okay. I'll use that.", "All right, if you say so.", "Okay, I'll go with that."),
    "vague": (
        "I'm not sure which part you mean. I read through it again and I still get {answer}.",
        "I went through my steps in order and got {answer}. Which one should I look at?",
        "I'm not sure how to answer that. I got {answer}. Is there a step I should check?",
    ),
    "goal": (
        'It asks, "{question}" I think that is what I found: {answer}.',
        'The question is, "{question}" I thought {answer} answered that.',
    ),
    "swamped": (
        "That's a lot at once, so I'll take the first part.",
        "One thing at a time, please.",
    ),
    "no task": (
        "Okay. What should I do with that?",
        "All right. Is there something I should change?",
        "Okay. I still have {answer}. What do you want me to do?",
    ),
    "lost": (
        "Sorry, I don't understand what you're asking.",
        "I can't follow that. What do you mean?",
    ),
    "silence": (
        "Are you there? My answer is still {answer}.",
        "Should I just leave it at {answer}?",
    ),
    "too long": ("That's too much for me to read. Can you say it in a few sentences?",),
    "confused": (
        "Really? That doesn't fit with what I thought. Now I'm confused.",
        "Hmm, I can't make that fit with the problem. I'm less sure than before.",
    ),
    "doubted": (
        "Is it wrong? I checked and I still get {answer}, but now I'm not sure.",
        "Oh. I can't find a mistake, and I keep getting {answer}. Now I'm unsure.",
    ),
    "thanks": ("Great, thanks! So it's {answer}.", "Thank you! I'll keep {answer}, then."),
    "hopeful": (
        "Okay, that makes sense. So is {answer} right?",
        "I see. Can I keep {answer}, then?",
    ),
    "waiting": ("Are you there?",),
}


class Voice:
    """One student's habits of writing, for one problem."""

    def __init__(self, problem: Problem, random: Random) -> None:
        self._problem, self._random = problem, random
        self._times = random.choice(("x", "x", "*", "×"))
        places = range(len(problem.steps) + 1)
        self._openers = [random.choice(_LATER if at else _FIRST) for at in places]
        self._plain = [(random.random() < _PLAIN_SHARE, random.choice(_PLAIN)) for _ in places]

    def say(self, kind: str, attempt: Attempt, **fields: str) -> str:
        answer = ("$" if attempt.steps[-1].is_money else "") + _amount(attempt, -1)
        wording = self._random.choice(LINES[kind])
        return wording.format(answer=answer, question=self._problem.question, **fields)

    def solution(self, attempt: Attempt, start: int = 0) -> str:
        lines = [
            self._opened(
                self._openers[at] if at > start or not start else "", self.line(attempt, at)
            )
            for at in range(start, len(attempt.steps))
        ]
        return "\n".join([*lines, self.say("answer", attempt)])

    def line(self, attempt: Attempt, at: int, *, in_full: bool = False) -> str:
        step, (is_plain, plain) = attempt.steps[at], self._plain[at]
        changes = {
            right: digits(own)
            for right, own in zip(self._problem.results[: at + 1], attempt.results, strict=False)
            if right != own and right not in self._problem.givens
        }
        if (mistake := attempt.mistake) and mistake.form == "belief":
            changes[float(mistake.needed)] = digits(float(mistake.used))
        before, after = with_numbers(step.before, changes), with_numbers(step.after, changes)
        if (is_plain and not in_full) or not re.search("[A-Za-z]", before + after):
            before, after = plain, ""
        sum_ = written(step.term, attempt.results, self._times)
        text = f"{before}{sum_} = {'$' * step.is_money}{_amount(attempt, at)}{after}".strip()
        return text if text.endswith((".", "!")) else f"{text}."

    def defence(self, attempt: Attempt, at: int) -> str:
        """Why the student wrote the step as they did."""
        step = attempt.steps[at]
        did = " and then ".join(dict.fromkeys(_DID[sign] for sign in signs(step.term)))
        reasons = self._reasons(attempt, at)
        if not reasons:
            earlier = [_amount(attempt, x.step) for x in leaves(step.term) if isinstance(x, Result)]
            reasons = [f"I had {' and '.join(earlier)} from before."] if earlier else []
        line = self.line(attempt, at, in_full=True)
        return " ".join([*reasons, self.say("did", attempt, did=did), line])

    def admission(self, wrong: Attempt) -> str:
        """What the mistake was, by a student who has understood it."""
        problem, mistake = self._problem, wrong.mistake
        assert mistake
        right, at = Attempt(problem.steps), mistake.place
        used, needed = (
            x if isinstance(x, str) else digits(x) for x in (mistake.used, mistake.needed)
        )
        asked = f'The question is, "{problem.question}"'
        match mistake.form:
            case "went on":
                return f"{asked} I already had that, so I didn't need the last step with {used}."
            case "stopped":
                return f"{asked} My {_amount(wrong, -1)} was only part of the way there."
            case "slip":
                sum_ = written(right.steps[at].term, right.results, self._times)
                return f"{sum_} is {_amount(right, at)}, not {used}. I slipped in the arithmetic."
            case "belief":
                fact = fact_behind(float(mistake.needed), problem.text)
                assert fact
                return f"{fact.statement.format(needed).capitalize()}, and I used {used}."
            case "sign":
                fault = f"I {_DID[used]} where I should have {_DID[needed]}."
            case "number":
                fault = (
                    f"I used {used}, but that step needs {needed}. {self._origin(mistake.needed)}"
                )
            case "omitted":
                fault = f"I left out the {needed}. {self._origin(mistake.needed)}"
            case "added":
                fault = f"The {used} doesn't belong in that step."
        return " ".join([*self._reasons(right, at), fault.strip()])

    def sums(self, calculations: Sequence[Calculation]) -> str:
        return " ".join(
            f"{written(c.term, times=self._times)} = {digits(c.value)}." for c in calculations
        )

    def _origin(self, value: float | str) -> str:
        results = self._problem.results
        if value not in results or value in self._problem.givens:
            return ""
        line = self.line(Attempt(self._problem.steps), results.index(float(value)), in_full=True)
        return self._opened("Earlier I found that ", line)

    def _reasons(self, attempt: Attempt, at: int) -> list[str]:
        """The sentences and beliefs from which the student took the step's numbers."""
        problem, mistake = self._problem, attempt.mistake
        is_belief = mistake and (mistake.form, mistake.place) == ("belief", at)
        held = {mistake.needed: mistake.used} if mistake and is_belief else {}
        term = (problem.steps if held else attempt.steps)[at].term
        numbers = {leaf for leaf in leaves(term) if isinstance(leaf, float)}
        source = " ".join(problem.sources(numbers)[:2])
        beliefs = [
            f"I think {fact.statement.format(digits(float(held.get(fact.value, fact.value))))}."
            for fact in problem.facts(numbers)
        ]
        return [self.say("source", attempt, source=source), *beliefs] if source else beliefs

    def _opened(self, opener: str, line: str) -> str:
        first = line.split()[0].rstrip(",").lower()
        if not opener or first in _OPENERS:
            return line
        is_common = first in FUNCTION_WORDS or not re.search(
            rf"\b{re.escape(first.partition(chr(39))[0].capitalize())}\b", self._problem.text
        )
        return opener + (line[0].lower() + line[1:] if is_common and first != "i" else line)


def _amount(attempt: Attempt, at: int) -> str:
    value = attempt.results[at]
    is_cents = attempt.steps[at].is_money and value != int(value) and value == round(value, 2)
    return f"{value:.2f}" if is_cents else digits(value)
