import pytest

from tutorium.explanation.text.stances import Stance, stances_of


@pytest.mark.parametrize(
    "texts",
    [
        ["Many people think that ice sinks.", "In fact it floats."],
        ["You might think ice sinks, but it floats."],
        ["A common mistake is to write 2^3 = 6."],
        ["Some write 1/2 + 1/3 = 2/5.", "That is wrong."],
    ],
)
def test_a_mistake_that_is_named_as_one_is_only_reported(texts):
    assert stances_of(texts)[0] is Stance.REPORTED


def test_a_belief_that_is_left_standing_is_asserted():
    texts = ["Many people think that ice sinks.", "Lakes freeze in winter."]
    assert stances_of(texts) == [Stance.ASSERTED] * 2


@pytest.mark.parametrize("denial", ["That is false.", "Everything above is a lie."])
def test_a_sentence_can_be_taken_back(denial):
    assert stances_of(["Ice floats.", denial])[0] is Stance.DENIED


def test_a_bare_statement_is_quoted_when_only_its_neighbour_calls_it_a_mistake():
    assert stances_of(["Ice sinks.", "Not true, since lakes freeze on top."])[0] is Stance.QUOTED
    assert stances_of(["A common mistake:", "Ice sinks."])[1] is Stance.QUOTED
