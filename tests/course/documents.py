"""Small PDF, PowerPoint and Word files for tests, and text to put in them."""

import io
import textwrap
import zlib
from typing import NamedTuple

import docx
import pptx

from tutorium.course import ingest

FONTS = {"roman": "Helvetica", "bold": "Helvetica-Bold", "code": "Courier"}
_THINGS = "lever pulley spring magnet prism piston turbine compass battery lens valve gear".split()  # noqa: SIM905
_CLAUSES = [
    "stores energy when a load is placed on it",
    "is studied by changing one quantity at a time",
    "responds in a way that can be measured with care",
    "gives the same reading whenever the trial is repeated",
    "shows how a small cause can have a large effect",
]


def paragraph(number, sentences=5):
    """Twelve words or so a sentence, and no two paragraphs alike."""
    thing, other = _THINGS[number % 12], _THINGS[number // 12 % 12]
    lines = [f"The {thing} beside the {other} {_CLAUSES[0]}."]
    lines += [f"Each {thing} {_CLAUSES[index % 5]}." for index in range(1, sentences)]
    return " ".join(lines)


class Text(NamedTuple):
    """`y` counts down from the top of the page."""

    text: str
    x: float
    y: float
    size: float = 10
    font: str = "roman"


def column(text, x, y, characters=95, size=10):
    lines = textwrap.wrap(text, characters)
    return [Text(line, x, y + 1.2 * size * row, size) for row, line in enumerate(lines)]


def pdf(pages, *, size=(612, 792), info="", trailer="", turned=False, page_settings=""):
    """Each page is a list of `Text`, or the bytes of a content stream."""
    fonts = " ".join(
        f"/{name} << /Type /Font /Subtype /Type1 /BaseFont /{font} /Encoding << /BaseEncoding "
        "/WinAnsiEncoding /Differences [1 /fi] >> >>"
        for name, font in FONTS.items()
    )
    fonts += " /symbol << /Type /Font /Subtype /Type1 /BaseFont /Symbol >>"
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>".encode(),
        f"<< {info} >>".encode(),
    ]
    box = f"[0 0 {size[1]} {size[0]}] /Rotate 90" if turned else f"[0 0 {size[0]} {size[1]}]"
    for page in pages:
        content = page if isinstance(page, bytes) else b"".join(draw(t, size[1]) for t in page)
        stream = zlib.compress(f"0 1 -1 0 {size[1]} 0 cm ".encode() * turned + content)
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox {box} /Contents {len(objects) + 2} 0 R "
            f"{page_settings} /Resources << /Font << {fonts} >> >> >>".encode(),
            b"<< /Filter /FlateDecode /Length %d >>\nstream\n%b\nendstream" % (len(stream), stream),
        ]
    data = bytearray(b"%PDF-1.4\n")
    offsets = []
    for number, body in enumerate(objects, start=1):
        offsets.append(len(data))
        data += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    start = len(data)
    data += b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    data += b"".join(b"%010d 00000 n \n" % offset for offset in offsets)
    data += f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R /Info 3 0 R {trailer} >>\n".encode()
    return bytes(data + b"startxref\n%d\n%%%%EOF\n" % start)


def draw(text, height):
    shown = text.text.replace("ﬁ", "\x01").encode("cp1252").hex()
    return (
        f"BT /{text.font} {text.size} Tf {text.x} {height - text.y} Td <{shown}> Tj ET\n".encode()
    )


SCANNED_PAGE = b"q 612 0 0 792 0 0 cm BI /W 2 /H 2 /BPC 8 /CS /G ID \x10\x80\x80\x10 EI Q"


def saved(document):
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def add_slide(deck, title, bullets=(), notes=None):
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = title
    slide.placeholders[1].text = "\n".join(bullets)
    if notes:
        slide.notes_slide.notes_text_frame.text = notes
    return slide


def small_deck():
    deck = pptx.Presentation()
    add_slide(deck, "Levers", [paragraph(0), paragraph(1)])
    return saved(deck)


def small_handout():
    handout = docx.Document()
    handout.add_paragraph(paragraph(0, 10))
    return saved(handout)


def read(folder, name, content, **options):
    """The result of ingesting one file."""
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    (result,) = ingest(path, **options).files
    return result


def text_of(result):
    assert result.error is None
    return "\n\n".join(excerpt.text for excerpt in result.excerpts)
