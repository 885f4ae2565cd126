import json
import math
import pickle
import unicodedata
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.explanation.fakes import WordNli, fake_models
from tests.explanation.texts import FALSE, GOOD, SENTENCES, SOURCE
from tutorium.errors import InputError
from tutorium.explanation import METRICS, SUBJECTS, Grader, GradeRequest, limits
from tutorium.explanation.connectives import without_connectives
from tutorium.explanation.markup import read_page
from tutorium.explanation.response import analyse_response
from tutorium.explanation.source import analyse_source
from tutorium.explanation.subjects import weights_for
from tutorium.explanation.verdicts import judge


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


@pytest.mark.parametrize("response", ["", " \n", "---", f"<think>{GOOD}", f"{GOOD}</think>"])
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
    models = fake_models()
    models.screen = WordNli()
    grade = Grader(models).grade(SOURCE, f"{GOOD} {FALSE}")
    assert {claim for _, claim in models.nli.pairs} == {FALSE}
    assert len(models.screen.pairs) > 3
    assert "contradiction" in kinds(grade)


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


@pytest.mark.parametrize("text", ["Therefore.", "For example:", "# In summary", "Thus. Hence, x."])
def test_sentences_of_connectives_alone_are_graded_and_earn_nothing(grader, text):
    assert 0 < grader.grade(SOURCE, text).reward < 0.01
    assert 0 < grader.grade(text, text).reward < 0.01
    assert grader.grade(SOURCE, f"{GOOD}\n\n{text}").reward < grader.grade(SOURCE, GOOD).reward


def test_connectives_in_the_source_do_not_hide_a_verbatim_copy(grader):
    source = f"{SOURCE} Therefore current flows. For example:\n\nHowever, wires resist."
    assert grader.grade(source, source).copy_rate == 1


@pytest.mark.parametrize("text", ["Heat builds in short circuits.", "However large, it sinks."])
def test_words_that_only_look_like_a_connective_are_kept(text):
    assert without_connectives(f"In short, {text}") == text


def test_the_similarities_are_not_scanned_again_for_every_claim():
    class Counted(np.ndarray):
        scans = 0

        def max(self, *arguments, **options):
            Counted.scans += 1
            return np.asarray(self).max(*arguments, **options)

    models, page = fake_models(), read_page(GOOD)
    source = analyse_source(SOURCE, None, None, models)
    vectors = models.embedder.embed([sentence.text for sentence in page.sentences])
    response = analyse_response(page, vectors, source)
    response = replace(response, similarity=response.similarity.view(Counted))
    judge([(source, response)], models.nli, None)
    assert Counted.scans == 1
