import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutorium.explanation.text.sentences import clauses_of, sentence_spans, split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["Ice floats.", "Why?", "It is less dense!"],
        ["Dr. Lee met J. J. Thomson, e.g. in Fig. 2 of the book.", "He left."],
        ["The push is 10 N.", "Friction takes 2.5 N."],
        ["So 5! = 120 and n! grows fast.", "That leaves 4!.", "Divide by it."],
        ['She said "stop."', "They did."],
        ["A stray mark hides no end.`", "This is the next."],
        ["The U.S. Senate has 100 seats.", "pH is another matter."],
        ["Count 1, 2, ... and go on.", "Then stop."],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_wrapped_lines_are_joined_and_list_items_are_not():
    text = (
        "A long line of an old book is wrapped by its printer just before\nLondon is named.\n"
        "1. First item\n2. Second item\n\na new paragraph"
    )
    assert split_sentences(text) == [
        "A long line of an old book is wrapped by its printer just before London is named.",
        "1. First item",
        "2. Second item",
        "a new paragraph",
    ]


def test_only_a_compound_sentence_has_clauses():
    compound = "Ice is less dense than water, so it floats on a lake, and melts."
    assert clauses_of(compound) == ["Ice is less dense than water", "so it floats on a lake"]
    assert clauses_of("Ice, snow and hail are all frozen water.") == []


@given(st.text(alphabet='aB1 .!?\n"-:'))
def test_no_character_is_lost(text):
    kept = "".join(text[start:end] for start, end in sentence_spans(text))
    assert "".join(kept.split()) == "".join(text.split())
