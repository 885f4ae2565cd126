"""A passage says what the PDF shows, however it is turned or drawn."""

import math

import pytest

from tests.course.documents import (
    SCANNED_PAGE,
    Text,
    column,
    draw,
    paragraph,
    pdf,
    read,
    text_of,
)

ONE, TWO = paragraph(0), paragraph(1)
SIDE = 1000
STRUCK = "deleted, struck out or hidden"


def content(texts, angle=0, state=""):
    """Turned about the middle of the page."""
    cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    turn = f"1 0 0 1 500 500 cm {cosine:f} {sine:f} {-sine:f} {cosine:f} 0 0 cm"
    opening = f"q {state} {turn} 1 0 0 1 -500 -500 cm ".encode()
    return opening + b"".join(draw(text, SIDE) for text in texts) + b"Q "


def ingested(folder, *pages, settings=""):
    return read(folder, "a.pdf", pdf(pages, size=(SIDE, SIDE), page_settings=settings))


def word_by_word(text, x, y):
    """Courier's letters are 0.6 of its size wide."""
    return [
        Text(word, x + 6 * len(" ".join([*line.text.split()[:index], ""])), line.y, font="code")
        for line in column(text, x, y, 60)
        for index, word in enumerate(line.text.split())
    ]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("angle", [0, 3, 30, 45, 90, 135, 180, 200, 270, 357])
def test_text_reads_the_same_at_every_angle(tmp_path, angle, rotation):
    for texts in (column(ONE, 300, 400), word_by_word(ONE, 300, 400)):
        result = ingested(tmp_path, content(texts, angle), settings=f"/Rotate {rotation}")
        assert text_of(result) == ONE


@pytest.mark.parametrize("angle", [40, 90, 180, 270])
def test_a_sideways_paragraph_is_read_and_a_label_is_noted(tmp_path, angle):
    page = content(column(f"{ONE} {ONE}", 300, 60)) + content(column(TWO, 300, 400), angle)
    result = ingested(tmp_path, page + content([Text("Load in newtons", 400, 700)], 320))
    assert text_of(result) == f"{ONE} {ONE}\n\n{TWO}"
    assert result.words_left_out() == {"figure labels and captions": 3}


def test_a_stamp_on_every_margin_is_left_out(tmp_path):
    stamp = content([Text("This copy is for the use of one reader.", 300, 30)], 90)
    result = ingested(tmp_path, *(content(column(text, 300, 400)) + stamp for text in (ONE, TWO)))
    assert text_of(result) == f"{ONE}\n\n{TWO}"
    assert result.words_left_out() == {"running headers and footers": 18}


@pytest.mark.parametrize("shift", [0, 0.3, -0.6, 1])
def test_text_that_is_drawn_again_is_read_once(tmp_path, shift):
    def lines(at):
        return [
            line._replace(font="code") for line in column(f"{ONE} {TWO}", 300 + at, 400 + at, 60)
        ]

    for copy in (lines(shift), word_by_word(f"{ONE} {TWO}", 300 + shift, 400 + shift)):
        assert text_of(ingested(tmp_path, content(lines(0) + copy))) == f"{ONE} {TWO}"


def test_a_transcript_is_read_only_where_it_is_all_there_is(tmp_path):
    transcript = content(column(ONE.replace("lever", "Iever"), 300, 401), state="3 Tr")
    assert "Iever" in text_of(ingested(tmp_path, SCANNED_PAGE + b" " + transcript))
    page = SCANNED_PAGE + b" " + transcript + content(column(ONE, 300, 400))
    assert text_of(ingested(tmp_path, page)) == ONE


@pytest.mark.parametrize("state", ["3 Tr", "1 g"])
def test_text_that_cannot_be_seen_is_left_out(tmp_path, state):
    page = content(column(ONE, 300, 400)) + content(column(TWO, 300, 500), state=state)
    result = ingested(tmp_path, page)
    assert (text_of(result), result.words_left_out()) == (ONE, {STRUCK: len(TWO.split())})


def test_white_text_on_a_ground_is_read(tmp_path):
    page = b"200 200 700 600 re f " + content(column(ONE, 300, 400), state="1 g")
    assert text_of(ingested(tmp_path, page)) == ONE


@pytest.mark.parametrize(
    ("marks", "settings", "expected"),
    [
        (b"384 603 m 396 603 l S", "", "75"),
        (b"384 602.6 12 0.6 re f", "", "75"),
        (
            b"",
            "/Annots [<< /Subtype /StrikeOut /Rect [384 598 396 608] "
            "/QuadPoints [384 608 396 608 384 598 396 598] >>]",
            "75",
        ),
        (b"384 598.5 m 396 598.5 l S", "", "6075"),
        (b"0 603 m 1000 603 l S", "", "6075"),
    ],
)
def test_a_line_through_letters_removes_them(tmp_path, marks, settings, expected):
    line = Text("The lever has 6075 notches on each of its sides.", 300, 400, font="code")
    result = ingested(tmp_path, content([line]) + marks, settings=settings)
    assert text_of(result) == line.text.replace("6075", expected)


def test_the_symbol_font_gives_its_own_signs(tmp_path):
    page = (
        b"BT 300 600 Td /roman 10 Tf (The gap in the lever is ) Tj /symbol 10 Tf (\xb3 8 m) Tj "
        b"/roman 10 Tf (m at all times.) Tj ET"
    )
    text = text_of(ingested(tmp_path, page)).replace("µ", "μ")
    assert text == "The gap in the lever is ≥ 8 μm at all times."


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        (b"(It is 10) Tj 4 Ts (3) Tj 0 Ts", "It is 10^3"),
        (b"(Its radius) Tj /roman 7 Tf 4 Ts (4) Tj 0 Ts", "Its radius^4"),
        (b"/roman 7 Tf 4 Ts (14) Tj 0 Ts /roman 10 Tf (C) Tj", "^14 C"),
        (b"[(The mean \\257) 400 (x)] TJ", "The mean x\u0304"),
    ],
)
def test_powers_and_accents_stay(tmp_path, shown, expected):
    rest = "is what we have to find in each of the trials."
    page = b"BT 300 600 Td /roman 10 Tf %b /roman 10 Tf ( %b) Tj ET" % (shown, rest.encode())
    assert text_of(ingested(tmp_path, page)) == f"{expected} {rest}"
