"""teaching-env for TRL without tools: a dataset of passages, and the reward for explaining them."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import TYPE_CHECKING, Any

from tutorium.course.excerpt import Excerpt, named_subject
from tutorium.course.records import Source
from tutorium.errors import InputError
from tutorium.explanation import Grade, GradeRequest
from tutorium.integrations.grading import TrainerGrading
from tutorium.integrations.trl import rows
from tutorium.integrations.trl.completions import AnswerReader, Text
from tutorium.teaching import Passages, messages_for
from tutorium.teaching.environment import TeachingEnvironment
from tutorium.teaching.episode import PASSAGE_FIELDS, passage_columns
from tutorium.teaching.figures import figures
from tutorium.teaching.passages import gradable

if TYPE_CHECKING:
    from datasets import Dataset


def teaching_dataset(course: Source = None, split: str | None = "train") -> "Dataset":
    """One row a passage: its `prompt`, its `id`, and the columns that `ExplanationReward` reads.

    `course` is a file or dataset that `open_course` takes, or None for the bundled course.
    """
    excerpts = gradable(Passages(course, split).excerpts)
    full = {"subject": "x", "concepts": ["x"], "prerequisites": [["x"]]}
    key = {"facts": ["x"], "misconceptions": ["x"]}
    return rows.as_dataset_on_disk(map(_row, excerpts), _row(excerpts[0]) | full | {"key": key})


def _row(excerpt: Excerpt) -> dict[str, Any]:
    return {"prompt": messages_for(excerpt.text), "id": excerpt.id, **passage_columns(excerpt)}


class ExplanationReward:
    """A reward function that grades all of a step's completions as one batch.

    It reads the passage from the column `source`, and `subject` (or `metadata.subject`),
    `concepts`, `prerequisites` and `key` where the dataset has them. It logs the step's mean of
    each metric and guard as `explanation/NAME`. If the grader fails, it raises.

    It grades in this process, with the grader's options such as `device` and `nli`, or on the
    `tutorium serve` at `url`, with that server's bearer `token` (by default $TUTORIUM_TOKEN).
    """

    def __init__(self, **grader: Any) -> None:
        self.__name__ = TeachingEnvironment.reward_name
        self._grading = TrainerGrading(**grader)

    def __call__(
        self,
        completions: Sequence[Text],
        *,
        log_metric: Callable[[str, float], None] | None = None,
        log_extra: Callable[[str, list[str]], None] | None = None,
        **columns: Any,
    ) -> list[float]:
        # TRL does not pass itself, but this is one of its methods.
        reader = AnswerReader(trainer=getattr(log_metric, "__self__", None))
        grades = self._grading.grade_many(_requests(completions, columns, reader))
        if log_metric is not None and grades:
            each = [figures(grade.to_dict()) for grade in grades]
            for name in each[0]:
                log_metric(f"explanation/{name}", fmean(numbers[name] for numbers in each))
        if log_extra is not None:
            log_extra("findings", list(map(_findings, grades)))
        return [grade.reward for grade in grades]


def _requests(
    completions: Sequence[Text], columns: Mapping[str, Any], reader: AnswerReader
) -> list[GradeRequest]:
    if columns.get("source") is None:
        raise InputError(
            "the reward needs each passage in a column named source, as teaching_dataset() gives; "
            "keep remove_unused_columns=False"
        )
    names = ("source", "metadata", "prompts", "completion_ids", *PASSAGE_FIELDS)
    given: dict[str, Any] = {name: columns[name] for name in names if columns.get(name) is not None}
    for name, values in given.items():
        if len(values) != len(completions):
            raise InputError(f"{name} must hold one value for each of the completions")
    requests = []
    for place, completion in enumerate(completions):
        row = {name: given[name][place] if name in given else None for name in names}
        known = {name: row[name] for name in PASSAGE_FIELDS} | {"subject": named_subject(row)}
        answer = reader.answer(completion, row["prompts"], row["completion_ids"])
        requests.append(GradeRequest(given["source"][place], answer, **known))
    return requests


def _findings(grade: Grade) -> str:
    return "\n".join(finding.message for finding in grade.findings)
