"""How a student answers, learns, forgets and tires: one small function a formula."""

import math

from tutorium.student.compiled import inlined
from tutorium.student.exp_log import exp, log
from tutorium.student.lanes import where

VIDEO, PRACTICE, QUIZ, REVISION = range(4)
EASY, MEDIUM, HARD = range(3)
INTRODUCE, REINFORCE, SPACED = range(3)

ACTIVITY_RATES = (0.21, 0.42, 0.33, 0.27)
ACTIVITY_FATIGUE = (0.02, 0.05, 0.04, 0.03)

# Mastery stays inside these, so that ability is finite.
LOWEST_MASTERY = 1e-4
HIGHEST_MASTERY = 1 - 1e-4
MEMORY_FLOOR = 0.05

NEW_BELOW = 0.30
SECURE_ABOVE = 0.70
DUE_AFTER = 6

NOVICE_BELOW = 0.20
NOVICE_VIDEO_BONUS = 2.0
QUIZ_BONUS_FROM = 0.55
QUIZ_BONUS_SLOPE = 3.0
REVISION_RECOVERY = 0.55
SPACED_RECOVERY = 0.35
FAR_TOO_HARD = 2.25
BEGINNER_REACH = 1.0
LARGEST_SHARE = 0.9

UNPREPARED_SHARE = 0.25
PREPARED_AT = 0.60

SUCCESS_ENGAGEMENT = 0.04
ENGAGEMENT_DECAY = 0.03 * 0.3
FATIGUE_DRAG = 0.03
FATIGUE_RECOVERY = 0.10
INTRODUCE_FATIGUE_SHARE = 0.6


@inlined
def clip(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@inlined
def of_activity(activity: int, values: tuple[float, float, float, float]) -> float:
    """`values[activity]`, in a form that needs no branch or look-up."""
    return (
        values[0] * (activity == VIDEO)
        + values[1] * (activity == PRACTICE)
        + values[2] * (activity == QUIZ)
        + values[3] * (activity == REVISION)
    )


@inlined
def sigmoid(log_odds: float) -> float:
    return 1.0 / (1.0 + exp(-log_odds))


@inlined
def ability(mastery: float) -> float:
    """θ, the logit of mastery."""
    return log(mastery / (1.0 - mastery))


@inlined
def probability_correct(theta: float, difficulty: float, discrimination: float) -> float:
    """The two-parameter logistic model of item response theory."""
    return sigmoid(discrimination * (theta - difficulty))


@inlined
def next_form(form: float, persistence: float, shock: float) -> float:
    """A first-order autoregression, whose spread stays that of `shock`."""
    return persistence * form + math.sqrt(1.0 - persistence * persistence) * shock


@inlined
def retention(elapsed: float, learned: float, forgetting_rate: float) -> float:
    """Ebbinghaus's R(t), for the mastery `learned` at the last visit. The rate is 1 / τ."""
    strength = 0.7 + 0.5 * learned
    return exp(-elapsed * forgetting_rate / strength)


@inlined
def remembered(
    elapsed: float, learned: float, forgetting_rate: float, lasting: float = 0.0
) -> float:
    """Mastery `elapsed` steps after the last visit. Only what lies above `lasting` fades."""
    kept = min(lasting, learned)
    left = kept + (learned - kept) * retention(elapsed, learned, forgetting_rate)
    return max(left, learned * MEMORY_FLOOR)


@inlined
def difficulty_match(
    theta: float, difficulty: float, easiest: float, zone_width: float, confusion: float
) -> float:
    """The zone of proximal development: 1 where difficulty meets ability, below 0 far above it.

    A student who knows nothing is still within reach of the easiest level.
    """
    excess = difficulty - max(theta, easiest - BEGINNER_REACH)
    closeness = zone_width * zone_width / (zone_width * zone_width + excess * excess)
    return closeness - confusion * max(excess - FAR_TOO_HARD, 0.0)


@inlined
def activity_rate(activity: int, mastery: float) -> float:
    """Novices gain most from being shown, and those who know a topic from being tested on it."""
    shown = NOVICE_VIDEO_BONUS * max(1.0 - mastery * (1.0 / NOVICE_BELOW), 0.0)
    tested = QUIZ_BONUS_SLOPE * max(mastery - QUIZ_BONUS_FROM, 0.0)
    bonus = (activity == VIDEO) * shown + (activity == QUIZ) * tested
    return of_activity(activity, ACTIVITY_RATES) * (1.0 + bonus)


@inlined
def strategy_fit(strategy: int, mastery: float, since_visit: float) -> float:
    """1 for a strategy used where it belongs, and less elsewhere."""
    introduce = 0.6 + 0.4 * (mastery < NEW_BELOW)
    reinforce = 1.0 - 0.3 * (mastery < NEW_BELOW) - 0.1 * (mastery > SECURE_ABOVE)
    spaced = 0.5 + 0.5 * (since_visit >= DUE_AFTER)
    return where(strategy == INTRODUCE, introduce, where(strategy == REINFORCE, reinforce, spaced))


@inlined
def recovery_share(activity: int, strategy: int, since_visit: float) -> float:
    """How much of what was forgotten comes back: relearning is quicker than learning."""
    due = (strategy == SPACED) & (since_visit >= DUE_AFTER)
    return REVISION_RECOVERY * (activity == REVISION) + SPACED_RECOVERY * due


@inlined
def attention(engagement: float, fatigue: float) -> float:
    return (0.6 + 0.4 * engagement) * (1.0 - 0.3 * fatigue)


@inlined
def readiness(weakest_prerequisite: float) -> float:
    prepared = min(weakest_prerequisite * (1.0 / PREPARED_AT), 1.0)
    return UNPREPARED_SHARE + (1.0 - UNPREPARED_SHARE) * prepared


@inlined
def learning_gain(
    mastery: float,
    learned: float,
    since_visit: float,
    activity: int,
    strategy: int,
    match: float,
    uptake: float,
) -> float:
    """The change in mastery from one step of teaching.

    `match` is `difficulty_match`. `uptake` is the product of what the student brings: learning
    rate, attention, readiness, and whether the answer was right. A gain is a share of what is
    left to learn plus a share of what was forgotten; a loss is a share of what is known.
    """
    rate = activity_rate(activity, mastery) * strategy_fit(strategy, mastery, since_visit)
    recovered = recovery_share(activity, strategy, since_visit) * (learned - mastery)
    gain = max(match, 0.0) * uptake * (rate * (1.0 - mastery) + recovered)
    loss = max(-match, 0.0) * rate * mastery
    return clip(gain - loss, -LARGEST_SHARE * mastery, LARGEST_SHARE * (1.0 - mastery))


@inlined
def effort(activity: int, strategy: int) -> float:
    share = 1.0 - (1.0 - INTRODUCE_FATIGUE_SHARE) * (strategy == INTRODUCE)
    return of_activity(activity, ACTIVITY_FATIGUE) * share


@inlined
def next_fatigue(fatigue: float, added: float) -> float:
    return min(fatigue * (1.0 - FATIGUE_RECOVERY) + added, 1.0)


@inlined
def engagement_change(correct: float, fatigue: float, boredom: float) -> float:
    return SUCCESS_ENGAGEMENT * correct - boredom * (ENGAGEMENT_DECAY + FATIGUE_DRAG * fatigue)
