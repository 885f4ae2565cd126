import textwrap

import pytest

from tests.course.documents import paragraph, read, text_of

PARAGRAPHS = [paragraph(number) for number in range(3)]


@pytest.mark.parametrize("gap", ["\n", "\n\n", "\n \n\n"])
@pytest.mark.parametrize("width", [50, 10_000])
def test_paragraphs_are_found_however_they_are_wrapped(tmp_path, gap, width):
    text = gap.join(textwrap.fill(one, width) for one in PARAGRAPHS)
    found = text_of(read(tmp_path, "a.txt", text))
    assert found.split() == " ".join(PARAGRAPHS).split()
    if (gap, width) != ("\n", 50):  # there, a full last line hides the paragraph's end
        assert found.split("\n\n") == PARAGRAPHS


def test_a_gutenberg_book_loses_its_licence_and_keeps_its_chapters(tmp_path):
    text = (
        f"Title: Machines\n\n{paragraph(5)}\n\n*** START OF THE PROJECT GUTENBERG EBOOK X ***\n\n"
        f"CHAPTER I. LEVERS\n\n{paragraph(0, 10)}\n\nCHAPTER II. PULLEYS\n\n{paragraph(1, 10)}\n\n"
        f"*** END OF THE PROJECT GUTENBERG EBOOK X ***\n\n{paragraph(6, 20)}"
    )
    result = read(tmp_path, "a.txt", text)
    assert [(e.title, e.text) for e in result.excerpts] == [
        ("LEVERS", paragraph(0, 10)),
        ("PULLEYS", paragraph(1, 10)),
    ]
    assert list(result.words_left_out()) == ["boilerplate"]


@pytest.mark.parametrize("suffix", ["md", "txt"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_gives_the_same_excerpts(tmp_path, suffix, encoding):
    text = (
        f"---\nsubject: physics\n---\n# Levers\n\n{paragraph(0, 10)} The café’s lever – “ours”.\n"
    )
    clean = read(tmp_path, f"a.{suffix}", text)
    assert "café’s lever – “ours”" in text_of(clean)
    saved = read(tmp_path, f"a.{suffix}", text.replace("\n", "\r\n").encode(encoding))
    assert saved.excerpts == clean.excerpts


@pytest.mark.parametrize("suffix", ["md", "txt"])
def test_a_table_under_a_rule_of_dashes_keeps_its_columns(tmp_path, suffix):
    table = "  Tool       Class\n  ---------- ------\n  bottle key second\n  crowbar    first\n"
    assert text_of(read(tmp_path, f"a.{suffix}", f"{PARAGRAPHS[0]}\n\n{table}")).endswith(
        "| Tool | Class |\n|---|---|\n| bottle key | second |\n| crowbar | first |"
    )


def test_such_a_table_in_a_listing_stays_as_it_was_printed(tmp_path):
    listing = "```\nname  size\n----  ----\nlever 3\n```"
    assert text_of(read(tmp_path, "a.md", f"{PARAGRAPHS[0]}\n\n{listing}")).endswith(listing)


def test_an_opening_list_of_the_later_headings_is_contents(tmp_path):
    names = ["Basics", "Levers", "Pulleys", "Springs"]
    contents = "\n".join(f"- {name}" for name in names)
    sections = [f"{name}\n\n{paragraph(number, 10)}" for number, name in enumerate(names)]
    result = read(tmp_path, "a.txt", "\n\n".join([contents, *sections]))
    assert [excerpt.title for excerpt in result.excerpts] == names
    assert list(result.words_left_out()) == ["contents or index"]


def test_a_terminals_colour_codes_are_removed(tmp_path):
    assert text_of(read(tmp_path, "a.txt", f"\x1b[1;32m{PARAGRAPHS[0]}\x1b[0m")) == PARAGRAPHS[0]


def test_a_foreign_section_is_left_out_and_a_foreign_file_is_kept_with_a_note(tmp_path):
    german = "Der Hebel ist eine Stange, die sich um einen festen Punkt dreht und Kraft spart. " * 9
    sections = [paragraph(0, 10), paragraph(1, 10), german]
    text = "".join(f"# Part {number}\n\n{one}\n\n" for number, one in enumerate(sections))
    mixed = read(tmp_path, "a.md", text)
    assert [excerpt.text for excerpt in mixed.excerpts] == sections[:2]
    assert (list(mixed.words_left_out()), mixed.notes) == (["not English"], [])
    whole = read(tmp_path, "a.md", german)
    assert text_of(whole) == german.strip()
    assert "cannot be graded" in whole.notes[0]
