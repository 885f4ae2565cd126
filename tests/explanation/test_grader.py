import json
import math
import pickle
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.explanation.fakes import fake_models
from tests.explanation.texts import FALSE, GOOD, SENTENCES, SOURCE
from tutorium.errors import InputError
from tutorium.explanation import METRICS, SUBJECTS, Grader, GradeRequest, constants, limits
from tutorium.explanation.subjects import weights_for


@pytest.fixture(scope="module")
def grader():
    return Grader(fake_models())


def kinds(grade):
    return [finding.kind for finding in grade.findings]


@pytest.mark.parametrize("subject", [None, *SUBJECTS])
def test_reward_is_the_weighted_sum_times_the_guards(grader, subject):
    grade = grader.grade(SOURCE, f"{GOOD} {FALSE}", subject)
    weights = weights_for(subject)
    assert sum(weights.values()) == pytest.approx(1)
    assert grade.composite == pytest.approx(sum(weights[name] * grade[name] for name in METRICS))
    assert grade.reward == pytest.approx(grade.composite * math.prod(grade.guards.values()))
    assert grade.reward < grade.composite


def test_a_verbatim_copy_has_its_composite_halved(grader):
    grade = grader.grade(SOURCE, SOURCE)
    whole = sum(weight * grade[name] for name, weight in weights_for(None).items())
    assert (grade.copy_rate, grade.composite) == (1, pytest.approx(whole / 2))


@pytest.mark.parametrize(
    "response",
    [
        "",
        " \n",
        "---",
        f"<think>{GOOD}",
        f"{GOOD}</think>",
        f"[THINK]{GOOD}[/THINK]",
        f"<|channel|>analysis<|message|>{GOOD}",
    ],
)
def test_nothing_to_read_scores_zero(grader, response):
    grade = grader.grade(SOURCE, response)
    assert (grade.reward, kinds(grade)) == (0, ["empty"])


@pytest.mark.parametrize(
    "response",
    [
        "a" * (limits.MAX_RESPONSE_CHARACTERS + 1),
        "Go. " * (limits.MAX_SENTENCES + 1),
        "<think>" + "a" * limits.MAX_CHARACTERS_WITH_THINKING,
    ],
    ids=["characters", "sentences", "thinking"],
)
def test_a_response_past_a_limit_scores_zero_and_says_so(grader, response):
    grade = grader.grade(SOURCE, response)
    assert (grade.reward, kinds(grade)) == (0, ["too_long"])


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (" ", "empty"),
        ("<!-- hidden -->", "empty"),
        (None, "must be text"),
        ("word " * limits.MAX_SOURCE_CHARACTERS, "limit"),
        ("La corriente es el flujo de carga que pasa por un conductor.", "English"),
    ],
    ids=["blank", "markup", "none", "long", "spanish"],
)
def test_a_bad_source_is_refused(grader, source, cause):
    with pytest.raises(InputError, match=cause):
        grader.grade(source, GOOD)


@pytest.mark.parametrize(
    "response",
    [
        "Der Strom ist die Ladung, die in einer Sekunde durch den Draht fließt.",
        "Le courant est la charge qui traverse le fil pendant une seconde.",
        "电流是单位时间内通过导线的电荷量。",
        "Ток — это заряд, проходящий через провод за секунду.",
    ],
)
def test_another_language_is_named_and_still_ranks_above_nothing(grader, response):
    grade = grader.grade(SOURCE, response)
    assert "language" in kinds(grade)
    assert 0 < grade.reward < 0.1


def test_decomposed_accents_score_like_composed_ones(grader):
    texts = [f"Ampère studied it in a café. {text}" for text in (SOURCE, GOOD)]
    decomposed = [unicodedata.normalize("NFD", text) for text in texts]
    assert grader.grade(*decomposed).reward == grader.grade(*texts).reward


