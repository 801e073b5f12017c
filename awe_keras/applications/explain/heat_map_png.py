"""An explanation as a PNG: heat maps, with each word's effect at the edge."""

import textwrap
from typing import Any

import matplotlib
import numpy as np
from matplotlib import colors, font_manager, patches
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from awe_keras._utils import files
from awe_keras.applications.explain import heat_maps

_COLOURS = colors.LinearSegmentedColormap.from_list(
    "scores", ["white", heat_maps.POSITIVE]
)
# Sizes are in inches. Cells shrink between these bounds as texts grow.
_LARGEST_CELL, _SMALLEST_CELL = 0.45, 0.12
_MAP_SIDE = 14.0
_BARS = 1.1
_GAP = 0.15
_LINE = 0.2
_CHARACTERS_AN_INCH = 12
_SMALLEST_CELL_WITH_NUMBER = 0.34
# Users' `$` and `\` are text, whatever their matplotlibrc says.
_STYLE: Any = {"text.parse_math": False, "text.usetex": False, "font.size": 10}


def save(picture: heat_maps.Picture, path: files.PathLike) -> None:
    with matplotlib.rc_context(_STYLE), files.atomic_path(path) as partial:
        draw(picture).savefig(partial, dpi=110, bbox_inches="tight")


def draw(picture: heat_maps.Picture) -> Figure:
    """Draws the parts from top to bottom. Saving crops the canvas to them."""
    columns = [_label(token) for token in picture.premise_tokens] or [""]
    rows = [_label(token) for token in picture.hypothesis_tokens] or [""]
    fitting = _MAP_SIDE / max(len(columns), len(rows))
    cell = float(np.clip(fitting, _SMALLEST_CELL, _LARGEST_CELL))
    width, height = cell * len(columns), cell * len(rows)
    font = min(10.0, 56 * cell)
    label_room = 0.5 + max(map(len, columns)) * font / 130

    # On a canvas of one inch, coordinates are inches.
    figure = Figure(figsize=(1, 1))
    caption = _caption(picture, max(width + _BARS, 6.0))
    figure.text(0, 2 * _LINE, caption, va="bottom", linespacing=1.5)
    above = figure.add_axes((0, -_BARS, width, _BARS))
    _bars(above, picture.premise_effects, picture.effect_scale, "y")
    top = -_BARS - 2 * _LINE
    # Without maps, an empty frame carries the words beside their effects.
    maps = picture.maps or {"": np.empty((0, 0))}
    for place, (title, scores) in enumerate(maps.items()):
        axes = figure.add_axes((0, top - height, width, height))
        axes.set_title(title, loc="left", fontweight="bold", fontsize=11)
        if scores.size:
            _heat_map(axes, scores, cell >= _SMALLEST_CELL_WITH_NUMBER)
        _name_ticks(axes, columns, rows, font)
        side = figure.add_axes((width + _GAP, top - height, _BARS, height))
        if place == 0:
            _bars(side, picture.hypothesis_effects, picture.effect_scale, "x")
        else:
            side.remove()
        top -= height + label_room
        if scores.size:
            key = figure.add_axes((0, top, 2.0, 0.1))
            figure.colorbar(axes.images[0], key, orientation="horizontal")
            key.tick_params(labelsize=8)
        top -= 3.5 * _LINE
    notes = f"{_drawable(picture.effect_title)}."
    if picture.maps:
        notes = f"{heat_maps.LEGEND}\n{notes}"
    figure.text(0, top + _LINE, notes, va="top", color="0.3", fontsize=9)
    return figure


def _caption(picture: heat_maps.Picture, width: float) -> str:
    return "\n".join(
        textwrap.fill(
            f"{name}: {_drawable(text)}", int(width * _CHARACTERS_AN_INCH)
        )
        for name, text in picture.summary
    )


def _heat_map(axes: Axes, scores: np.ndarray, with_numbers: bool) -> None:
    low, high = heat_maps.colour_range(scores)
    decimals = 2 if max(-low, high) < 10 else 0
    axes.pcolorfast(
        (-0.5, scores.shape[1] - 0.5),
        (-0.5, scores.shape[0] - 0.5),
        scores,
        cmap=_COLOURS,
        vmin=low,
        vmax=high,
    )
    for row, column in enumerate(map(heat_maps.best_place, scores)):
        if column is None:
            continue
        corner = (column - 0.5, row - 0.5)
        axes.add_patch(patches.Rectangle(corner, 1, 1, fill=False, lw=1.5))
        if with_numbers:
            number = f"{scores[row, column]:z.{decimals}f}"
            axes.text(column, row, number, ha="center", va="center", size=8)


def _name_ticks(
    axes: Axes, columns: list[str], rows: list[str], font: float
) -> None:
    axes.set_xticks(
        range(len(columns)),
        columns,
        rotation=50 if font > 9 else 70,  # Small cells leave less room.
        ha="right",
        rotation_mode="anchor",
    )
    axes.set_yticks(range(len(rows)), rows)
    axes.tick_params(labelsize=font)
    axes.set(xlim=(-0.5, len(columns) - 0.5), ylim=(len(rows) - 0.5, -0.5))
    axes.set_ylabel("Hypothesis", color="0.3")
    axes.set_xlabel("Premise", color="0.3")


def _bars(axes: Axes, effects: np.ndarray, scale: float, along: str) -> None:
    places = np.arange(len(effects))
    shades = [
        heat_maps.POSITIVE if effect > 0 else heat_maps.NEGATIVE
        for effect in effects
    ]
    end, limits = max(len(effects), 1) - 0.5, (-1.05 * scale, 1.05 * scale)
    if along == "y":
        axes.bar(places, effects, color=shades)
        axes.axhline(0, color="0.5", lw=0.8)
        axes.set(xlim=(-0.5, end), xticks=[], ylim=limits, ylabel="Effect")
    else:
        axes.barh(places, effects, color=shades)
        axes.axvline(0, color="0.5", lw=0.8)
        axes.set(ylim=(end, -0.5), yticks=[], xlim=limits, xlabel="Effect")
    axes.tick_params(labelsize=8)
    axes.spines[:].set_color("0.8")


def _label(token: str) -> str:
    return _drawable(heat_maps.short(token))[:24]


def _drawable(text: str) -> str:
    """Names the characters that the font lacks, in place of empty boxes."""
    path = font_manager.findfont(font_manager.FontProperties())
    font = font_manager.get_font(path)
    return "".join(
        character
        if font.get_char_index(ord(character))
        else f"[{ord(character):X}]"
        for character in text
    )
