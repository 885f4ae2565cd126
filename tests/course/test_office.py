import docx
import pptx
from docx.oxml import parse_xml
from pptx.util import Inches

from tests.course.documents import add_slide, paragraph, read, saved, text_of

BODY = paragraph(0, 10)
WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
MATH = 'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'


def add_box(shapes, text, top=4.0, font=None):
    frame = shapes.add_textbox(Inches(1), Inches(top), Inches(4), Inches(1)).text_frame
    frame.text = text
    for line in frame.paragraphs:
        line.runs[0].font.name = font


def test_a_slide_gives_its_bullets_code_groups_tables_and_notes(tmp_path):
    deck = pptx.Presentation()
    deck.core_properties.subject = "Physics"
    slide = add_slide(deck, "Levers", ["Three classes", "By the fulcrum"], notes=BODY)
    slide.placeholders[1].text_frame.paragraphs[1].level = 1
    add_box(slide.shapes.add_group_shape().shapes, "A longer arm needs less force", top=5.5)
    add_box(slide.shapes, "if load:\n    lift()", font="Consolas")
    add_box(slide.shapes, "pivot")
    cells = slide.shapes.add_table(2, 1, 0, Inches(7), Inches(2), Inches(1)).table
    cells.cell(0, 0).text, cells.cell(1, 0).text = "Tool", "crowbar"
    (excerpt,) = read(tmp_path, "a.pptx", saved(deck)).excerpts
    assert excerpt.text.split("\n\n") == [
        "## Levers",
        "- Three classes\n  - By the fulcrum",
        "```\nif load:\n    lift()\n```",
        "A longer arm needs less force",
        "| Tool |\n|---|\n| crowbar |",
        BODY,
    ]
    assert (excerpt.subject, excerpt.origin.page) == ("physics", 1)


def test_title_hidden_and_closing_slides_and_footers_are_left_out(tmp_path):
    deck = pptx.Presentation()
    add_slide(deck, "Machines", ["Autumn term"])
    for number in range(5):
        slide = add_slide(deck, f"Part {number}", [paragraph(number)])
        add_box(slide.shapes, "School of machines, week two", top=7)
    slide.element.set("show", "0")
    add_slide(deck, "Acknowledgements", [paragraph(9)])
    result = read(tmp_path, "a.pptx", saved(deck))
    assert text_of(result) == "\n\n".join(f"## Part {n}\n\n{paragraph(n)}" for n in range(4))
    assert set(result.words_left_out()) == {
        "boilerplate",
        "hidden slide",
        "running headers and footers",
    }


def test_a_handout_gives_its_headings_lists_tables_and_key_terms(tmp_path):
    handout = docx.Document()
    handout.sections[0].header.paragraphs[0].text = "School of machines"
    handout.add_heading("Levers", 1)
    line = handout.add_paragraph(f"{BODY} It turns on a ")
    for piece in ("ful", "crum"):  # Word cuts runs wherever an edit was made
        line.add_run(piece).bold = True
    line.add_run(" of 2 m")
    line.add_run("2").font.superscript = True
    handout.add_paragraph("Find the pivot", "List Number")
    handout.add_paragraph("Press down", "List Number")
    handout.add_paragraph("Mind your toes", "List Bullet")
    handout.add_paragraph("A lever at rest", "Caption")
    cells = handout.add_table(2, 2)
    for index, text in enumerate(["Tool", "Class", "crowbar", "first"]):
        cells.cell(*divmod(index, 2)).text = text
    (excerpt,) = read(tmp_path, "a.docx", saved(handout)).excerpts
    assert excerpt.text.split("\n\n") == [
        f"{BODY} It turns on a **fulcrum** of 2 m^2",
        "1. Find the pivot\n2. Press down\n- Mind your toes",
        "| Tool | Class |\n|---|---|\n| crowbar | first |",
    ]
    assert excerpt.title == excerpt.origin.heading == "Levers"


def test_tracked_changes_are_accepted_and_equations_written_out(tmp_path):
    def math(text):
        return f"<m:r><m:t>{text}</m:t></m:r>"

    handout = docx.Document()
    handout.add_paragraph(BODY)._p.addnext(
        parse_xml(
            f"<w:p {WORD} {MATH}><w:del><w:r><w:delText>Never </w:delText></w:r></w:del>"
            '<w:ins><w:r><w:t xml:space="preserve">Use </w:t></w:r></w:ins>'
            f"<m:oMath>{math('a=')}<m:f><m:num>{math('v-u')}</m:num><m:den><m:sSup>"
            f"<m:e>{math('t')}</m:e><m:sup>{math('2')}</m:sup></m:sSup></m:den></m:f></m:oMath></w:p>"
        )
    )
    assert text_of(read(tmp_path, "a.docx", saved(handout))) == f"{BODY}\n\nUse a=(v-u)/t^2"


def test_a_reference_sheet_in_a_typewriter_font_is_a_list_and_not_code(tmp_path):
    handout = docx.Document()
    for row in ("$ \t Marks the end of a line", "*    Repeats what comes before it"):
        handout.add_paragraph().add_run(row).font.name = "Courier New"
    assert text_of(read(tmp_path, "a.docx", saved(handout))) == (
        "- `$`: Marks the end of a line\n- `*`: Repeats what comes before it"
    )


def test_an_embedded_equation_is_marked_and_a_lead_in_to_a_picture_goes(tmp_path):
    handout = docx.Document()
    handout.add_paragraph(f"{BODY} See below:")
    handout.add_paragraph().add_run()._r.append(parse_xml(f"<w:drawing {WORD}/>"))
    handout.add_paragraph("The torque is ").add_run()._r.append(
        parse_xml(
            f'<w:object {WORD} xmlns:o="urn:schemas-microsoft-com:office:office">'
            '<o:OLEObject ProgID="Equation.DSMT4"/></w:object>'
        )
    )
    found = text_of(read(tmp_path, "a.docx", saved(handout)))
    assert found == f"{BODY}\n\nThe torque is [formula]"
