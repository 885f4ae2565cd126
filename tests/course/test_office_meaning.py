"""A passage says what the Word or PowerPoint file shows."""

import docx
import pptx
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from pptx.oxml import parse_xml as parse_drawing

from tests.course.documents import add_slide, paragraph, read, saved, text_of

BODY = paragraph(0, 10)
SCHEMAS = "http://schemas.openxmlformats.org"
SPACES = (
    f'xmlns:w="{SCHEMAS}/wordprocessingml/2006/main" xmlns:a="{SCHEMAS}/drawingml/2006/main" '
    f'xmlns:m="{SCHEMAS}/officeDocument/2006/math"'
)
RAISED = '<w:vertAlign w:val="superscript"/>'


def run(text, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def style(name, kind, settings="", base=""):
    return (
        f'<w:style w:styleId="{name}" w:type="{kind}"><w:name w:val="{name}"/>'
        f'<w:basedOn w:val="{base}"/><w:rPr>{settings}</w:rPr></w:style>'
    )


def field(instruction, result=""):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{stage}"/></w:r>' for stage in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{separate}{result}{end}"


def in_word(folder, xml, styles="", **notes):
    handout = docx.Document()
    first = handout.add_paragraph(BODY)._p
    xml = xml if xml.startswith(("<w:p>", "<w:tbl>")) else f"<w:p>{xml}</w:p>"
    for element in reversed(parse_xml(f"<w:body {SPACES}>{xml}</w:body>")):
        first.addnext(element)
    handout.styles.element.extend(parse_xml(f"<w:styles {SPACES}>{styles}</w:styles>"))
    for kind, text in notes.items():
        note = f'<w:{kind} w:id="2"><w:p><w:r><w:{kind}Ref/></w:r>{run(text)}</w:p></w:{kind}>'
        content = f"<w:{kind}s {SPACES}>{note}</w:{kind}s>".encode()
        part = Part(PackURI(f"/word/{kind}s.xml"), "application/xml", content)
        handout.part.relate_to(part, f"{SCHEMAS}/officeDocument/2006/relationships/{kind}s")
    result = read(folder, "a.docx", saved(handout))
    return text_of(result).removeprefix(BODY).strip(), result.words_left_out()


def on_slide(folder, xml, change=lambda slide: None):
    deck = pptx.Presentation()
    slide = add_slide(deck, "Levers", notes=BODY)
    slide.placeholders[1].element.txBody.append(parse_drawing(f"<a:p {SPACES}>{xml}</a:p>"))
    change(slide)
    result = read(folder, "a.pptx", saved(deck))
    text = text_of(result).removeprefix("## Levers").removesuffix(BODY)
    return text.strip(), result.words_left_out()


def drawn(text, settings="", font=""):
    return f"<a:r><a:rPr {settings}>{font}</a:rPr><a:t>{text}</a:t></a:r>"


@pytest.mark.parametrize(
    ("xml", "expected"),
    [
        ('<w:r><w:sym w:font="Symbol" w:char="F057"/></w:r>', "Ω"),
        ('<w:r><w:sym w:font="Symbol" w:char="00A3"/></w:r>', "≤"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0E0"/></w:r>', "→"),
        ('<w:r><w:sym w:font="Webdings" w:char="F061"/></w:r>', "[symbol]"),
        (run("Dl¹\uf070", '<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>'), "Δλ≠π"),
        (run("Dl", '<w:rFonts w:ascii="Segoe UI Symbol"/>'), "Dl"),
        (field('SYMBOL 177 \\f "Symbol" \\s 10'), "±"),
        (field("EQ \\f(1,2)"), "[formula]"),
        (run("6", "<w:strike/>") + run("7", '<w:strike w:val="0"/>'), "7"),
        (run("a") + run(" b", "<w:dstrike/>") + run("c"), "a c"),
        (run("not ", "<w:vanish/>") + run("so"), "so"),
        (f"<w:moveFrom>{run('1')}</w:moveFrom><w:moveTo>{run('2')}</w:moveTo>", "2"),
        (run("2", "<w:rPrChange><w:rPr><w:strike/></w:rPr></w:rPrChange>"), "2"),
        (run("radius") + run("4", RAISED), "radius^4"),
        (run("e") + run("st", RAISED) + run(" and 1") + run("st", RAISED), "e^(st) and 1st"),
        (run("e") + run("a + b + c", RAISED), "e^(a + b + c)"),
        (run("x") + run("2", RAISED) + run("y"), "x^2 y"),
        (run("10") + run("5", '<w:position w:val="6"/>'), "10^5"),
        (run("10") + field("NOTEREF _Ref1", run("3", RAISED)), "10"),
    ],
)
def test_a_word_run_reads_as_it_is_shown(tmp_path, xml, expected):
    assert in_word(tmp_path, run("It is ") + xml + run(" here."))[0] == f"It is {expected} here."


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (RAISED, "10^2"),
        ('<w:vertAlign w:val="subscript"/>', "10_2"),
        ("<w:strike/>", "10"),
        ("<w:vanish/>", "10"),
    ],
)
def test_a_style_acts_through_any_line_of_descent(tmp_path, settings, expected):
    styles = style("S0", "character", settings)
    styles += "".join(style(f"S{n + 1}", "character", base=f"S{n}") for n in range(15))
    xml = run("It is 10") + run("2", '<w:rStyle w:val="S15"/>')
    assert in_word(tmp_path, xml, styles)[0] == f"It is {expected}"


