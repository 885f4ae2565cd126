"""What a tutor can work out about a student from observations and the population's parameters.

Where mastery is hidden, the belief is Gaussian. A topic's θ at its last visit is

    base + loading × aptitude + noise of its own variance

with one aptitude for all topics, so that an answer on one topic informs the others. Each answer is
taken in by quadrature, and the result is made Gaussian again (assumed-density filtering).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tutorium.student import formulas
from tutorium.student.compiled import compiled
from tutorium.student.state import Floats, Parameters
from tutorium.tutoring import Scenario
from tutorium.tutoring.actions import Codes, decode
from tutorium.tutoring.vectors import Vectors
from tutorium.tutors.expectations import (
    bounded,
    match_of,
    outcome_share,
    readiness_of,
    slope_of,
)

_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(15)
_LEAST_VARIANCE = 1e-6


class Picture(NamedTuple):
    """The students as a tutor believes them to be: [episode, topic], or [episode] for a mood."""

    mastery: Floats
    learned: Floats  # mastery at the last visit
    peak: Floats
    lasting: Floats  # prior knowledge that cannot be forgotten
    doubt: Floats  # the standard deviation of θ; 0 where mastery is seen
    since_visit: Floats
    engagement: Floats
    fatigue: Floats


class _Gaussian(NamedTuple):
    base: Floats
    loading: Floats
    variance: Floats
    aptitude: Floats  # [episode], in units of the population's spread
    aptitude_variance: Floats


class Belief:
    """Keeps `picture` up to date through a batch of episodes. It never sees their state."""

    def __init__(self, scenario: Scenario, size: int) -> None:
        self._scenario = scenario
        students, topics = scenario.students, scenario.parameters.topics
        shape = (size, len(topics))
        self.picture = Picture(
            mastery=np.zeros(shape),
            learned=np.zeros(shape),
            peak=np.zeros(shape),
            lasting=np.zeros(shape),
            doubt=np.zeros(shape),
            since_visit=np.zeros(shape),
            engagement=np.full(size, students.initial_engagement),
            fatigue=np.zeros(size),
        )
        self._gaussian = _Gaussian(
            base=np.tile(topics["initial_ability"], (size, 1)),
            loading=np.full(shape, students.ability_spread),
            variance=np.tile((students.topic_spread * topics["spread"]) ** 2, (size, 1)),
            aptitude=np.zeros(size),
            aptitude_variance=np.ones(size),
        )
        self._attempts = np.zeros(shape, np.float32)

    def prior(self) -> Picture:
        """What the population's parameters alone say, before any observation."""
        _draw(self._scenario.parameters, self._gaussian, self.picture, 0)
        self.picture.peak[:] = self.picture.learned
        self.picture.doubt[:] *= self._scenario.task.hidden
        return self.picture

    def update(self, observations: Vectors, step: int, taught: Codes | None) -> Picture:
        """`taught` holds the actions that led to these observations, or None at the start."""
        layout, picture = self._scenario.layout, self.picture
        seen = {name: observations[:, place] for name, place in layout.items()}
        if self._scenario.task.hidden:
            if taught is not None:
                self._take_in(seen, step, taught)
            picture.since_visit[:] = seen["time_since_last_visit"]
            _draw(self._scenario.parameters, self._gaussian, picture, step)
        else:
            picture.mastery[:] = seen["masteries"]
            picture.since_visit[:] = seen["time_since_last_visit"]
            fresh = picture.since_visit == 0 if taught is not None else True
            np.copyto(picture.learned, picture.mastery, where=fresh)
            if taught is None:
                share = 1.0 - self._scenario.students.untaught_forgetting
                picture.lasting[:] = share * picture.mastery
            picture.engagement[:] = seen["engagement"][:, 0]
            picture.fatigue[:] = seen["fatigue"][:, 0]
        np.maximum(picture.peak, picture.learned, out=picture.peak)
        return picture

    def _take_in(self, seen: dict[str, Vectors], step: int, taught: Codes) -> None:
        topic, activity, _, strategy = decode(taught)
        at = (np.arange(len(taught)), topic)
        # An action that the episode did not take has no answer.
        answers = seen["last_answer"][at] * (seen["attempts"][at] > self._attempts[at])
        self._attempts[at] = seen["attempts"][at]
        plans = np.stack([topic, activity, seen["last_difficulty"][at].astype(np.int64), strategy])
        parameters = self._scenario.parameters
        _filter(parameters, self._gaussian, self.picture, step - 1, plans, answers)


