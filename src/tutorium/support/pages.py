"""Self-contained HTML reports. Templates escape everything that they are given."""

import base64
import io
from typing import TYPE_CHECKING

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def render_page(package: str, template: str, **values: object) -> str:
    """Fill `template` from the `templates` folder of `package`; it extends `page.html`."""
    loader = ChoiceLoader([PackageLoader(package), PackageLoader("tutorium.support")])
    environment = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(template).render(**values)


def new_figure(width: float = 9.0, height: float = 3.2) -> "Figure":
    """A figure that needs no display and leaves pyplot's global state alone."""
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), layout="constrained")


def figure_uri(figure: "Figure") -> str:
    """The figure as the `src` of an image. Every label is plain text, even one with `$` in it."""
    from matplotlib.text import Text

    for text in figure.findobj(Text):
        text.set_parse_math(False)
    buffer = io.BytesIO()
    figure.savefig(buffer, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(buffer.getvalue()).decode()
