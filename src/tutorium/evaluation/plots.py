"""Figures for reports. `support.pages.figure_uri` puts one in a page."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from tutorium.support.pages import new_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

UNTAUGHT = "untaught"
# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_DASHES = ("-", "--", "-.")
_COLUMNS = 3


def learning_curves(panels: Mapping[str, Mapping[str, ArrayLike]]) -> "Figure":
    """Mean mastery by step: a panel for each title, with a line for each tutor's `curve`.

    A tutor keeps its colour in every panel. A line named `UNTAUGHT` is drawn as the floor.
    """
    columns = min(len(panels), _COLUMNS if len(panels) != 4 else 2)
    rows = -(-len(panels) // columns)
    figure = new_figure(9.5, 0.6 + 2.5 * rows)
    names = list(dict.fromkeys(name for curves in panels.values() for name in curves))
    lines = {}
    for place, (title, curves) in enumerate(panels.items()):
        axes = figure.add_subplot(rows, columns, place + 1)
        for name, curve in curves.items():
            turn, colour = divmod(names.index(name), len(_COLOURS))
            look = (_COLOURS[colour], _DASHES[turn % len(_DASHES)])
            ink, dashes = ("#8a929e", ":") if name == UNTAUGHT else look
            [lines[name]] = axes.plot(curve, color=ink, linestyle=dashes)
        axes.set(xlabel="step", ylabel="mean mastery" * (place % columns == 0), ylim=(0, 1))
        axes.set_title(title, fontsize="medium")
        axes.margins(x=0)
        axes.locator_params("x", integer=True)
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(
        lines.values(), lines, loc="outside lower center", ncols=min(len(lines), 5), frameon=False
    )
    return figure