@compiled
def _draw(parameters: Parameters, belief: _Gaussian, picture: Picture, step: int) -> None:
    traits = parameters.traits[0]
    for row in range(len(belief.aptitude)):
        for topic in range(len(parameters.topics)):
            loading, since = belief.loading[row, topic], picture.since_visit[row, topic]
            theta = belief.base[row, topic] + loading * belief.aptitude[row]
            variance = belief.variance[row, topic] + loading**2 * belief.aptitude_variance[row]
            learned = bounded(formulas.sigmoid(theta))
            picture.learned[row, topic], picture.doubt[row, topic] = learned, variance**0.5
            if since == step:
                picture.lasting[row, topic] = (1.0 - traits.untaught_forgetting) * learned
            picture.mastery[row, topic] = formulas.remembered(
                since, learned, traits.forgetting_rate, picture.lasting[row, topic]
            )


@compiled
def _filter(
    parameters: Parameters,
    belief: _Gaussian,
    picture: Picture,
    step: int,
    plans: Codes,
    answers: NDArray[np.float32],
) -> None:
    """Take in each row's answer. `picture` is still the one from before the lesson."""
    traits = parameters.traits[0]
    for row in range(len(answers)):
        right, effort = 1.0 * (answers[row] > 0), 0.0
        if answers[row]:
            moments = _moments(parameters, belief, picture, step, plans, row, right)
            _absorb(belief, row, plans[0, row], moments)
            effort = traits.tiring * formulas.effort(plans[1, row], plans[3, row])
        change = formulas.engagement_change(right, picture.fatigue[row], traits.boredom)
        picture.engagement[row] = formulas.clip(picture.engagement[row] + change, 0.0, 1.0)
        picture.fatigue[row] = formulas.next_fatigue(picture.fatigue[row], effort)


Moments = tuple[float, float, float, float, float]


@compiled
def _moments(
    parameters: Parameters,
    belief: _Gaussian,
    picture: Picture,
    step: int,
    plans: Codes,
    row: int,
    right: float,
) -> Moments:
    """Given the answer: the mean and variance of θ's error before the lesson, the mean and
    variance of θ after it, and the covariance of the two."""
    topic, activity, level, strategy = plans[0, row], plans[1, row], plans[2, row], plans[3, row]
    traits, entry = parameters.traits[0], parameters.topics[topic]
    since = picture.since_visit[row, topic]
    lasting_share = picture.lasting[row, topic] / picture.learned[row, topic]
    uptake = traits.learning_rate * entry.learning_rate * outcome_share(traits.miss_learning, right)
    uptake *= formulas.attention(picture.engagement[row], picture.fatigue[row])
    uptake *= readiness_of(parameters, topic, picture.mastery[row])
    expected = belief.base[row, topic] + belief.loading[row, topic] * belief.aptitude[row]

    total = x = xx = y = yy = xy = 0.0
    for node in range(len(_NODES)):
        error = picture.doubt[row, topic] * _NODES[node]
        learned = bounded(formulas.sigmoid(expected + error))
        mastery = formulas.remembered(
            since, learned, traits.forgetting_rate, lasting_share * learned
        )
        theta = formulas.ability(mastery)
        chance = formulas.probability_correct(theta, entry.difficulties[level], slope_of(traits))
        weight = _WEIGHTS[node] * (chance if right else 1.0 - chance) + 1e-300
        match = match_of(traits, entry, theta, level)
        gain = formulas.learning_gain(mastery, learned, since, activity, strategy, match, uptake)
        after = formulas.ability(bounded(mastery + gain))
        # Students differ in speed, and lessons in luck.
        unforeseen = (traits.learning_spread * (after - theta)) ** 2
        unforeseen += (traits.learning_noise * entry.spread) ** 2
        total += weight
        x, xx = x + weight * error, xx + weight * error * error
        y, yy = y + weight * after, yy + weight * (after * after + unforeseen)
        xy += weight * error * after
    x, y = x / total, y / total
    if since == step:
        picture.lasting[row, topic] = lasting_share * formulas.sigmoid(expected + x)
    return x, xx / total - x * x, y, yy / total - y * y, xy / total - x * y


@compiled
def _absorb(belief: _Gaussian, row: int, topic: int, moments: Moments) -> None:
    error, error_variance, after, after_variance, covariance = moments
    loading, spread = belief.loading[row, topic], belief.aptitude_variance[row]
    prior_variance = max(belief.variance[row, topic] + loading**2 * spread, _LEAST_VARIANCE)
    slope = loading * spread / prior_variance  # of aptitude on this topic's θ
    spread = max(spread + slope**2 * (error_variance - prior_variance), _LEAST_VARIANCE)
    loading = slope * covariance / spread
    belief.aptitude[row] += slope * error
    belief.aptitude_variance[row], belief.loading[row, topic] = spread, loading
    belief.base[row, topic] = after - loading * belief.aptitude[row]
    belief.variance[row, topic] = max(after_variance - loading**2 * spread, 0.0)
