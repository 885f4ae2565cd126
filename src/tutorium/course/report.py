"""The page that shows each excerpt beside its concept graph."""

from itertools import groupby

from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from tutorium import __version__
from tutorium.course.document import Omission
from tutorium.course.excerpt import Excerpt
from tutorium.course.results import Ingestion
from tutorium.explanation.concepts import build_graph, draw_svg
from tutorium.support.pages import render_page

# Without HTML, links or images, a document's text can do nothing but be read.
_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .disable(["link", "image", "autolink", "reference"])
    .use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
    .disable("math_block")
)


def render_report(ingestion: Ingestion) -> str:
    return render_page(
        "tutorium.course",
        "course.html",
        ingestion=ingestion,
        text=lambda excerpt: Markup(_MARKDOWN.render(excerpt.text)),
        graph=_graph,
        by_reason=_by_reason,
        version=__version__,
    )


def _graph(excerpt: Excerpt) -> Markup:
    graph = build_graph(
        excerpt.text, concepts=excerpt.concepts, prerequisites=excerpt.prerequisites
    )
    return Markup(draw_svg(graph))


def _by_reason(omissions: list[Omission]) -> list[tuple[str, list[Omission]]]:
    ordered = sorted(omissions, key=lambda omission: omission.reason)
    return [(reason, list(group)) for reason, group in groupby(ordered, lambda o: o.reason)]
