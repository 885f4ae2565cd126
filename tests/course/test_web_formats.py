import io
import json
import zipfile

import pytest

from tests.course.documents import paragraph, read, text_of
from tutorium.course import ingest

BODY = paragraph(0, 9)
SHEET = """.up { vertical-align: super } .old { text-decoration: line-through }
.small { vertical-align: 33% } .mean { text-decoration: overline } sup { vertical-align: baseline }
.padded { position: relative; margin-top: -1em; top: 1px }"""


def page(body):
    style = f"<style>{SHEET} @media print {{ p {{ display: none }} }}</style>"
    return f"<html><head><title>Levers</title>{style}</head><body>{body}</body></html>"


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p>A <b>lever</b>\n costs $5 &amp; <i>turns</i>.", "A **lever** costs $5 & *turns*."),
        ("<p>The <code>&lt;div&gt;</code> tag groups.", "The `<div>` tag groups."),
        ("<p>It is 10<span class=up>3</span> H<sub>2</sub>O.", "It is 10^3 H2O."),
        ("<p>It is 10<span class=small>3</span> or 10<sup>4</sup>.", "It is 10^3 or 10^4."),
        ("<p>It is 10<span style='position:relative;top:-.5em'>3</span>.", "It is 10^3."),
        ("<p>It is 10<i style='vertical-align:top;font-size:70%'>3</i>.", "It is 10^3."),
        ("<p>It is 10<span class=padded>3</span>.", "It is 103."),
        ("<p>It is x − <span class=mean>x</span>.", "It is x − x\u0304."),
        (
            "<p>It is 2<sup>3</sup>⁄<sub>4</sub> or <sup>11</sup>/<sub>4</sub>.",
            "It is 2 3/4 or 11/4.",
        ),
        ("<p>It is <del>1</del><span class=old>2</span><i hidden>3</i>4.", "It is 4."),
        ("<p>It is 10<sup><a href='#n'>3</a></sup>.<!-- no --><script>x()</script>", "It is 10."),
        ('<p>It is 3 <font face="Symbol">m</font>m.', "It is 3 μm."),
        (r"<p>So \(x_1\) holds.", "So $x_1$ holds."),
        (
            '<p>So <span style="display:none"><math alttext="x^2"><mi>x</mi></math></span>'
            '<img class="math" aria-hidden="true" alt="x^2"> holds.',
            "So $x^2$ holds.",
        ),
        (
            "<p>So <math><mn>2</mn><mfrac><mn>1</mn><mn>4</mn></mfrac><mo>=</mo><msup><mover>"
            "<mi>x</mi><mo>¯</mo></mover><mn>2</mn></msup></math>.",
            "So 2 1/4=x\u0304^2.",
        ),
        ("<ol start=3><li>Push<ul><li>hard</ul><li>Lift</ol>", "3. Push\n  - hard\n4. Lift"),
        ("<pre><code>if a:\n    <span>b</span>()</code></pre>", "```\nif a:\n    b()\n```"),
        (
            "<table><tr><th rowspan=2>a<th colspan=2>b<tr><td>1<td>2|3</table>",
            "| a | b | b |\n|---|---|---|\n| a | 1 | 2\\|3 |",
        ),
    ],
)
def test_a_page_reads_as_it_is_shown(tmp_path, html, expected):
    text = text_of(read(tmp_path, "a.html", page(f"<p>{BODY}</p>{html}")))
    assert text.removeprefix(BODY).strip() == expected


def test_what_surrounds_a_pages_content_is_noted(tmp_path):
    main = f"<main><h1>Gears<a href='#top'>¶</a></h1><nav>Next page</nav><p>{BODY}</p></main>"
    result = read(tmp_path, "a.html", page(f"<div>Sign in here</div>{main}"))
    assert (result.excerpts[0].title, text_of(result)) == ("Gears", BODY)
    assert result.words_left_out() == {"running headers and footers": 3, "contents or index": 2}


def test_an_earlier_report_is_no_source(tmp_path):
    (tmp_path / "a.md").write_text(BODY)
    ingest(tmp_path, report=tmp_path / "report.html")
    assert ingest(tmp_path).skipped == {"report.html": "an earlier run's report"}


def book(extra=()):
    def chapter(number):
        body = (
            f"<h1>Part {number}</h1><p><a id='x'/>{paragraph(number, 12)} 2<i class='up'>8</i></p>"
        )
        return f'<?xml version="1.0"?><html><head><title/></head><body>{body}</body></html>'

    parts = {
        "META-INF/container.xml": '<container><rootfile full-path="b/book.opf"/></container>',
        "b/book.opf": '<package xmlns="urn:opf"><subject>Physics</subject>'
        '<item id="a" href="a%20z.xhtml"/><item id="b" href="b.xhtml"/>'
        '<itemref idref="b"/><itemref idref="a"/></package>',
        "b/a z.xhtml": chapter(2),
        "b/b.xhtml": chapter(1),
        "b/book.css": SHEET,
        **dict(extra),
    }
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def test_a_book_is_read_in_the_order_of_its_spine(tmp_path):
    excerpts = read(tmp_path, "a.epub", book()).excerpts
    assert [(e.title, e.subject, e.text) for e in excerpts] == [
        (f"Part {number}", "physics", f"{paragraph(number, 12)} 2^8") for number in (1, 2)
    ]


def test_a_notebook_gives_its_text_code_and_output(tmp_path):
    outputs = [{"text": ["4\n"]}, {"data": {"image/png": "", "text/plain": "<Figure 1>"}}]
    cells = [
        {"cell_type": "markdown", "source": ["# Levers\n", BODY, " So $x_1$ is:"]},
        {"cell_type": "code", "source": "%matplotlib inline\nprint(2 * 2)", "outputs": outputs},
    ]
    result = read(tmp_path, "a.ipynb", json.dumps({"cells": cells}))
    assert text_of(result) == f"{BODY} So $x_1$ is:\n\n```\nprint(2 * 2)\n4\n```"
    assert result.words_left_out() == {"figure labels and captions": 2}


LOCK = {"META-INF/encryption.xml": '<e><CipherReference URI="b/b.xhtml"/></e>'}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("locked.epub", book(LOCK), "DRM"),
        ("cut.epub", book()[:300], "truncated"),
        ("bare.epub", book({"b/book.opf": "<p><itemref idref='x'/></p>"}), "damaged"),
        ("cut.ipynb", '{"cells": [{"cell', "damaged"),
        ("odd.ipynb", '{"cells": [3]}', "damaged"),
        ("deep.html", "<div>" * 1500 + BODY, "nest too deeply"),
        ("empty.html", page("<img src='a.png'>"), "no text"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, cause):
    assert cause in read(tmp_path, name, content).error
