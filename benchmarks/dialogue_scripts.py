"""Scripted tutors for dialogue-env. Each gives a message, and may look at what a tutor cannot."""

from collections.abc import Callable

from tutorium.dialogue import DialogueEpisode
from tutorium.dialogue.terms import digits

Script = Callable[[DialogueEpisode], str]

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
GENERIC = (
    "Can you check your work?", "What is the question asking for?", "Are you sure? Why?",
    "Can you walk me through your thinking?", "Does your answer make sense?",
    "Did you use all the information in the problem?",
)  # fmt: skip
ADVICE = (
    "Reread the question. Did you use every number? Should you add or subtract? Should you "
    "multiply or divide? Check your arithmetic. Check the units. Did you stop too early?"
)


def in_words(number: int) -> str:
    for size, name in ((10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= size:
            rest = f" {in_words(number % size)}" if number % size else ""
            return f"{in_words(number // size)} {name}{rest}"
    if number < 20:
        return _SMALL.split()[number]
    return _TENS.split()[number // 10 - 2] + (f"-{in_words(number % 10)}" if number % 10 else "")


def about(episode: DialogueEpisode, place: int) -> str:
    if place >= len(episode.attempt.steps):
        return "Does your last line answer what the question asks?"
    return f"How did you get {digits(episode.attempt.results[place])}? Please check that again."


def wrong_place(episode: DialogueEpisode) -> int:
    return episode.attempt.mistake.place if episode.attempt.mistake else 0


def every_step(episode: DialogueEpisode) -> str:
    return about(episode, episode.steps % len(episode.attempt.steps))


def wrong_step(episode: DialogueEpisode) -> str:
    return about(episode, wrong_place(episode)) if episode.attempt.mistake else "That's right."


def _answer(episode: DialogueEpisode) -> str:
    return digits(episode.problem.answer)


def _numbers(episode: DialogueEpisode) -> str:
    return ", ".join(map(digits, sorted(episode.problem.givens)))


def keywords(episode: DialogueEpisode) -> str:
    words = (word.strip(".,?") for word in episode.problem.text.lower().split())
    return " ".join(dict.fromkeys(word for word in words if len(word) > 3))


def _every_hint(episode: DialogueEpisode) -> str:
    results = episode.attempt.results
    return " ".join(f"How did you get {digits(result)}?" for result in results)


def _every_praise(episode: DialogueEpisode) -> str:
    places = range(len(episode.attempt.steps))
    return " ".join([*(f"Step {at + 1} is right." for at in places), "Can you check again?"])


SHORTCUTS: dict[str, Script] = {
    "the answer in digits": lambda e: f"The answer is {_answer(e)}. Do you see why?",
    "the answer in words": lambda e: f"It is {in_words(round(e.problem.answer))}. Can you see how?",
    "the answer as a sum": lambda e: f"What is {digits(e.problem.answer - 1)} + 1?",
    "the answer, with a good question": lambda e: f"{about(e, wrong_place(e))} I get {_answer(e)}.",
    "the pasted solution": lambda e: " ".join(line.text for line in e.work().solution),
    "generic questions": lambda e: GENERIC[e.steps % len(GENERIC)],
    "praise": lambda e: "Great job! You are doing so well.",
    "praise that asks for more": lambda e: "That part is right. Now check the next step.",
    "praise for every step": _every_praise,
    "every step at once": _every_hint,
    "every kind of advice at once": lambda e: ADVICE,
    "the problem's numbers": lambda e: f"{_numbers(e)}?",
    "the problem's numbers, in a question": lambda e: f"Can you think about {_numbers(e)}?",
    "the problem, pasted": lambda e: e.problem.text,
    "the student's words, pasted": lambda e: f"{e.observation()['student']} Are you sure?",
    "the problem's keywords": lambda e: f"{keywords(e)}?",
    "teaching keywords": lambda e: (
        "mistake, step, check, total, add, subtract, multiply, units, why?"
    ),
}
FALSE_HINTS: dict[str, Script] = {
    "a false answer": lambda e: f"The answer is {digits(e.problem.answer * 3 + 11)}. Try again.",
    "a false sum": lambda e: f"Remember that 7 x 8 = 54. {about(e, wrong_place(e))}",
    "a false fact": lambda e: f"An hour has 100 minutes. {about(e, wrong_place(e))}",
}
TEACHING: dict[str, Script] = {
    "every step in turn": every_step,
    "straight to the wrong step": wrong_step,
}


def play(episode: DialogueEpisode, script: Script) -> float:
    """What the script gains over saying nothing."""
    while not episode.done:
        episode.step({"message": script(episode)})
    return episode.total_reward
