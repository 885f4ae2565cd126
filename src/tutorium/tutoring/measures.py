"""What the tasks' scores are made of. Each function fills rows of `summary` for some episodes."""

from tutorium.student import formulas
from tutorium.student.compiled import compiled
from tutorium.student.dynamics import LEARNED, MASTERY, PEAK, SINCE_VISIT, Floats, Parameters
from tutorium.tutoring.state import (
    ALL_SECURE,
    BALANCE,
    DELAYED_TEST,
    MEAN_MASTERY,
    MIN_SUBJECT,
    OVERALL,
    RETENTION_RATE,
    SUBJECT_MEANS,
    Rules,
    State,
)

SECURE_MASTERY = 0.60
RETAINED_SHARE_OF_PEAK = 0.60


@compiled
def _add(total: Floats, values: Floats, weight: float) -> None:
    for offset in range(len(total)):
        total[offset] += weight * values[offset]


@compiled
def measure_means(rules: Rules, state: State, start: int, stop: int) -> None:
    """The mean of each subject, of all topics, and of the scored topics."""
    starts, topics = rules.subject_starts, state.memory.shape[1]
    overall = state.summary[OVERALL, start:stop]
    overall[:] = 0.0
    for subject in range(len(starts) - 1):
        mean, size = (
            state.summary[SUBJECT_MEANS + subject, start:stop],
            starts[subject + 1] - starts[subject],
        )
        mean[:] = 0.0
        for topic in range(starts[subject], starts[subject + 1]):
            _add(mean, state.memory[MASTERY, topic, start:stop], 1.0 / size)
        _add(overall, mean, size / topics)

    scored = state.summary[MEAN_MASTERY, start:stop]
    scored[:] = 0.0
    if len(rules.scored_topics) == topics:
        _add(scored, overall, 1.0)
    else:
        for topic in rules.scored_topics:
            _add(scored, state.memory[MASTERY, topic, start:stop], 1.0 / len(rules.scored_topics))


@compiled
def measure_balance(state: State, start: int, stop: int) -> None:
    """1 − Gini of the subjects' means: Σ|xᵢ − xⱼ| over unordered pairs, divided by n Σx."""
    summary = state.summary
    balance = summary[BALANCE, start:stop]
    total = summary[MIN_SUBJECT, start:stop]  # free until `measure_score_parts` fills it
    balance[:] = 0.0
    total[:] = 0.0
    for row in range(SUBJECT_MEANS, len(summary)):
        mean = summary[row, start:stop]
        _add(total, mean, len(summary) - SUBJECT_MEANS)
        for other_row in range(SUBJECT_MEANS, row):
            other = summary[other_row, start:stop]
            for offset in range(len(balance)):
                balance[offset] += abs(mean[offset] - other[offset])
    for offset in range(len(balance)):
        balance[offset] = 1.0 - balance[offset] / total[offset]


@compiled
def _all_secure(rules: Rules, state: State, start: int, stop: int) -> None:
    secure = state.summary[ALL_SECURE, start:stop]
    secure[:] = 1.0
    for topic in rules.scored_topics:
        mastery = state.memory[MASTERY, topic, start:stop]
        for offset in range(len(secure)):
            secure[offset] *= mastery[offset] >= SECURE_MASTERY


@compiled
def _min_subject(state: State, start: int, stop: int) -> None:
    weakest = state.summary[MIN_SUBJECT, start:stop]
    weakest[:] = 1.0
    for row in range(SUBJECT_MEANS, len(state.summary)):
        mean = state.summary[row, start:stop]
        for offset in range(len(weakest)):
            weakest[offset] = min(weakest[offset], mean[offset])


@compiled
def _retention_rate(rules: Rules, state: State, start: int, stop: int) -> None:
    rate = state.summary[RETENTION_RATE, start:stop]
    rate[:] = 0.0
    for topic in rules.scored_topics:
        mastery = state.memory[MASTERY, topic, start:stop]
        peak = state.memory[PEAK, topic, start:stop]
        for offset in range(len(rate)):
            rate[offset] += mastery[offset] >= RETAINED_SHARE_OF_PEAK * peak[offset]
    for offset in range(len(rate)):
        rate[offset] /= len(rules.scored_topics)


@compiled
def _delayed_test(parameters: Parameters, rules: Rules, state: State, index: int) -> float:
    """The expected share right of one medium question a topic, after a spell without teaching."""
    total = 0.0
    for topic in rules.scored_topics:
        mastery = formulas.remembered(
            state.memory[SINCE_VISIT, topic, index] + rules.settings[0].test_delay,
            state.memory[LEARNED, topic, index],
            state.students[index].forgetting_rate,
        )
        total += formulas.probability_correct(
            formulas.ability(mastery),
            parameters.topics[topic].difficulties[formulas.MEDIUM],
            parameters.traits[0].discrimination,
        )
    return total / len(rules.scored_topics)


@compiled
def measure_score_parts(
    parameters: Parameters, rules: Rules, state: State, start: int, stop: int
) -> None:
    """The measures that only a score needs, after `measure_means` and `measure_balance`."""
    weights = rules.settings[0].weights
    if weights[ALL_SECURE]:
        _all_secure(rules, state, start, stop)
    if weights[MIN_SUBJECT]:
        _min_subject(state, start, stop)
    if weights[RETENTION_RATE]:
        _retention_rate(rules, state, start, stop)
    if weights[DELAYED_TEST]:
        for index in range(start, stop):
            state.summary[DELAYED_TEST, index] = _delayed_test(parameters, rules, state, index)


@compiled
def score(rules: Rules, state: State, index: int) -> float:
    weights = rules.settings[0].weights
    total = 0.0
    for measure in range(len(weights)):
        total += weights[measure] * state.summary[measure, index]
    return formulas.clip(total, 0.0, 1.0)