def test_two_styles_that_both_strike_cancel_out(tmp_path):
    styles = style("P", "paragraph", "<w:strike/>") + style("C", "character", "<w:strike/>")
    xml = '<w:pPr><w:pStyle w:val="P"/></w:pPr>' + run("Wrong. ")
    text, left_out = in_word(tmp_path, xml + run("Right.", '<w:rStyle w:val="C"/>'), styles)
    assert (text, left_out) == ("Right.", {"deleted, struck out or hidden": 1})


def test_a_heading_keeps_its_powers_and_its_note(tmp_path):
    heading = f'<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr>{run("Why 10")}{run("3", RAISED)}'
    xml = f'{heading}<w:r><w:footnoteReference w:id="2"/></w:r></w:p>'
    assert in_word(tmp_path, xml, footnote="It is big.")[0] == "## Why 10^3\n\nIt is big."


def test_a_deleted_break_joins_its_paragraphs(tmp_path):
    xml = (
        f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('It is 1')}</w:p><w:p>{run('00.')}</w:p>"
    )
    assert in_word(tmp_path, xml)[0] == "It is 100."


def test_a_table_loses_deleted_rows_and_keeps_its_columns(tmp_path):
    def row(*cells, settings=""):
        xml = "".join(f"<w:tc><w:tcPr>{s}</w:tcPr><w:p>{run(t)}</w:p></w:tc>" for t, s in cells)
        return f"<w:tr><w:trPr>{settings}</w:trPr>{xml}</w:tr>"

    rows = [
        row(("a", ""), ("b", ""), ("c", '<w:vMerge w:val="restart"/>')),
        row(("1", '<w:gridSpan w:val="2"/>'), ("", "<w:vMerge/>")),
        row(("7", ""), ("8", ""), ("9", ""), settings="<w:del/>"),
    ]
    text, _ = in_word(tmp_path, f"<w:tbl>{''.join(rows)}</w:tbl>")
    assert text == "| a | b | c |\n|---|---|---|\n| 1 | 1 | c |"


@pytest.mark.parametrize("kind", ["footnote", "endnote"])
def test_a_note_stands_where_it_is_called_unless_it_is_a_citation(tmp_path, kind):
    xml = f'{run("It boils at 100")}<w:r><w:{kind}Reference w:id="2"/></w:r>{run(" degrees.")}'
    text, _ = in_word(tmp_path, xml, **{kind: " At sea level."})
    assert text == "It boils at 100 (Note: At sea level.) degrees."
    text, left_out = in_word(tmp_path, xml, **{kind: "See https://example.org/steam"})
    assert (text, left_out) == ("It boils at 100 degrees.", {"references and links": 2})


def m(text):
    return text if text.startswith("<") else f"<m:r><m:t>{text}</m:t></m:r>"


def built(name, settings=None, **parts):
    chosen = "".join(f'<m:{key} m:val="{value}"/>' for key, value in (settings or {}).items())
    filled = "".join(
        f"<m:{slot}>{m(each)}</m:{slot}>"
        for slot, part in parts.items()
        for each in (part if isinstance(part, list) else [part])
    )
    return f"<m:{name}><m:{name}Pr>{chosen}</m:{name}Pr>{filled}</m:{name}>"


