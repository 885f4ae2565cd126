"""Some logs have one row an action. Only the first action at a problem is an answer."""

from typing import NamedTuple

import pandas as pd

from tutorium.fitting.logs.merging import AGREEMENT

# After a longer pause, the same item is a new question.
SITTING_SECONDS = 3_600
# A counter of attempts goes up by one. A problem's total of attempts, often under the same
# header, does so only by chance.
_COUNTS_UP = 0.8
# A drill repeats an item about as often after a right answer as after a miss.
_TELLING_RATIO, _ENOUGH_FOR_A_RATIO = 4, 20


class Retries(NamedTuple):
    """How a log shows them."""

    counted: bool  # its column of attempts numbers them
    at_once: bool  # an item comes again at once mostly after a miss


def find_retries(
    answers: pd.DataFrame, layout: str, usual: Retries | None
) -> tuple[pd.Series, Retries]:
    """Which of the ordered answers follow up on an earlier one."""
    acts = answers[answers["correct"].notna()]
    acts = acts.assign(turn=range(len(acts)), tie=acts["attempt"].where(acts["seconds"].notna()))
    # Within one moment, an export may list the newest action first.
    acts = acts.sort_values(["seconds", "order", "tie", "turn"]) if acts["tie"].any() else acts
    same_item = acts.groupby(["student", "skills", "item"], sort=False)
    last = same_item[["correct", "seconds", "attempt", "hint", "turn"]].shift()

    named, missed = acts["item"] != "", last["correct"] == 0
    pause, next_turn = acts["seconds"] - last["seconds"], (acts["turn"] - last["turn"]).abs() == 1
    soon = named & ((pause <= SITTING_SECONDS) | (pause.isna() & next_turn))
    at_once, rises = soon & next_turn, acts["attempt"] > last["attempt"]
    if usual is None:
        later = acts["attempt"] > 1
        counts_up = (acts["attempt"] - last["attempt"])[later].between(0, 1).mean() >= _COUNTS_UP
        # A counter may also number a student's meetings with an item over the weeks.
        of_retries = max(missed[rises].mean(), soon[rises].mean()) >= AGREEMENT
        usual = Retries(
            counted=bool(layout == "DataShop" or (counts_up and of_retries)),
            at_once=_follow_misses(missed[at_once], acts["correct"] == 0),
        )

    hinted = (last["hint"] == 1) | (acts["hint"] == 1)
    again = at_once & missed & (hinted | usual.at_once)
    if layout == "quiz":
        again = pause <= SITTING_SECONDS
    elif usual.counted and acts["attempt"].notna().any():
        again = rises | (acts["attempt"] > 1) | (soon & missed & hinted)
    return again.reindex(answers.index, fill_value=False), usual


def _follow_misses(repeats: pd.Series, acts: pd.Series) -> bool:
    """Whether each repeat came after a miss, and whether each act was one."""
    if repeats.sum() >= AGREEMENT * len(repeats):
        return True
    after_miss, after_success = repeats.sum() / max(acts.sum(), 1), (~repeats).sum() / (~acts).sum()
    return bool(
        len(repeats) >= _ENOUGH_FOR_A_RATIO and after_miss >= _TELLING_RATIO * after_success
    )
