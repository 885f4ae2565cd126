"""A fit in words and on a page."""

import math
import warnings
from typing import TYPE_CHECKING, Any

import numpy as np

from tutorium.fitting.results import Fit
from tutorium.support.durations import duration
from tutorium.support.pages import figure_uri, new_figure, render_page

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PREDICTORS = {"fitted": "fitted student", "pfa": "PFA"}
REAL_COLOUR, FITTED_COLOUR, PFA_COLOUR = "#1d2430", "#1f6fd0", "#d07a1f"
LONGEST_TITLE = 36


def describe_log(log: dict[str, Any]) -> list[str]:
    """What was read, and what became of each row."""
    counts = ", ".join(
        f"{log[noun]:,} {noun}" for noun in ("answers", "students", "skills", "items")
    )
    columns = ", ".join(f"{role} = {name}" for role, name in log["columns"].items())
    lines = [f"{log['rows']:,} rows gave {counts}", f"{log['layout']} layout: {columns}"]
    for reason, entry in log["dropped"].items():
        shown = ", ".join(map(str, entry["first_lines"]))
        more = " ..." * (entry["rows"] > len(entry["first_lines"]))
        lines.append(f"dropped {entry['rows']:,} with {reason} (line {shown}{more})")
    if log["merged"]:
        lines.append(f"merged {log['merged']:,} that repeat an answer, so that it counts once")
    if log["partial_scores"]:
        lines.append(
            f"{log['partial_scores']:,} partial scores: only {log['pass_mark']:g} or more "
            "counts as right (--pass-mark)"
        )
    if log["time_unit"]:
        lines.append(f"times are read as numbers of {log['time_unit']} (--time-unit)")
    if not {"time", "order"} & set(log["columns"]):
        lines.append("no times, so rows are taken in the file's order (--time-column)")
    return lines


def describe_held_out(fit: Fit) -> str:
    if fit.held_out is None:
        cause = "the test log has no usable row" if fit.test_log else "there are too few students"
        return f"No held-out scores: {cause}."
    text = f"Held out: {fit.held_out['answers']:,} answers of {fit.held_out['students']:,} students"
    if not fit.test_log:
        return f"{text}, predicted by a second fit that left them out."
    if both := fit.held_out["students_also_in_training"]:
        return f"{text}. {both:,} of them are in the training log too, which flatters the scores."
    return f"{text}."


def report_page(fit: Fit) -> str:
    """One self-contained HTML page."""
    summary, curves = fit.summary(), fit.learning_curves["curves"]
    step = fit.population.step_seconds
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a skill's name in another script
        curves_figure = _curves_figure(curves) if curves else None
    return render_page(
        "tutorium.fitting",
        "fit.html",
        fit=fit,
        summary=summary,
        logs={log["file"]: describe_log(log) for log in (fit.log, fit.test_log) if log},
        held_out_note=describe_held_out(fit),
        predictors=PREDICTORS,
        step=step and duration(step),
        calibration_figure=_calibration_figure(fit.held_out) if fit.held_out else None,
        curves_figure=curves_figure,
    )


def _calibration_figure(held_out: dict[str, Any]) -> str:
    figure = new_figure(4.2, 3.8)
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="#b5b9c0", linewidth=1)
    for (key, label), colour in zip(PREDICTORS.items(), (FITTED_COLOUR, PFA_COLOUR), strict=True):
        points = [(each["predicted"], each["observed"]) for each in held_out[key]["calibration"]]
        axes.plot(*zip(*points, strict=True), "o-", color=colour, label=label, markersize=4)
    axes.set(xlabel="predicted chance", ylabel="share right", xlim=(0, 1), ylim=(0, 1))
    axes.legend(frameon=False)
    return figure_uri(figure)


def _curves_figure(curves: dict[str, list[dict[str, Any]]]) -> str:
    (overall, points), *topics = curves.items()
    rows = math.ceil(len(topics) / 3)
    figure = new_figure(9.5, 3.2 + 2.2 * rows)
    grid = figure.add_gridspec(1 + rows, 3, height_ratios=[3.2] + [2.2] * rows)
    axes = figure.add_subplot(grid[0, :])
    _draw_curve(axes, overall, points)
    axes.set(xlabel="earlier practices of the topic", ylabel="share right")
    axes.legend(frameon=False, ncols=2)
    for number, (name, points) in enumerate(topics):
        _draw_curve(figure.add_subplot(grid[1 + number // 3, number % 3]), name, points)
    return figure_uri(figure)


def _draw_curve(axes: "Axes", title: str, points: list[dict[str, Any]]) -> None:
    practices, answers, real, simulated = (
        np.array([point[key] for point in points])
        for key in ("opportunity", "answers", "real", "simulated")
    )
    margin = 1.96 * np.sqrt(real * (1 - real) / answers)
    axes.fill_between(practices, real - margin, real + margin, color=REAL_COLOUR, alpha=0.12, lw=0)
    axes.plot(practices, real, "o-", color=REAL_COLOUR, markersize=3, label="real, with 95% band")
    axes.plot(practices, simulated, ".--", color=FITTED_COLOUR, label="simulated")
    axes.set_title(title[:LONGEST_TITLE] + "…" * (len(title) > LONGEST_TITLE), fontsize=10)
    axes.set_ylim(0, 1)
    axes.locator_params(axis="x", integer=True)
