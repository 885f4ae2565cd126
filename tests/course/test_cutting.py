import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.course.documents import paragraph, read, text_of
from tutorium.course.cleaning import clean
from tutorium.course.cutting import MAX_WORDS, cut
from tutorium.course.document import Block, BlockKind, Document
from tutorium.course.readers import markdown, text

MARKUP = [*"#*_`$|:[]()<>{}\\!-~@ \n", "\n\n", "```", "$$", "<!--", "-->", "---", "lever ", "1. "]


@given(st.lists(st.integers(1, 60), min_size=1, max_size=12))
def test_prose_is_cut_between_sentences_and_none_is_lost(lengths):
    paragraphs = [paragraph(number, length) for number, length in enumerate(lengths)]
    cuts = cut(Document([Block(BlockKind.PARAGRAPH, one) for one in paragraphs]))
    assert " ".join(piece.text for piece in cuts).split() == " ".join(paragraphs).split()
    for piece in cuts:
        assert piece.text.endswith(".")
        assert len(piece.text.split()) <= MAX_WORDS
        assert len(piece.text.split()) >= 80 or len(cuts) == 1


@given(
    st.lists(st.sampled_from(MARKUP), min_size=1, max_size=60), st.sampled_from([markdown, text])
)
def test_any_markup_gives_excerpts_without_placeholders(pieces, reader):
    document = reader.read(f"{paragraph(0)}\n\n{''.join(pieces)}".encode())
    clean(document)
    (piece,) = cut(document)
    assert paragraph(0) in piece.text
    assert piece.text.isascii() or "—" in piece.text


def test_sections_of_a_good_length_are_one_excerpt_each(tmp_path):
    sections = [f"## Part {number}\n\n{paragraph(number, 11)}" for number in range(4)]
    excerpts = read(tmp_path, "a.md", "\n\n".join(sections)).excerpts
    assert [(e.title, e.text) for e in excerpts] == [
        (f"Part {number}", paragraph(number, 11)) for number in range(4)
    ]


def test_a_formula_stays_with_the_sentences_around_it(tmp_path):
    middle = f"{paragraph(1, 9)[:-1]}:\n\n$$W = F d$$\n\nwhere {paragraph(2, 9)}"
    result = read(tmp_path, "a.md", f"{paragraph(0, 12)}\n\n{middle}\n\n{paragraph(3, 12)}")
    assert len(result.excerpts) > 1
    assert any(middle in excerpt.text for excerpt in result.excerpts)


def test_text_without_stops_and_long_tables_still_fit(tmp_path):
    table = "| Tool | Gain |\n|---|---|\n" + "| long lever | 3 |\n" * 200
    excerpts = read(tmp_path, "a.md", f"{'lever and ' * 600}\n\n{table}").excerpts
    assert max(len(excerpt.text.split()) for excerpt in excerpts) <= MAX_WORDS
    assert sum(excerpt.text.count("long lever") for excerpt in excerpts) == 200
    assert all("| Tool |" in excerpt.text for excerpt in excerpts if "long lever" in excerpt.text)


def test_a_long_listing_is_shortened_and_the_summary_says_so(tmp_path):
    code = "".join(f"load_{number} = lift({number})\n" for number in range(200))
    result = read(tmp_path, "a.md", f"{paragraph(0, 8)}\n\n```\n{code}```")
    assert text_of(result).endswith("...\n```")
    assert list(result.words_left_out()) == ["rest of a long listing"]


@pytest.mark.parametrize("heading", ["References", "Index", "Copyright", "Funding", "Outline"])
def test_a_chapter_that_only_sounds_like_boilerplate_is_kept(tmp_path, heading):
    result = read(tmp_path, "a.md", f"# {heading}\n\n{paragraph(0, 10)}")
    assert text_of(result) == paragraph(0, 10)


@pytest.mark.parametrize(
    ("extra", "reason"),
    [
        ("## Contents\n\n1. Levers\n2. Gears", "contents or index"),
        ("## Further reading\n\n- Author, A. (1999). On machines.", "references and links"),
        ("https://example.org/levers", "references and links"),
        ("© 2024 The School of Machines. All rights reserved.", "boilerplate"),
        ("Figure 3. A lever at rest.", "figure labels and captions"),
    ],
)
def test_what_teaches_nothing_is_left_out_with_its_reason(tmp_path, extra, reason):
    result = read(tmp_path, "a.md", f"# Levers\n\n{paragraph(0, 10)}\n\n{extra}")
    assert text_of(result) == paragraph(0, 10)
    assert list(result.words_left_out()) == [reason]


def test_an_edit_changes_the_id_of_its_own_excerpt_alone(tmp_path):
    def ids(numbers):
        sections = [f"# Part\n\n{paragraph(number, 11)}" for number in numbers]
        return [excerpt.id for excerpt in read(tmp_path, "a.md", "\n\n".join(sections)).excerpts]

    assert ids([5, 0, 1])[1:] == ids([0, 1])
    assert len(set(ids([0, 0]))) == 2
