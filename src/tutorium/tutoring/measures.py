"""What the tasks' scores are made of. Each function fills rows of `summary` for some episodes."""

from tutorium.student import formulas
from tutorium.student.compiled import compiled, inlined
from tutorium.student.state import (
    CLOCK,
    FORGETTING_RATE,
    LASTING,
    LEARNED,
    MASTERY,
    PEAK,
    Floats,
    Parameters,
)
from tutorium.tutoring.state import (
    ALL_SECURE,
    BALANCE,
    DELAYED_TEST,
    MEAN_MASTERY,
    MIN_SUBJECT,
    RETENTION_RATE,
    SCORE,
    SUBJECT_MEANS,
    Rules,
    State,
)

SECURE_MASTERY = 0.60
RETAINED_SHARE_OF_PEAK = 0.60


@inlined
def _add(total: Floats, values: Floats, weight: float) -> None:
    for i in range(len(total)):
        total[i] += weight * values[i]


@compiled
def _mean_of_rows(rows: Floats, start: int, stop: int, out: Floats) -> None:
    """Four rows a pass, which saves three in four of the loads and stores of `out`."""
    weight, row = 1.0 / len(rows), len(rows) % 4
    out[:] = 0.0
    for single in range(row):
        _add(out, rows[single, start:stop], weight)
    while row < len(rows):
        a, b = rows[row, start:stop], rows[row + 1, start:stop]
        c, d = rows[row + 2, start:stop], rows[row + 3, start:stop]
        for i in range(len(out)):
            out[i] += weight * ((a[i] + b[i]) + (c[i] + d[i]))
        row += 4


@compiled
def measure_means(rules: Rules, state: State, start: int, stop: int, work: Floats) -> None:
    """What every step needs: the means of each subject and of the scored topics, and balance."""
    starts, masteries = rules.subject_starts, state.students.memory[MASTERY]
    subject_means = state.summary[SUBJECT_MEANS:]
    for subject in range(len(subject_means)):
        topics = masteries[starts[subject] : starts[subject + 1]]
        _mean_of_rows(topics, start, stop, subject_means[subject, start:stop])

    scored, count = state.summary[MEAN_MASTERY, start:stop], len(rules.scored_topics)
    scored[:] = 0.0
    summed = 0
    if rules.scored_topics[count - 1] == count - 1:  # the first `count` topics, as they are sorted
        for subject in range(len(subject_means)):
            if starts[subject + 1] <= count:
                share = (starts[subject + 1] - summed) / count
                _add(scored, subject_means[subject, start:stop], share)
                summed = starts[subject + 1]
    for position in range(summed, count):
        _add(scored, masteries[rules.scored_topics[position], start:stop], 1.0 / count)
    _balance(
        subject_means, start, stop, work[0, : stop - start], state.summary[BALANCE, start:stop]
    )


@compiled
def _balance(means: Floats, start: int, stop: int, average: Floats, out: Floats) -> None:
    """1 − Gini of the subjects' means: Σ|xᵢ − xⱼ| over unordered pairs, divided by n² x̄."""
    _mean_of_rows(means, start, stop, average)
    out[:] = 0.0
    for row in range(len(means)):
        mean = means[row, start:stop]
        for other_row in range(row):
            other = means[other_row, start:stop]
            for i in range(len(out)):
                out[i] += abs(mean[i] - other[i])
    pairs = float(len(means) * len(means))
    for i in range(len(out)):
        out[i] = 1.0 - out[i] / (pairs * average[i])


@compiled
def _all_secure(rules: Rules, state: State, start: int, stop: int) -> None:
    secure = state.summary[ALL_SECURE, start:stop]
    secure[:] = 1.0
    for topic in rules.scored_topics:
        mastery = state.students.memory[MASTERY, topic, start:stop]
        for i in range(len(secure)):
            secure[i] *= mastery[i] >= SECURE_MASTERY


@compiled
def _min_subject(state: State, start: int, stop: int) -> None:
    weakest = state.summary[MIN_SUBJECT, start:stop]
    weakest[:] = 1.0
    for row in range(SUBJECT_MEANS, len(state.summary)):
        mean = state.summary[row, start:stop]
        for i in range(len(weakest)):
            weakest[i] = min(weakest[i], mean[i])


@compiled
def _retention_rate(rules: Rules, state: State, start: int, stop: int) -> None:
    rate = state.summary[RETENTION_RATE, start:stop]
    rate[:] = 0.0
    for topic in rules.scored_topics:
        mastery = state.students.memory[MASTERY, topic, start:stop]
        peak = state.students.memory[PEAK, topic, start:stop]
        for i in range(len(rate)):
            rate[i] += mastery[i] >= RETAINED_SHARE_OF_PEAK * peak[i]
    for i in range(len(rate)):
        rate[i] /= len(rules.scored_topics)


@compiled
def _delayed_test(
    parameters: Parameters, rules: Rules, state: State, start: int, stop: int, work: Floats
) -> None:
    """The expected share right of one medium question a topic, after a spell without teaching."""
    students, right, theta = state.students, state.summary[DELAYED_TEST, start:stop], work[0]
    clock, rate = students.vitals[CLOCK, start:stop], students.vitals[FORGETTING_RATE, start:stop]
    delay, discrimination = rules.settings[0].test_delay, parameters.traits[0].discrimination
    share = 1.0 / len(rules.scored_topics)
    right[:] = 0.0
    for topic in rules.scored_topics:
        learned = students.memory[LEARNED, topic, start:stop]
        lasting = students.memory[LASTING, topic, start:stop]
        last_visit = students.last_visit[topic, start:stop]
        difficulty = parameters.topics[topic].difficulties[formulas.MEDIUM]
        for i in range(len(right)):
            elapsed = clock[i] - last_visit[i] + delay
            left = formulas.remembered(elapsed, learned[i], rate[i], lasting[i])
            theta[i] = formulas.ability(left)
        for i in range(len(right)):
            right[i] += share * formulas.probability_correct(theta[i], difficulty, discrimination)


@compiled
def measure_scores(
    parameters: Parameters, rules: Rules, state: State, start: int, stop: int, work: Floats
) -> None:
    """The task's score, and the measures that only it needs. `measure_means` comes first."""
    weights = rules.settings[0].weights
    if weights[ALL_SECURE]:
        _all_secure(rules, state, start, stop)
    if weights[MIN_SUBJECT]:
        _min_subject(state, start, stop)
    if weights[RETENTION_RATE]:
        _retention_rate(rules, state, start, stop)
    if weights[DELAYED_TEST]:
        _delayed_test(parameters, rules, state, start, stop, work)
    score = state.summary[SCORE, start:stop]
    score[:] = 0.0
    for measure in range(len(weights)):
        if weights[measure]:
            _add(score, state.summary[measure, start:stop], weights[measure])
    for i in range(len(score)):
        score[i] = formulas.clip(score[i], 0.0, 1.0)
