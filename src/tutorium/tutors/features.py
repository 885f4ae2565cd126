"""What a trained tutor's network sees of each topic."""

import numpy as np

from tutorium.student import formulas
from tutorium.student.compiled import compiled
from tutorium.student.state import Floats, Parameters
from tutorium.tutoring import Scenario
from tutorium.tutoring.state import Rules
from tutorium.tutoring.vectors import Vectors
from tutorium.tutors.belief import Picture
from tutorium.tutors.expectations import match_of, readiness_of
from tutorium.tutors.prerequisites import topics_built_on

# Stored weights depend on these, and on their order. Each is scaled to about -1 to 1.
FEATURES = 20
(
    SCORED,
    MASTERY,
    ABILITY,
    NEW,
    FORGOTTEN,
    BELOW_PEAK,
    DOUBT,
    WAITED,
    DUE,
    EASY_MATCH,
    MEDIUM_MATCH,
    HARD_MATCH,
    TOPIC_RATE,
    UNREADY,
    UNLOCKS,
    FOUNDATION,
    SUBJECT_LEAD,
    ENGAGEMENT,
    FATIGUE,
    TIME,
) = range(FEATURES)
TIME_RANGE = 3.0


class Features:
    """Turns a `Picture` into an array of [episode, topic, feature]."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._fixed = np.zeros((len(scenario.curriculum.topics), FEATURES), np.float32)
        self._fixed[scenario.scored_topics, SCORED] = 1.0
        self._fixed[:, TOPIC_RATE] = np.log(scenario.parameters.topics["learning_rate"] + 0.1)
        self._fixed[:, FOUNDATION] = 0.5 * np.log1p(topics_built_on(scenario))

    def __call__(self, picture: Picture, step: int) -> Vectors:
        scenario = self._scenario
        features = np.tile(self._fixed, (len(picture.mastery), 1, 1))
        _describe_topics(scenario.parameters, picture, step / scenario.max_steps, features)
        _relate_topics(scenario.parameters, scenario.rules, picture.mastery, features)
        return features


@compiled
def _describe_topics(parameters: Parameters, picture: Picture, time: float, out: Vectors) -> None:
    traits, topics = parameters.traits[0], len(parameters.topics)
    for row in range(len(out)):
        for topic in range(topics):
            mastery, since = picture.mastery[row, topic], picture.since_visit[row, topic]
            theta, own = formulas.ability(mastery), out[row, topic]
            own[MASTERY] = 4.0 * mastery - 2.0
            own[ABILITY] = 0.5 * theta
            own[NEW] = mastery < formulas.NEW_BELOW
            own[FORGOTTEN] = 8.0 * (picture.learned[row, topic] - mastery)
            own[BELOW_PEAK] = 4.0 * (1.0 - mastery / picture.peak[row, topic])
            own[DOUBT] = picture.doubt[row, topic]
            own[WAITED] = min(since / topics, 4.0)
            own[DUE] = since >= formulas.DUE_AFTER
            for level in range(3):
                match = match_of(traits, parameters.topics[topic], theta, level)
                own[EASY_MATCH + level] = 3.0 * max(match, -0.5) - 2.0
            own[ENGAGEMENT] = 2.0 * picture.engagement[row] - 1.0
            own[FATIGUE] = 4.0 * picture.fatigue[row] - 1.0
            own[TIME] = TIME_RANGE * (time - 0.5)


@compiled
def _relate_topics(parameters: Parameters, rules: Rules, masteries: Floats, out: Vectors) -> None:
    starts = rules.subject_starts
    for row in range(len(out)):
        mastery = masteries[row]
        overall = mastery.sum() / len(mastery)
        for subject in range(len(starts) - 1):
            first, stop = starts[subject], starts[subject + 1]
            lead = mastery[first:stop].sum() / (stop - first) - overall
            out[row, first:stop, SUBJECT_LEAD] = 15.0 * lead
        for topic in range(len(mastery)):
            out[row, topic, UNREADY] = 3.0 * (1.0 - readiness_of(parameters, topic, mastery))
            entry, room = parameters.topics[topic], out[row, topic, SCORED] * (1 - mastery[topic])
            for position in range(entry.prerequisites_start, entry.prerequisites_stop):
                earlier = parameters.prerequisites[position]
                out[row, earlier, UNLOCKS] += room * (1.0 - formulas.readiness(mastery[earlier]))
