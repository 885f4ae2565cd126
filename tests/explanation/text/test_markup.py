import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutorium.explanation.text.markup import read_page
from tutorium.support.answers import answer_spans

PIECES = [*"*_`$#|\\[]()<>&{}.\n -", "```", "<think>", "</think>", "<!--", "Word ", "é", "\u200b"]


def seen(raw):
    return [sentence.text for sentence in read_page(raw, answer_spans(raw)).sentences]


@pytest.mark.parametrize(
    "raw",
    [
        "Ice **melts** when *warmed*.",
        "- Ice melts when warmed.",
        "> 1. Ice `melts` when warmed.",
        "Ice [melts](https://example.org/ice) when <b>warmed</b>.",
        "Ice&nbsp;melts when warmed. 😊",
        "Iсe mel\u200bts when warmed.",
        "```\nIce melts when warmed.\n```",
        "Ice melts when warmed.\r\n\r\n---\r\n",
    ],
)
def test_formatting_and_lookalike_letters_are_removed(raw):
    assert seen(raw) == ["Ice melts when warmed."]


@pytest.mark.parametrize(
    "raw",
    [
        "<think>Secret plan.</think>Ice melts.",
        "Ice melts.<think>Secret plan.",
        "Secret plan.</think>Ice melts.",
        "<THINKING>Secret <think>plan</think> here.</THINKING>Ice melts.",
        "Ice melts.<!-- Secret plan. -->",
        '<span style="display:none">Secret plan.</span>Ice melts.',
    ],
)
def test_thinking_and_hidden_text_are_not_read(raw):
    assert seen(raw) == ["Ice melts."]


@pytest.mark.parametrize(
    ("raw", "shown"),
    [
        ("The `<div>` element groups, and `</div>` ends it.", None),
        ("The <a> tag makes a link.", None),
        ("<p> starts a paragraph, and </p> ends it.", None),
        ("Put <b> before a word and </b> after it.", None),
        ("Use <br> for a new line.", None),
        ("A comment starts with `<!--` and is not shown.", None),
        ('Write `<a href="x">here</a>` for a link.', None),
        ("The &lt;span&gt; element is inline.", "The <span> element is inline."),
        ("<p>The <code>&lt;li&gt;</code> tag is <em>small</em>.</p>", "The <li> tag is small."),
    ],
)
def test_tags_that_the_text_speaks_of_are_kept(raw, shown):
    assert seen(raw) == [shown or raw.replace("`", "")]


def test_a_row_is_read_with_the_names_of_its_columns():
    raw = "| Day | Mass |\n|---|--:|\n| 8 | 4 g. Half is gone. |\nSo it falls."
    assert [(part.kind, part.statement) for part in read_page(raw).sentences] == [
        ("heading", "Day | Mass"),
        ("row", "Day: 8; Mass: 4 g. Half is gone.."),
        ("prose", "So it falls."),
    ]


def test_products_and_prices_are_not_taken_for_markup():
    text = "It costs $3 or $4, and 3*4*5 is 60."
    assert seen(text) == [text]


def test_headings_formulas_and_code_are_told_from_prose():
    raw = "## Speed\n\nIt is a rate.\n\n$$v = \\frac{d}{t}$$\n\n```python\nv = d / t\n```"
    kinds = [sentence.kind for sentence in read_page(raw).sentences]
    assert kinds == ["heading", "prose", "formula", "code"]


def test_a_run_on_sentence_is_cut_and_loses_no_word():
    text = ", and ".join(f"the ice in glass {number} melts" for number in range(60))
    assert max(map(len, seen(text))) <= 320
    assert " ".join(seen(text)) == text


def test_a_span_points_into_the_raw_text():
    raw = "<think>Hmm.</think># Title\n\nIce **melts** here. So it drips."
    start, end = read_page(raw, answer_spans(raw)).sentences[1].span
    assert raw[start:end] == "Ice **melts** here."


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_markup_gives_spans_inside_the_text(raw):
    for sentence in read_page(raw, answer_spans(raw)).sentences:
        assert 0 <= sentence.span[0] < sentence.span[1] <= len(raw)
