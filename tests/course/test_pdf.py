import pytest

from tests.course.documents import SCANNED_PAGE, Text, column, draw, paragraph, pdf, read, text_of


def two_columns(number):
    left = column(paragraph(2 * number, 10), 60, 100, characters=45)
    right = column(paragraph(2 * number + 1, 10), 320, 100, characters=45)
    return left, right


@pytest.mark.parametrize("drawn", ["by column", "right first", "by row"])
def test_two_columns_are_read_one_after_the_other(tmp_path, drawn):
    left, right = two_columns(0)
    orders = {
        "by column": left + right,
        "right first": right + left,
        "by row": sorted(left + right, key=lambda text: text.y),
    }
    page = [Text("Simple Machines and How They Are Studied", 130, 60, 18), *orders[drawn]]
    result = read(tmp_path, "a.pdf", pdf([page]))
    assert text_of(result) == f"{paragraph(0, 10)}\n\n{paragraph(1, 10)}"
    assert result.excerpts[0].title == "Simple Machines and How They Are Studied"


@pytest.mark.parametrize("turned", [False, True])
def test_running_headers_go_and_a_paragraph_runs_on_across_pages(tmp_path, turned):
    whole = paragraph(0, 24)
    lines = [text.text for text in column(whole, 0, 0, characters=60)]
    pages = [
        [
            Text(f"Machines, {'part one' if number < 2 else 'part two'}", 60, 40, 8),
            *(Text(line, 60, 100 + 12 * row) for row, line in enumerate(lines[7 * number :][:7])),
            Text(f"Page {number + 11} of 90", 280, 760, 8),
        ]
        for number in range(4)
    ]
    result = read(tmp_path, "a.pdf", pdf(pages, turned=turned))
    assert " ".join(text_of(result).split()) == whole
    assert list(result.words_left_out()) == ["running headers and footers"]


def test_hyphens_and_ligatures_are_mended(tmp_path):
    lines = [
        "A long-range force needs no contact, and the ﬁrst careful measure-",
        "ment of one was made with a balance. Gravity is also a long-",
        "range force, and it acts on every body that has any mass at all.",
    ]
    page = [Text(line, 60, 100 + 12 * row) for row, line in enumerate(lines)]
    text = text_of(read(tmp_path, "a.pdf", pdf([page])))
    assert "the first careful measurement of one" in text
    assert "also a long-range force" in text


@pytest.mark.parametrize(
    ("before", "after", "word"),
    [
        ("beginner-", "friendly", "beginner-friendly"),
        ("feed-", "back", "feedback"),
        ("hydro-", "dynamical", "hydrodynamical"),
        ("eigen-", "vector", "eigenvector"),
    ],
)
def test_the_dictionary_settles_a_hyphen_that_the_file_does_not(tmp_path, before, after, word):
    lines = [f"We go back to feed the reader a sentence with the word {before}", f"{after} in it."]
    page = [Text(line, 60, 100 + 12 * row) for row, line in enumerate(lines)]
    assert text_of(read(tmp_path, "a.pdf", pdf([page]))).endswith(f"word {word} in it.")


def test_a_short_last_line_under_an_indented_first_one_is_kept(tmp_path):
    opening = "A lever with a long arm needs little force, and that is why builders rely on"
    page = [Text(opening, 75, 100), Text("it.", 60, 112)]
    assert text_of(read(tmp_path, "a.pdf", pdf([page]))) == f"{opening} it."


def test_headings_are_found_in_a_file_with_one_type_throughout(tmp_path):
    page = [Text("Levers and Their Uses", 60, 150), *column(paragraph(0, 10), 60, 174)]
    page += [Text("Pulleys", 60, 330), *column(paragraph(1, 10), 60, 354)]
    excerpts = read(tmp_path, "a.pdf", pdf([page])).excerpts
    assert [excerpt.title for excerpt in excerpts] == ["Levers and Their Uses", "Pulleys"]


def test_bullets_that_are_drawn_as_shapes_make_a_list(tmp_path):
    texts = [*column(paragraph(0, 10), 60, 100), Text("load", 90, 250), Text("effort", 90, 262)]
    dots = b"".join(b"78 %d 3 3 re f\n" % (792 - y + 2) for y in (250, 262))
    page = b"".join(draw(text, 792) for text in texts) + dots
    assert text_of(read(tmp_path, "a.pdf", pdf([page]))).endswith("\n\n- load\n- effort")


