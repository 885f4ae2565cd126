import random

from tests.explanation.fakes import fake_models
from tests.explanation.texts import FALSE, GOOD, SENTENCES, SOURCE
from tutorium.explanation import Grader, reading_level

GRADER = Grader(fake_models())


def grade(response, **graph):
    return GRADER.grade(SOURCE, response, **graph)


def test_a_concept_counts_when_explained_and_hardly_when_listed():
    graph = {"concepts": ["voltage", "resistance"]}
    assert grade(GOOD, **graph).concept_coverage > 0.75
    assert 0 < grade("Voltage, resistance.", **graph).concept_coverage < 0.2


def test_half_an_explanation_covers_less():
    assert grade(" ".join(SENTENCES[:3])).sentence_coverage < grade(GOOD).sentence_coverage - 0.2


def test_one_false_sentence_among_many_shows():
    true = [*SENTENCES, *(f"Wire {name} carries a current." for name in "abc")]
    assert grade(" ".join(true)).contradiction > 0.85
    assert grade(" ".join([*true[:5], FALSE, *true[5:]])).contradiction < 0.5


def test_a_misconception_that_is_quoted_and_corrected_is_no_contradiction():
    corrected = grade(f"{GOOD} {FALSE} That is wrong, since every conductor opposes it.")
    assert corrected.guards["truth"] == 1


def test_coherence_falls_for_most_shuffles():
    good, rng = grade(GOOD), random.Random(0)
    shuffles = [grade(" ".join(rng.sample(SENTENCES, len(SENTENCES)))) for _ in range(20)]
    assert sum(other.entailment_chain < good.entailment_chain for other in shuffles) >= 16
    assert max(other.order for other in shuffles) <= good.order + 0.01


def test_one_sentence_is_coherent_unless_it_is_said_over_and_over():
    assert grade(SENTENCES[4]).entailment_chain > 0.7
    assert grade(" ".join([SENTENCES[4]] * 10)).entailment_chain < 0.2


def test_repetition_lowers_coherence_and_density():
    once, twice = grade(GOOD), grade(f"{GOOD} {GOOD}")
    assert twice.entailment_chain < once.entailment_chain
    assert twice.information_density < once.information_density


def test_an_example_needs_no_digit_or_name():
    plain = " ".join(SENTENCES[:-1])
    example = "Imagine water in a hose, where a harder push makes the current flow faster."
    assert grade(f"{plain} {example}").example_grounding > grade(plain).example_grounding + 0.3


def test_a_copy_is_seen_in_any_word_order():
    backwards = [" ".join(text.split()[::-1]).capitalize() for text in SOURCE[:-1].split(". ")]
    assert grade(". ".join(backwards) + ".").guards["own_words"] < 0.5
    assert grade(GOOD).guards["own_words"] > 0.95


def test_long_words_in_long_sentences_read_harder():
    hard = "Electromotive potential necessitates proportional conductivity considerations."
    assert reading_level(hard) > reading_level(GOOD) + 10
    assert grade(hard).readability_curve < grade(GOOD).readability_curve
