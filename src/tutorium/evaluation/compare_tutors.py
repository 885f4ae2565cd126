"""Playing several tutors against several populations, on the same seeds."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from tutorium.errors import InputError
from tutorium.evaluation.assumptions import Variation, variations
from tutorium.evaluation.comparison import Column, Comparison
from tutorium.evaluation.mapping import Map
from tutorium.evaluation.playing import Outcomes, batch_size, play, play_untaught, plays_batches
from tutorium.evaluation.plots import UNTAUGHT
from tutorium.evaluation.tutoring import checked_seeds
from tutorium.student import PRESETS, Curriculum, Population
from tutorium.support.files import StrPath
from tutorium.support.progress import progress_bar
from tutorium.tutoring import Scenario
from tutorium.tutoring.tasks import DEFAULT_TASK
from tutorium.tutors import POLICIES, BatchTutor
from tutorium.tutors.registry import TutorMaker, checked_tutor, find_tutor

DEFAULT_EPISODES = 200
DEFAULT_TUTORS = tuple(name for name in POLICIES if name != "llm")
MAX_TUTORS = MAX_POPULATIONS = 50
_LONE_EPISODES_A_PIECE = 10

Choice = TypeVar("Choice")


class _World(NamedTuple):
    name: str
    scenario: Scenario
    base: str | None = None
    variation: Variation | None = None


class _Piece(NamedTuple):
    world: int
    tutor: str
    seeds: range


def compare(
    tutors: Sequence[str] | Mapping[str, TutorMaker] | None = None,
    students: Sequence[StrPath | Population] | None = None,
    *,
    task: str = DEFAULT_TASK,
    curriculum: StrPath | Curriculum | None = None,
    max_steps: int | None = None,
    episodes: int = DEFAULT_EPISODES,
    seed: int = 0,
    vary: bool = True,
    map_tasks: Map = map,
) -> Comparison:
    """Every tutor meets the same `episodes` students of every population.

    `tutors` are names as `make_tutor` takes them, or a mapping of names to classes. By default
    they are all of ours that fit, and `students` are all the presets. With `vary`, a population
    is also played with each of its assumed parameters lower and higher.
    """
    seeds = checked_seeds(seed, episodes)
    world_of = partial(Scenario, task, curriculum=curriculum, max_steps=max_steps)
    sources = _distinct(
        "students", list(PRESETS) if students is None else students, MAX_POPULATIONS
    )
    scenarios = [world_of(students=source) for source in sources]
    worlds = [_World(*named) for named in zip(_names(sources, scenarios), scenarios, strict=True)]
    if vary:
        worlds += [
            _World(f"{name}, {v.parameter} {v.change}", world_of(students=v.population), name, v)
            for name, scenario, _, _ in worlds
            for v in variations(scenario.students)
        ]

    names = _distinct("tutors", DEFAULT_TUTORS if tutors is None else list(tutors), MAX_TUTORS)
    if UNTAUGHT in names:
        raise InputError(f"tutors: {UNTAUGHT} is the name of the floor; choose another")
    makers = dict(tutors) if isinstance(tutors, Mapping) else {n: find_tutor(n) for n in names}
    left_out = dict(_misfits(makers, scenarios))
    if left_out and tutors is not None:
        raise InputError(next(iter(left_out.values())))
    makers = {name: maker for name, maker in makers.items() if name not in left_out}

    played = _play_all(makers, [world.scenario for world in worlds], seeds, map_tasks)
    columns = [
        Column(*world, play_untaught(world.scenario, seeds), outcomes)
        for world, outcomes in zip(worlds, played, strict=True)
    ]
    return Comparison(columns, seeds, left_out)


def _distinct(kind: str, chosen: Sequence[Choice], most: int) -> Sequence[Choice]:
    if isinstance(chosen, str) or not 1 <= len(chosen) <= most:
        raise InputError(f"{kind}: give a list of 1 to {most}")
    for place, choice in enumerate(chosen):
        if choice in chosen[:place]:
            raise InputError(f"{kind}: {getattr(choice, 'name', choice)} is given twice")
    return chosen


def _names(sources: Sequence[StrPath | Population], scenarios: list[Scenario]) -> list[str]:
    """Each population's own name or, where two share one, its file or its place in the list."""
    names = [scenario.students.name for scenario in scenarios]
    return [
        name
        if names.count(name) == 1
        else (f"{name} {place}" if isinstance(source, Population) else str(source))
        for place, (name, source) in enumerate(zip(names, sources, strict=True), 1)
    ]


def _misfits(makers: dict[str, TutorMaker], scenarios: list[Scenario]) -> Iterator[tuple[str, str]]:
    """The tutors that refuse a scenario, and why: found before any time is spent on the others."""
    for name, maker in makers.items():
        tutor = checked_tutor(name, maker)
        if not isinstance(tutor, BatchTutor):
            continue
        try:
            for scenario in scenarios:
                tutor.begin(scenario, np.zeros(1, np.uint64))
        except InputError as error:
            yield name, str(error)


def _play_all(
    makers: dict[str, TutorMaker], scenarios: list[Scenario], seeds: range, map_tasks: Map
) -> list[dict[str, Outcomes]]:
    batched = {name: plays_batches(maker()) for name, maker in makers.items()}
    pieces = [
        _Piece(world, name, seeds[start : start + size])
        for world, scenario in enumerate(scenarios)
        for name in makers
        for size in [batch_size(scenario) if batched[name] else _LONE_EPISODES_A_PIECE]
        for start in range(0, len(seeds), size)
    ]
    parts: list[dict[str, list[Outcomes]]] = [{name: [] for name in makers} for _ in scenarios]
    with progress_bar("comparing", len(scenarios) * len(makers) * len(seeds), "episode") as bar:
        results = map_tasks(partial(_play_piece, makers, scenarios, batched), pieces)
        for piece, outcomes in zip(pieces, results, strict=True):
            parts[piece.world][piece.tutor].append(outcomes)
            bar.update(len(piece.seeds))
    return [{name: Outcomes.join(*own) for name, own in world.items()} for world in parts]


def _play_piece(
    makers: dict[str, TutorMaker],
    scenarios: list[Scenario],
    batched: dict[str, bool],
    piece: _Piece,
) -> Outcomes:
    make, scenario = makers[piece.tutor], scenarios[piece.world]
    if batched[piece.tutor]:
        return play(make(), scenario, piece.seeds)
    # A new tutor for each student, so that no result depends on how the work was cut.
    return Outcomes.join(*(play(make(), scenario, [seed]) for seed in piece.seeds))
