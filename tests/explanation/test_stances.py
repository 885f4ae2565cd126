import pytest

from tutorium.explanation.stances import Stance, stances_of


def test_a_belief_that_is_corrected_is_not_asserted():
    first, _ = stances_of(["Many people think that ice sinks.", "In fact it floats."])
    assert first == Stance("")


def test_a_belief_that_is_left_standing_is_asserted():
    texts = ["Many people think that ice sinks.", "Lakes freeze in winter."]
    assert stances_of(texts) == [Stance(text) for text in texts]


def test_only_the_turn_of_a_sentence_is_asserted():
    assert stances_of(["You might think ice sinks, but it floats."]) == [Stance("it floats.")]


@pytest.mark.parametrize("denial", ["That is false.", "Everything above is a lie."])
def test_a_sentence_can_be_taken_back(denial):
    assert stances_of(["Ice floats.", denial])[0] == Stance("Ice floats.", denied=True)
