"""teaching-env for TRL: a dataset of passages, and the reward for explaining them."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import TYPE_CHECKING, Any

from tutorium.course.excerpt import named_subject
from tutorium.errors import InputError
from tutorium.integrations.grading import REWARD_NAME, shared_grader
from tutorium.integrations.remote import remote_grader
from tutorium.integrations.trl.rows import as_dataset
from tutorium.support.files import StrPath
from tutorium.teaching import Passages, messages_for
from tutorium.teaching.figures import figures
from tutorium.teaching.passages import gradable

if TYPE_CHECKING:
    from datasets import Dataset

Completion = str | Sequence[Mapping[str, Any]]


def teaching_dataset(course: StrPath | None = None, split: str | None = "train") -> "Dataset":
    """One row a passage: its `prompt`, its `id`, and the columns that `ExplanationReward` reads.

    `course` is a file from `tutorium ingest`, or None for the bundled course.
    """
    graph = {"concepts", "prerequisites"}
    return as_dataset(
        [
            {
                "prompt": messages_for(excerpt.text),
                "source": excerpt.text,
                **excerpt.model_dump(mode="json", include={"id", "subject", *graph}),
            }
            for excerpt in gradable(Passages(course, split))
        ]
    )


class ExplanationReward:
    """A reward function that grades all of a step's completions as one batch.

    It reads the passage from the column `source`, and `subject` (or `metadata.subject`),
    `concepts` and `prerequisites` where the dataset has them. It logs the step's mean of each
    metric and guard as `explanation/NAME`. If the grader fails, it raises.

    It grades in this process, with the `device` and `nli` of `load_models`, or on the
    `tutorium serve` at `url`, with that server's bearer `token` (by default $TUTORIUM_TOKEN).
    """

    def __init__(
        self,
        *,
        device: str | None = None,
        nli: str | None = None,
        url: str | None = None,
        token: str | None = None,
    ) -> None:
        self.__name__ = REWARD_NAME
        self._device, self._nli = device, nli
        self._remote = remote_grader(url, token, device, nli)

    def __call__(
        self,
        completions: Sequence[Completion],
        *,
        log_metric: Callable[[str, float], None] | None = None,
        log_extra: Callable[[str, list[str]], None] | None = None,
        **columns: Any,
    ) -> list[float]:
        grades = self._grade(_items(completions, columns))
        if log_metric is not None and grades:
            rows = [figures(grade) for grade in grades]
            for name in rows[0]:
                log_metric(f"explanation/{name}", fmean(row[name] for row in rows))
        if log_extra is not None:
            log_extra("findings", [_findings(grade) for grade in grades])
        return [float(grade["reward"]) for grade in grades]

    def _grade(self, items: list[dict[str, Any]]) -> list[dict[str, Any]]:
        if self._remote is not None:
            return self._remote.grade_items(items)
        from tutorium.explanation import GradeRequest

        grader = shared_grader(self._device, self._nli)
        requests = [GradeRequest(**item) for item in items]
        return [grade.to_dict() for grade in grader.grade_many(requests)]


def _items(completions: Sequence[Completion], columns: Mapping[str, Any]) -> list[dict[str, Any]]:
    if "source" not in columns:
        raise InputError(
            "the reward needs each passage in a column named source, as teaching_dataset() gives; "
            "keep remove_unused_columns=False"
        )

    def column(name: str) -> Sequence[Any]:
        values: Sequence[Any] = columns.get(name, [None] * len(completions))
        if len(values) != len(completions):
            raise InputError(f"{name} must hold one value for each of the completions")
        return values

    names = ("source", "subject", "metadata", "concepts", "prerequisites")
    return [
        {
            "source": source,
            "response": _reply(completion),
            "subject": named_subject({"subject": subject, "metadata": metadata}),
            "concepts": concepts,
            "prerequisites": prerequisites,
        }
        for completion, source, subject, metadata, concepts, prerequisites in zip(
            completions, *map(column, names), strict=True
        )
    ]


def _reply(completion: Completion) -> str:
    if isinstance(completion, str):
        return completion
    replies = [message.get("content") for message in completion if message["role"] == "assistant"]
    content = (replies[-1] if replies else None) or ""
    if not isinstance(content, str):
        content = "".join(part["text"] for part in content if part["type"] == "text")
    return content


def _findings(grade: Mapping[str, Any]) -> str:
    return "\n".join(finding["message"] for finding in grade["findings"])