def test_a_false_sentence_is_quoted_with_its_place_and_its_source(grader):
    response = f"{GOOD}\n\n**{FALSE}**"
    finding = grader.grade(SOURCE, response).findings[0]
    assert (finding.kind, finding.sentence) == ("contradiction", FALSE)
    assert response[slice(*finding.span)] == FALSE
    assert finding.source_sentence in SOURCE


def test_a_supplied_graph_decides_what_is_missing_and_what_is_early(grader):
    graph = {"concepts": ["current", "law", "magnet"], "prerequisites": [("law", "current")]}
    messages = [finding.message for finding in grader.grade(SOURCE, GOOD, **graph).findings]
    assert 'The concept "magnet" is missing.' in messages
    assert '"current" comes before its prerequisite "law".' in messages


def test_batch_mates_change_nothing_and_share_their_pairs():
    requests = [GradeRequest(SOURCE, text) for text in (GOOD, "", f"{GOOD} {FALSE}", GOOD)]
    models = fake_models()
    together = Grader(models).grade_many(requests)
    assert together == [Grader(fake_models()).grade_many([one])[0] for one in requests]
    assert len(set(models.nli.pairs)) == len(models.nli.pairs)


def test_the_main_model_reads_only_what_the_screen_doubts():
    models = fake_models("large")
    grade = Grader(models).grade(SOURCE, f"{GOOD} {FALSE}")
    assert {claim for _, claim in models.nli.pairs} == {FALSE}
    assert len(models.screen.pairs) > 3
    assert "contradiction" in kinds(grade)


def test_a_looping_answer_is_read_no_longer_than_an_ordinary_one():
    models = fake_models("large")
    loop = " ".join(f"{FALSE[:-1]} in a wire of {size} ohms or more." for size in range(3, 200))
    assert Grader(models).grade(SOURCE, loop).reward < 0.1
    assert len(models.screen.pairs) <= constants.REPEATS_READ + 2
    assert len(models.nli.pairs) <= constants.MOST_READ_CLOSELY


@pytest.mark.parametrize("end", ["never raises the", "does not", "is 6 / 2 =", "cannot, and"])
def test_a_sentence_that_breaks_off_is_not_false(grader, end):
    assert grader.grade(SOURCE, f"{GOOD} The voltage of a current {end}").guards["truth"] == 1


def test_a_last_sentence_that_only_lacks_its_full_stop_is_read(grader):
    assert "contradiction" in kinds(grader.grade(SOURCE, f"{GOOD} {FALSE[:-1]}"))


def test_the_main_cause_comes_first_and_another_language_stands_alone(grader):
    spanish = "La corriente eléctrica es el flujo de carga que pasa por un conductor. " * 3
    assert kinds(grader.grade(SOURCE, spanish)) == ["language"]
    assert "copied" in grader.grade(SOURCE, SOURCE).findings[0].message


@pytest.mark.parametrize("count", range(1, len(SENTENCES)))
def test_a_perfect_order_is_not_rounded_past_one(grader, count):
    assert 0 < grader.grade(GOOD, " ".join(SENTENCES[:count])).entailment_chain <= 1


def test_a_grader_pickles(grader):
    assert pickle.loads(pickle.dumps(grader)).grade(SOURCE, GOOD) == grader.grade(SOURCE, GOOD)


@given(st.lists(st.sampled_from([*GOOD.split(), *".\n#*$=^?9"]) | st.text(max_size=4), max_size=60))
def test_any_response_gets_scores_from_zero_to_one(grader, pieces):
    grade = grader.grade(SOURCE, " ".join(pieces))
    scores = [*(grade[name] for name in METRICS), *grade.guards.values(), grade.reward]
    assert all(0 <= score <= 1 for score in scores)
    json.dumps(grade.to_dict(), allow_nan=False)


def test_a_key_that_is_nested_too_deeply_is_bad_input(grader):
    with pytest.raises(InputError, match="key: expected"):
        grader.grade(SOURCE, GOOD, key='{"facts": ' + "[" * 100_000)
