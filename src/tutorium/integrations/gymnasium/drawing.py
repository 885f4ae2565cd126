"""Pictures of an observation. They are drawn from it alone, so they show nothing that is hidden."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from tutorium.support.checks import unknown
from tutorium.tutoring import Scenario
from tutorium.tutoring.vectors import Vectors

RENDER_MODES = ("ansi", "rgb_array")
Frame = str | NDArray[np.uint8]

_COLUMNS, _CELL_WIDTH, _CELL_HEIGHT, _HEADER = 5, 128, 48, 32
_UNKNOWN, _MASTERED = np.array([246, 232, 220]), np.array([70, 170, 120])
_BAR = 20


def checked_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise unknown("render mode", mode, RENDER_MODES)
    return mode


def draw(mode: str, scenario: Scenario, observation: Vectors) -> Frame:
    return _text(scenario, observation) if mode == "ansi" else _picture(scenario, observation)


def _heading(scenario: Scenario, observation: Vectors) -> str:
    step = round(observation[-1] * scenario.max_steps)
    parts = [scenario.task.id, f"step {step} of {scenario.max_steps}"]
    for name in ("engagement", "fatigue"):
        if name in scenario.layout:
            parts.append(f"{name} {observation[scenario.layout[name]].item():.2f}")
    return ", ".join(parts)


def _standings(scenario: Scenario, observation: Vectors) -> Iterator[tuple[float, str]]:
    """For each topic, a share from 0 to 1 and its label."""
    if not scenario.task.hidden:
        yield from (
            (share, f"{share:.2f}") for share in observation[scenario.layout["masteries"]].tolist()
        )
        return
    counts = (
        observation[scenario.layout[name]].tolist() for name in ("correct_answers", "attempts")
    )
    for right, tries in zip(*counts, strict=True):
        yield right / max(tries, 1), f"{right:.0f} of {tries:.0f} right"


def _text(scenario: Scenario, observation: Vectors) -> str:
    names = [str(topic) for topic in scenario.curriculum.topics]
    width = max(map(len, names))
    lines = (
        f"{name:<{width}} {'#' * round(share * _BAR):.<{_BAR}} {label}"
        for name, (share, label) in zip(names, _standings(scenario, observation), strict=True)
    )
    return "\n".join([_heading(scenario, observation), *lines]) + "\n"


def _picture(scenario: Scenario, observation: Vectors) -> NDArray[np.uint8]:
    from PIL import Image, ImageDraw

    topics = scenario.curriculum.topics
    rows = -(-len(topics) // _COLUMNS)
    image = Image.new("RGB", (_COLUMNS * _CELL_WIDTH, _HEADER + rows * _CELL_HEIGHT), "white")
    pen = ImageDraw.Draw(image)
    pen.text((6, 9), _heading(scenario, observation), "black", font_size=13)
    for number, (share, label) in enumerate(_standings(scenario, observation)):
        left, top = number % _COLUMNS * _CELL_WIDTH, _HEADER + number // _COLUMNS * _CELL_HEIGHT
        colour = tuple(int(channel) for channel in _UNKNOWN + share * (_MASTERED - _UNKNOWN))
        pen.rectangle((left, top, left + _CELL_WIDTH, top + _CELL_HEIGHT), colour, "white")
        pen.text(
            (left + 6, top + 8), f"{topics[number].topic[:18]}\n{label}", "black", font_size=12
        )
    return np.array(image)
