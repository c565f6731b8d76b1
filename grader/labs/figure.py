"""Saves a run's plot and its data."""

import csv
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from matplotlib import patches, rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from grader.labs.run_api import Drawing, Line
from grader.labs.run_results import Results

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#b8529a", "#a87400", "#6b7280")
"""The page's light theme has the same."""


def save_data(path: Path, results: Results) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("method", "seed", "x", "y"), *results.rows()])


def save_plot(path: Path, lab: Mapping[str, Any], results: Results) -> None:
    """The curves, with any drawings beside them, in the format that the file's suffix names."""
    drawings = list(results.drawings.values())
    widths = [6.4, *(3.2 for _ in drawings)]
    # A label with dollar signs in it is still text.
    with rc_context({"text.parse_math": False}):
        figure = Figure(figsize=(sum(widths), 4), layout="constrained")
        curves, *others = figure.subplots(1, len(widths), width_ratios=widths, squeeze=False)[0]
        _plot_curves(curves, lab, results)
        for axes, drawing in zip(others, drawings, strict=True):
            _draw(axes, drawing)
        figure.savefig(path, dpi=120)


def _plot_curves(axes: Axes, lab: Mapping[str, Any], results: Results) -> None:
    curves = results.curves()
    for index, method in enumerate(lab["methods"]):
        if curve := curves.get(method["id"]):
            colour = COLOURS[index % len(COLOURS)]
            axes.fill_between(curve["x"], curve["lower"], curve["upper"], color=colour, alpha=0.15, lw=0)
            marker = "o" if len(curve["x"]) < 16 else ""
            axes.plot(curve["x"], curve["y"], color=colour, label=method["label"], marker=marker, ms=4)
    seeds = max(max(curve["seeds"]) for curve in curves.values())
    summary = f"median and quartiles of {seeds} seeds" if seeds > 1 else "one seed"
    axes.set_title(f"{lab['title']}: {summary}", fontsize=11)
    axes.set(xlabel=lab["plot"]["x"], ylabel=lab["plot"]["y"])
    axes.set_yscale("log" if lab["plot"]["log_y"] else "linear")
    axes.set_ylim(lab["plot"]["y_range"])
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    axes.legend(frameon=False)


def _draw(axes: Axes, drawing: Drawing) -> None:
    labels = list(dict.fromkeys(shape.label for shape in drawing.shapes))
    colours = {label: COLOURS[index % len(COLOURS)] for index, label in enumerate(labels)}
    for shape in drawing.shapes:
        colour = colours[shape.label]
        if isinstance(shape, Line):
            axes.plot(shape.x, shape.y, color=colour, lw=1.2)
        else:
            axes.add_patch(patches.Circle((shape.x, shape.y), shape.radius, color=colour, fill=shape.filled))
    left, bottom, right, top = drawing.bounds
    axes.set(xlim=(left, right), ylim=(bottom, top), xticks=[], yticks=[], aspect="equal")
    axes.set_title(drawing.title, fontsize=11)
    axes.set_xlabel(textwrap.fill(drawing.caption, 42), fontsize=9)
    keys = [patches.Patch(color=colour, label=label) for label, colour in colours.items()]
    axes.legend(handles=keys, frameon=False, fontsize=9)
