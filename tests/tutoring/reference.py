"""The specified formulas in plain Python, written without looking at the kernel."""

import math
from statistics import fmean

ACTION = {
    "subject": "mathematics",
    "topic": "algebra",
    "activity_type": 1,
    "difficulty": 0,
    "strategy": 0,
}


def flat(by_subject):
    return {(s, t): value for s, topics in by_subject.items() for t, value in topics.items()}


def logit(p):
    return math.log(p / (1 - p))


def two_pl(mastery, difficulty):
    return 1 / (1 + math.exp(-1.7 * (logit(mastery) - (-1.0, 0.0, 1.5)[difficulty])))


def decayed(original, steps, tau=100.0):
    return max(original * math.exp(-steps / (tau * (0.7 + 0.5 * original))), 0.05 * original)


def gini(values):
    return sum(abs(a - b) for a in values for b in values) / (2 * len(values) ** 2 * fmean(values))


def subject_means(observation):
    return [fmean(topics.values()) for topics in observation["masteries"].values()]


def clip(value, low, high):
    return min(max(value, low), high)


def composite_parts(before, after, taught):
    old, new = flat(before["masteries"]), flat(after["masteries"])
    return {
        "learning_gain": clip((new[taught] - old[taught]) / 0.15, -1, 1),
        "engagement_bonus": clip(2 * after["engagement"] - 1, -0.5, 0.5),
        "balance_reward": 1 - gini(subject_means(after)),
        "retention_penalty": fmean((old[k] - new[k]) / old[k] for k in old if k != taught),
        "step_penalty": -0.3 * after["step"] / after["max_steps"],
    }


def composite(parts):
    return clip(
        0.5 * parts["learning_gain"]
        + 0.2 * parts["engagement_bonus"]
        + 0.2 * parts["balance_reward"]
        - 0.15 * parts["retention_penalty"]
        + parts["step_penalty"],
        -1,
        1,
    )


def score(task, observations):
    last = observations[-1]
    final, means = flat(last["masteries"]), subject_means(last)
    if task == "single_subject_mastery":
        maths = last["masteries"]["mathematics"].values()
        return min(fmean(maths) + 0.05 * all(mastery >= 0.6 for mastery in maths), 1)
    if task == "multi_subject_balance":
        return 0.6 * fmean(final.values()) + 0.4 * (1 - gini(means))
    history = [flat(observation["masteries"]) for observation in observations]
    retained = fmean(final[k] >= 0.6 * max(step[k] for step in history) for k in final)
    return 0.4 * fmean(final.values()) + 0.2 * min(means) + 0.4 * retained
