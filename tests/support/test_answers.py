import random

import pytest

from tutorium.errors import InputError
from tutorium.support.answers import (
    answer_of,
    answer_spans,
    began_in_reasoning,
    opens_reasoning,
)

PLAN, ANSWER = "We need a secret plan.", "Ice melts."
FINAL = "<|end|><|start|>assistant<|channel|>final<|message|>"
PAIRS = [
    ("<think>", "</think>"),
    ("<THINKING>", "</THINKING>"),
    ('<reasoning effort="high">', "</reasoning>"),
    ("<thought>", "</thought>"),
    ("<seed:think>", "</seed:think>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|channel>thought\n", "<channel|>"),
    ("<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>"),
    ("<|begin_of_thought|>", "<|end_of_thought|><|begin_of_solution|>"),
    ("<|channel|>analysis<|message|>", FINAL),
    ("<|start|>assistant<|channel|>analysis<|message|>", FINAL),
    ("analysis", "assistantfinal"),
]


@pytest.mark.parametrize(("opening", "closing"), PAIRS)
def test_reasoning_is_no_answer_whether_closed_unclosed_or_only_closed(opening, closing):
    assert answer_of(f"{opening}{PLAN}{closing}{ANSWER}") == ANSWER
    assert answer_of(f"{opening}{PLAN}{closing}") == ""
    assert answer_of(f"{opening}{PLAN}") == ""
    assert answer_of(f"{PLAN}{closing}{ANSWER}") == ANSWER
    assert began_in_reasoning(f"{PLAN}{closing}{ANSWER}")
    assert not began_in_reasoning(f"{opening}{PLAN}{closing}{ANSWER}")


@pytest.mark.parametrize(("opening", "closing"), PAIRS[:-1])
def test_a_prompt_can_open_the_reasoning(opening, closing):
    assert opens_reasoning(f"user: Explain.\nassistant: {opening}\n")
    assert not opens_reasoning(f"user: Explain.\nassistant: {opening}\n\n{closing}\n\n")
    assert not opens_reasoning(f"system: Reason after {opening} if you like.\nassistant:")
    assert answer_of(PLAN, in_reasoning=True) == ""
    assert answer_of(f"{PLAN}{closing}{ANSWER}", in_reasoning=True) == ANSWER
    assert answer_of(f"{opening}{PLAN}{closing}{ANSWER}", in_reasoning=True) == ANSWER


@pytest.mark.parametrize(
    "content",
    [
        f"{ANSWER}<think>{PLAN}",
        f"<think>Secret <think>plan</think> here.</think>{ANSWER}",
        f"<|channel|>final<|message|>{ANSWER}<|return|>",
        f"final{ANSWER}",
        f"analysis{PLAN}assistantcommentary to=functions.look json{{}}assistantfinal{ANSWER}",
        f"<|channel|>commentary to=look <|constrain|>json<|message|>{{}}<|call|>{FINAL}{ANSWER}",
        [{"type": "thinking", "thinking": [{"type": "text", "text": PLAN}]}, {"text": ANSWER}],
        [{"type": "reasoning", "text": PLAN}, {"type": "text", "text": "Ice "}, "melts."],
    ],
)
def test_only_the_answer_is_left(content):
    assert answer_of(content) == ANSWER


@pytest.mark.parametrize(
    "text",
    [
        "analysis of variance compares means.",
        "Analysis splits a whole. The final step joins it.",
        "finally, ice melts.",
        "[Think] about why ice melts.",
        "A model writes `<think>` first and `</think>` after.",
        "If x < thought and y > 2, stop.",
    ],
)
def test_ordinary_words_are_no_markers(text):
    assert answer_of(text) == text


def test_content_is_null_text_or_parts():
    assert answer_of(None) == answer_of([{"type": "thinking", "thinking": PLAN}]) == ""
    with pytest.raises(InputError, match="not int"):
        answer_of(7)


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Ice melts. Water boils at 10", "Ice melts."),
        ("Ice melts. Pi is 3.", "Ice melts."),
        ("Ice melts. It takes approx. two", "Ice melts."),
        ("Ice **melts.** Water boils.", "Ice **melts.** Water boils."),
        ("- ice melts\n- water boils at 1", "- ice melts"),
        ("<think>A plan. More.</think>Ice never", ""),
        ("Ice melts<think>A plan. More", "Ice melts"),
        ('{"topic": "ice"} since the', '{"topic": "ice"}'),
        ('{"strategy": 0} since the', '{"strategy": 0}'),
        ('{\n  "strategy": 0\n  } since the', '{\n  "strategy": 0\n  }'),
    ],
)
def test_an_answer_that_is_cut_off_ends_at_its_last_whole_sentence(text, left):
    assert answer_of(text, cut_off=True) == left


def test_spans_are_in_order_and_hold_no_marker():
    chance, pieces = random.Random(0), [piece for pair in PAIRS[:-1] for piece in pair]
    for _ in range(500):
        raw = "".join(chance.choices([*pieces, *[" Word. "] * 20], k=8))
        spans = answer_spans(raw)
        edges = [edge for span in spans for edge in span]
        assert edges == sorted(edges)
        assert {word for start, end in spans for word in raw[start:end].split()} <= {"Word."}
