"""A trained tutor's file: safetensors, with a header that says what it was trained for."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from tutorium.errors import InputError
from tutorium.student import Curriculum
from tutorium.support.checks import describe
from tutorium.support.files import MEGABYTE, StrPath, read_bytes
from tutorium.support.settings import format_version
from tutorium.tutoring import Scenario, Task
from tutorium.tutoring.vectors import Vectors
from tutorium.tutors.network import SIZES

FORMAT = 1
SUFFIX = ".safetensors"
MAX_BYTES = 10 * MEGABYTE
_HEADER_KEY = "tutorium"

ObservationKind = Literal["masteries", "answers"]


def observation_kind(task: Task) -> ObservationKind:
    return "answers" if task.hidden else "masteries"


class CurriculumStamp(BaseModel):
    name: str
    topics: int
    fingerprint: str

    @classmethod
    def of(cls, curriculum: Curriculum) -> "CurriculumStamp":
        count = len(curriculum.topics)
        return cls(name=curriculum.name, topics=count, fingerprint=curriculum.fingerprint)

    def __str__(self) -> str:
        return f"{self.name!r} ({self.topics} topics, fingerprint {self.fingerprint})"


class Header(BaseModel):
    model_config = ConfigDict(frozen=True)

    format: Annotated[int, format_version(FORMAT)]
    versions: dict[str, str]
    observation: ObservationKind
    curriculum: CurriculumStamp
    task: str
    students: str
    max_steps: int
    reward: str
    seed: int
    steps: int


@dataclass(frozen=True)
class Weights:
    header: Header
    layers: dict[str, Vectors]
    origin: str = "the weights"

    def require_fit(self, scenario: Scenario) -> None:
        header, task = self.header, scenario.task
        if header.curriculum.fingerprint != scenario.curriculum.fingerprint:
            problem = (
                f"curriculum: trained on {header.curriculum}, "
                f"not on {CurriculumStamp.of(scenario.curriculum)}"
            )
        elif header.observation != observation_kind(task):
            problem = (
                f"observation: trained to read {header.observation} on {header.task}, "
                f"and {task.id} shows {observation_kind(task)}"
            )
        else:
            return
        raise InputError(f"{self.origin}: {problem}; `tutorium train` makes weights that fit")

    def to_bytes(self) -> bytes:
        return save(self.layers, {_HEADER_KEY: self.header.model_dump_json()})


def load_weights(path: StrPath) -> Weights:
    read_bytes(path, max_bytes=MAX_BYTES)  # for its messages: the library's name no cause
    try:
        with safe_open(Path(path), "numpy") as file:
            text = (file.metadata() or {}).get(_HEADER_KEY)
            if text is None:
                raise InputError(f"{path} holds tensors, but `tutorium train` did not write it")
            header = Header.model_validate_json(text)
            layers = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except ValidationError as error:
        raise InputError(f"{path}: {describe(error)}") from error
    except (SafetensorError, TypeError) as error:
        raise InputError(
            f"{path} is not a whole weights file from `tutorium train`: {error}"
        ) from error
    for layer, size in SIZES.items():
        for name, shape in ((f"{layer}_weight", size), (f"{layer}_bias", size[1:])):
            values = layers.get(name, np.empty(0))
            if values.shape != shape or not np.isfinite(values).all():
                raise InputError(f"{path}: {name}: expected finite numbers of shape {shape}")
    return Weights(header, layers, str(path))
