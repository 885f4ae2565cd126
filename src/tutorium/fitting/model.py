"""A population fitted to answers, with the items that it was fitted on."""

import zlib
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tutorium.fitting import identification
from tutorium.fitting.estimation import estimate
from tutorium.fitting.filtering import Filter
from tutorium.fitting.histories import Catalogue, Histories, build_histories, seconds_a_step
from tutorium.fitting.items import Gaussians, ItemDifficulties
from tutorium.fitting.logs import SKILL_JOINER, Log
from tutorium.fitting.populations import name_topics, population_of, values_of
from tutorium.student import Population, Topic
from tutorium.student.population import FORMAT, FittedItem
from tutorium.student.state import Floats


@dataclass(frozen=True)
class Model:
    population: Population
    unidentified: dict[str, str]  # a field of the population, and why it is assumed
    topics: list[Topic]  # in the catalogue's order
    catalogue: Catalogue
    items: ItemDifficulties
    training: Histories

    def histories(self, answers: pd.DataFrame) -> Histories:
        return build_histories(answers, self.catalogue, self.population)

    def predict(self, histories: Histories) -> Floats:
        """Every student parameter comes from the population, just as it is saved."""
        unknown = [None] * (histories.topics - len(self.topics))
        values, levels = values_of(self.population, [*self.topics, *unknown])
        inference = Filter(histories)
        inference.set_levels(levels)
        return inference.predict(values, self.items.for_strangers(histories))


def shuffled_students(answers: pd.DataFrame) -> pd.Series:
    """For each answer, its student's place in a random order that depends on names alone."""
    student, names = pd.factorize(answers["student"], sort=True)
    generator = np.random.default_rng(zlib.crc32("\n".join(names).encode()))
    return pd.Series(generator.permutation(len(names))[student], index=answers.index)


def _saved(keys: pd.MultiIndex, known: Gaussians, topics: dict[str, str]) -> list[FittedItem]:
    return [
        FittedItem(
            name=name,
            skills=tuple(topics[skill] for skill in skills.split(SKILL_JOINER)),
            difficulty=mean,
            variance=variance,
        )
        for (skills, name), mean, variance in zip(keys, *known, strict=False)
    ]


def fit_model(log: Log, answers: pd.DataFrame, name: str, label: str) -> Model:
    """Fit `answers`, which are some of the log's usable ones."""
    answers = answers.iloc[np.argsort(shuffled_students(answers).to_numpy(), kind="stable")]
    catalogue, step_seconds = Catalogue.of(answers), seconds_a_step(answers)
    topics = name_topics(catalogue.skills, log.labels, log.subjects)
    histories = build_histories(answers, catalogue, Population(step_seconds=step_seconds))
    hidden = identification.why_forgetting_is_hidden(histories, timed=step_seconds is not None)
    best = estimate(histories, catalogue, forgetting=hidden is None, label=label)

    reasons = identification.unidentified(histories, best.values, best.errors, catalogue.has_items)
    if not best.values.shared["forgetting"]:
        reasons = {"memory": hidden or identification.NO_SIGN} | reasons
    names = dict(zip(catalogue.skills, map(str, topics), strict=True))
    population = population_of(
        best.values,
        topics,
        best.levels if catalogue.has_items else None,
        catalogue.skills,
        format=FORMAT,
        name=name,
        description=f"fitted to {len(answers):,} answers of {histories.students:,} students",
        step_seconds=step_seconds,
        assumed=tuple(reasons),
        items=_saved(catalogue.items, best.items.difficulties, names),
        item_families=_saved(catalogue.families, best.items.new_items, names),
        new_item_variance=best.items.new_items.variance[-1],
    )
    return Model(population, reasons, topics, catalogue, best.items, histories)
