"""Scoring a hosted model on teaching-env."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from multiprocessing.pool import ThreadPool
from statistics import fmean
from typing import Any, NamedTuple

from tutorium.course import Excerpt
from tutorium.errors import InputError, ModelError
from tutorium.evaluation.hosted import HostedRun
from tutorium.evaluation.intervals import Interval, interval
from tutorium.evaluation.journal import Journal
from tutorium.explanation import Grader
from tutorium.support.files import StrPath
from tutorium.support.progress import progress_bar
from tutorium.teaching import SYSTEM_PROMPT, Passages, grade_request, messages_for, versions
from tutorium.teaching.episode import TASK_ID
from tutorium.teaching.figures import figure_names, figures
from tutorium.tutors.chat import ChatModel

NO_SUBJECT = "default"


class Attempt(NamedTuple):
    """One episode. It has a `grade`, or else an `error`."""

    episode: int
    excerpt: Excerpt
    response: str | None
    grade: dict[str, Any] | None
    error: str | None


@dataclass(frozen=True)
class ExplainingEvaluation:
    attempts: Sequence[Attempt]
    settings: dict[str, Any]
    versions: dict[str, Any]

    @property
    def failures(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt.grade is None]

    @property
    def score(self) -> Interval:
        return _over_passages(self.attempts, "reward")

    def to_dict(self) -> dict[str, Any]:
        by_subject = defaultdict(list)
        for attempt in self.attempts:
            if attempt.grade is not None:
                by_subject[attempt.excerpt.subject or NO_SUBJECT].append(attempt)
        return {
            "format": 1,
            "task": TASK_ID,
            "policy": "llm",
            **_summary(self.attempts),
            "return": self.score.to_dict(),
            "subjects": {name: _summary(by_subject[name]) for name in sorted(by_subject)},
            "failures": [
                {"episode": failure.episode, "passage": failure.excerpt.id, "error": failure.error}
                for failure in self.failures
            ],
            **self.settings,
            "versions": self.versions,
        }

    def rows(self) -> Iterator[dict[str, Any]]:
        """One row an episode, which `tutorium grade --batch` can read again."""
        for episode, excerpt, response, grade, error in self.attempts:
            yield {
                "format": 1,
                "id": episode,
                "passage": excerpt.id,
                "source": excerpt.text,
                **excerpt.model_dump(mode="json", include={"subject", "concepts", "prerequisites"}),
                "response": response,
                **(grade or {"error": error}),
                "model": self.settings["model"],
                "versions": self.versions,
            }


def _summary(attempts: Sequence[Attempt]) -> dict[str, Any]:
    graded = [attempt for attempt in attempts if attempt.grade is not None]
    return {
        "episodes": len(graded),
        "passages": len({attempt.excerpt.id for attempt in graded}),
        "score": _over_passages(graded, "reward").to_dict(),
        "metrics": {name: _over_passages(graded, name).to_dict() for name in figure_names()},
    }


def _over_passages(attempts: Sequence[Attempt], name: str) -> Interval:
    """Each passage counts once: more answers to the same passage are not more passages."""
    values = defaultdict(list)
    for attempt in attempts:
        if attempt.grade is not None:
            numbers = figures(attempt.grade) | {"reward": attempt.grade["reward"]}
            values[attempt.excerpt.id].append(numbers[name])
    return interval([fmean(repeats) for repeats in values.values()])


class ExplainingRun(HostedRun):
    """Asks `model` to explain the passages of seeds `seed` to `seed + episodes - 1`.

    By default each passage is asked once. With a `journal_folder`, every reply and grade is kept
    there as it comes, and the same run goes on from them until `journal.discard()` is called.
    """

    def __init__(
        self,
        model: ChatModel,
        passages: Passages,
        grader: Grader,
        *,
        episodes: int | None = None,
        seed: int = 0,
        concurrency: int = 8,
        journal_folder: StrPath | None = None,
    ) -> None:
        super().__init__(model, len(passages) if episodes is None else episodes, seed, concurrency)
        self._grader = grader
        self._excerpts = [passages.choose(seed + episode) for episode in range(self._episodes)]
        course = [excerpt.to_row() for excerpt in passages]
        self.journal = Journal(
            journal_folder,
            [self._settings, model.base_url, SYSTEM_PROMPT, course, versions(grader)],
        )

    def run(self) -> ExplainingEvaluation:
        """A failed request is listed and not scored. With nothing scored, this raises."""
        known = [self.journal.get(episode) for episode in range(len(self._excerpts))]
        unasked = [episode for episode, fields in enumerate(known) if "response" not in fields]
        ungraded = [episode for episode, fields in enumerate(known) if set(fields) == {"response"}]
        # Unlike an executor, this pool does not wait for open requests after Ctrl-C.
        with (
            ThreadPool(self._concurrency) as pool,
            progress_bar(self._model.model, len(unasked) + len(ungraded), "episode") as bar,
        ):
            for episode in chain(ungraded, pool.imap_unordered(self._ask, unasked)):
                if self._failures.fatal is not None:
                    raise self._failures.fatal
                if episode not in self._failures.by_episode:
                    self._grade(episode)
                bar.update()
        self._failures.require_a_score(len(self._excerpts))
        attempts = [self._attempt(episode) for episode in range(len(self._excerpts))]
        return ExplainingEvaluation(attempts, self._settings, versions(self._grader))

    def _ask(self, episode: int) -> int:
        if self._failures.fatal is not None:
            return episode
        try:
            response = self._model.reply(messages_for(self._excerpts[episode].text))
        except ModelError as error:
            self._failures.request_failed(episode, error)
        else:
            self._failures.request_succeeded()
            self.journal.add(episode, response=response)
        return episode

    def _grade(self, episode: int) -> None:
        excerpt, response = self._excerpts[episode], self.journal.get(episode)["response"]
        try:
            [grade] = self._grader.grade_many([grade_request(excerpt, response)])
        except InputError as error:
            self._failures.passage_refused(episode, error)
        else:
            self.journal.add(episode, grade=grade.to_dict())

    def _attempt(self, episode: int) -> Attempt:
        fields = self.journal.get(episode)
        return Attempt(
            episode,
            self._excerpts[episode],
            fields.get("response"),
            fields.get("grade"),
            self._failures.by_episode.get(episode),
        )