def test_a_header_close_above_the_text_goes_and_a_footnote_stays_whole(tmp_path):
    note = column(paragraph(5, 4), 60, 700, characters=124, size=8)
    assert note[1].text[0].islower()
    pages = [
        [Text(f"Machines {number}", 60, 86), *column(paragraph(number, 20), 60, 100), *lines]
        for number, lines in enumerate([[], note[:1], note[1:]])
    ]
    found = text_of(read(tmp_path, "a.pdf", pdf(pages))).split("\n\n")
    assert found == [paragraph(0, 20), paragraph(1, 20), paragraph(5, 4), paragraph(2, 20)]


def test_a_figure_is_taken_out_of_the_sentence_that_it_interrupts(tmp_path):
    lines = column(paragraph(0, 12), 60, 100)
    assert lines[4].text[0].islower()
    figure = [
        Text("0.0    0.5    1.0", 200, 200, 7),
        Text("load (N)", 220, 215, 7),
        Text("Figure 1: The load that each lever can carry, by its length.", 60, 240, 9),
    ]
    page = [*lines[:4], *figure, *(text._replace(y=text.y + 150) for text in lines[4:])]
    assert text_of(read(tmp_path, "a.pdf", pdf([page]))) == paragraph(0, 12)


def test_contents_and_references_go_and_origins_name_page_and_heading(tmp_path):
    contents = [Text("Contents", 60, 150, 16, "bold")]
    contents += [Text(f"{n} Topic {'. ' * 30}{n + 1}", 60, 170 + 14 * n) for n in range(1, 5)]
    body = [
        Text("1 Levers", 60, 150, 16, "bold"),
        *column(f"{paragraph(0, 10)[:-1]} [2].", 60, 180),
    ]
    references = [Text("References", 60, 150, 16, "bold")]
    references += [
        Text(f"[{n}] Author, A. On machines. Journal of Tests, 199{n}.", 60, 170 + 14 * n)
        for n in range(1, 5)
    ]
    data = pdf([contents, body, references], info="/Subject (Physics)")
    result = read(tmp_path, "a.pdf", data)
    (excerpt,) = result.excerpts
    assert (excerpt.text, excerpt.title, excerpt.subject) == (paragraph(0, 10), "Levers", "physics")
    assert (excerpt.origin.page, excerpt.origin.heading) == (2, "1 Levers")
    assert set(result.words_left_out()) == {"contents or index", "references and links"}


def test_code_keeps_its_indents_and_formulas_their_powers(tmp_path):
    page = [
        *column(paragraph(0, 10), 60, 100),
        Text("E = mc", 250, 230),
        Text("2", 280.5, 226, 7),
        Text("for load in loads:", 60, 260, font="code"),
        Text("print(load)", 84, 272, font="code"),
    ]
    text = text_of(read(tmp_path, "a.pdf", pdf([page])))
    assert text.endswith("\n\nE = mc^2\n\n```\nfor load in loads:\n    print(load)\n```")


def test_a_table_keeps_its_columns(tmp_path):
    rows = [("Machine", "Input", "Gain"), ("lever", "", "3"), ("pulley", "rope", "2")]
    page = column(paragraph(0, 10), 60, 100) + [
        Text(cell, 60 + 150 * across, 250 + 14 * down)
        for down, row in enumerate(rows)
        for across, cell in enumerate(row)
    ]
    assert "| lever |  | 3 |\n| pulley | rope | 2 |" in text_of(
        read(tmp_path, "a.pdf", pdf([page]))
    )


def test_slides_keep_titles_and_bullets_and_lose_labels(tmp_path):
    pages = [
        [
            Text(f"• {paragraph(number, 1)}", 40, 140, 18),
            Text("• Short point", 40, 180, 18),
            Text("pivot", 600, 400, 14),
            Text(title, 40, 60, 32),
        ]
        for number, title in enumerate(["Levers", "Pulleys", "Springs"])
    ]
    result = read(tmp_path, "a.pdf", pdf(pages, size=(800, 600)))
    assert text_of(result).startswith(f"## Levers\n\n- {paragraph(0, 1)}\n- Short point\n\n## Pull")
    assert result.words_left_out() == {"figure labels and captions": 3}


def test_a_scanned_page_among_others_is_named(tmp_path):
    result = read(tmp_path, "a.pdf", pdf([column(paragraph(0, 10), 60, 200), SCANNED_PAGE]))
    assert text_of(result) == paragraph(0, 10)
    assert result.describe_omissions().endswith("no text on page 2")


def test_a_title_cut_in_the_middle_of_a_character_is_passed_over(tmp_path):
    data = pdf([column(paragraph(0, 10), 60, 100)], info="/Title <FEFF0041D83D>")
    assert text_of(read(tmp_path, "a.pdf", data)) == paragraph(0, 10)