HALF = built("f", num="1", den="2")
SQUARE = built("sSup", e="x", sup="2")
EQUATIONS = [
    (built("acc", {"chr": "\u0305"}, e="x"), "x\u0304"),
    (built("acc", e="p"), "p\u0302"),
    (built("acc", {"chr": "\u20d7"}, e="AB"), "vec(AB)"),
    (built("bar", {"pos": "top"}, e="A+B"), "bar(A+B)"),
    (built("bar", e="x"), "x\u0332"),
    (m("3") + HALF, "3 1/2"),
    (HALF + m("mv"), "(1/2)mv"),
    (m("6÷") + HALF, "6÷(1/2)"),
    (built("f", num=HALF, den="3"), "(1/2)/3"),
    (built("d", e=built("f", {"type": "noBar"}, num="n", den="k")), "(n choose k)"),
    (SQUARE + m("y"), "x^2 y"),
    (built("sSup", e=SQUARE, sup="3"), "(x^2)^3"),
    (built("sPre", sub="6", sup="14", e="C"), "(_6^14 C)"),
    (built("rad", deg="n+1", e="x"), "((x)^(1/(n+1)))"),
    (built("rad", {"degHide": "1"}, deg="3", e="x"), "√(x)"),
    (built("d", e=["A", "B"]), "(A|B)"),
    (built("d", {"begChr": "[", "sepChr": ","}, e=["0", "1"]), "[0,1)"),
    (built("nary", {"chr": "∑"}, sub="i=1", sup="n", e="i+1"), "∑_(i=1)^n (i+1)"),
    (built("func", fName="sin", e="x+1"), "sin(x+1)"),
    (built("func", fName=built("limLow", e="lim", lim="x→0"), e="y"), "lim_(x→0) y"),
    (built("limUpp", e="→", lim="heat"), "→^(heat)"),
    (built("groupChr", {"chr": "→"}, e="heat"), "→[heat]"),
    (m("1") + built("phant", {"show": "0"}, e="0"), "1"),
    (built("borderBox", {"strikeBLTR": "1"}, e="kg"), "cancel(kg)"),
    (built("m", mr=[f"<m:e>{m('1')}</m:e><m:e/>", f"<m:e/><m:e>{m('4')}</m:e>"]), "[1, ; , 4]"),
    (built("eqArr", e=["x&amp;=1", "y&amp;=2"]), "x=1; y=2"),
    ('<m:r><m:rPr><m:scr m:val="double-struck"/></m:rPr><m:t>R</m:t></m:r>', "ℝ"),
]


@pytest.mark.parametrize(("xml", "expected"), EQUATIONS, ids=[text for _, text in EQUATIONS])
def test_an_equation_keeps_its_meaning(tmp_path, xml, expected):
    xml = f"<m:oMath>{xml}</m:oMath>"
    assert in_word(tmp_path, run("Take ") + xml)[0] == f"Take {expected}"


@pytest.mark.parametrize(
    "old",
    [
        f"<w:del>{m('9')}</w:del>",
        f"<w:moveFrom>{m('9')}</w:moveFrom>",
        "<m:r><w:del><m:t>9</m:t></w:del></m:r>",
        "<m:r><w:rPr><w:strike/></w:rPr><m:t>9</m:t></m:r>",
        "<m:r><w:rPr><w:vanish/></w:rPr><m:t>9</m:t></m:r>",
        built("f", num=f"<w:del>{m('1')}</w:del>", den=f"<w:del>{m('9')}</w:del>"),
    ],
)
def test_what_was_taken_out_of_an_equation_is_gone(tmp_path, old):
    xml = f"<m:oMath>{m('y=')}{old}<m:r><w:ins><m:t>5</m:t></w:ins></m:r></m:oMath>"
    assert in_word(tmp_path, run("Take ") + xml)[0] == "Take y=5"


@pytest.mark.parametrize(
    ("xml", "expected"),
    [
        (drawn("m", font='<a:latin typeface="Symbol"/>'), "μ"),
        (drawn("a\uf0b3b", font='<a:sym typeface="Symbol"/>'), "a≥b"),
        (drawn("\uf0e0", font='<a:sym typeface="Wingdings"/>'), "→"),
        (drawn("6", 'strike="sngStrike"') + drawn("7", 'strike="noStrike"'), "7"),
        (drawn("10") + drawn("-", 'baseline="30000"') + drawn("3", 'baseline="40000"'), "10^-3"),
        (f"<m:oMath>{built('acc', e='p')}</m:oMath>", "p\u0302"),
        (f'<m:oMath><m:r><a:rPr strike="dblStrike"/><m:t>4</m:t></m:r>{m("2")}</m:oMath>', "2"),
    ],
)
def test_a_slides_run_reads_as_it_is_shown(tmp_path, xml, expected):
    assert (
        on_slide(tmp_path, drawn("It is ") + xml + drawn(" here."))[0] == f"It is {expected} here."
    )


def test_a_slides_run_inherits_from_its_master(tmp_path):
    def strike_all(slide):
        master = slide.slide_layout.slide_master.element
        master.xpath(".//p:bodyStyle/a:lvl1pPr/a:defRPr")[0].set("strike", "sngStrike")

    xml = drawn("Wrong. ") + drawn("Right.", 'strike="noStrike"')
    assert on_slide(tmp_path, xml, strike_all) == ("Right.", {"deleted, struck out or hidden": 1})


def test_hidden_and_parked_shapes_are_left_out_and_cells_keep_their_powers(tmp_path):
    def add_shapes(slide):
        parked, hidden = (slide.shapes.add_textbox(x, 0, 9000, 9000) for x in (-90_000, 0))
        parked.text = hidden.text = "This is an old draft."
        hidden.element.xpath(".//p:cNvPr")[0].set("hidden", "1")
        line = slide.shapes.add_table(1, 1, 0, 0, 9000, 9000).table.cell(0, 0).text_frame
        line.text = "10"
        power = line.paragraphs[0].add_run()
        power.text = "3"
        power.font._element.set("baseline", "30000")

    text, left_out = on_slide(tmp_path, "", add_shapes)
    assert (text, left_out) == ("| 10^3 |\n|---|", {"deleted, struck out or hidden": 10})
