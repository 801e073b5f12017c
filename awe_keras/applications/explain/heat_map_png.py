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
_LABELS = 2.0
# Users' `$` and `\` are text, whatever their matplotlibrc says.
_STYLE: Any = {"text.parse_math": False, "text.usetex": False, "font.size": 10}


def save(picture: heat_maps.Picture, path: files.PathLike) -> None:
    with matplotlib.rc_context(_STYLE), files.atomic_path(path) as partial:
        _draw(picture).savefig(partial, dpi=110, bbox_inches="tight")


def _draw(picture: heat_maps.Picture) -> Figure:
    """Draws the premise's effects at the top, and then each map in turn."""
    columns = [_label(token) for token in picture.premise_tokens] or [""]
    rows = [_label(token) for token in picture.hypothesis_tokens] or [""]
    fitting = _MAP_SIDE / max(len(columns), len(rows))
    cell = float(np.clip(fitting, _SMALLEST_CELL, _LARGEST_CELL))
    # Without maps, an empty frame carries the words beside their effects.
    maps = picture.maps or {"": np.empty((0, 0))}
    widths = [cell * len(columns), _BARS]
    heights = [_BARS] + [cell * len(rows)] * len(maps)
    size = sum(widths) + 2 * _LABELS, sum(heights) + _LABELS * len(heights)
    figure = Figure(size, layout="constrained")
    (above, corner), *others = figure.subplots(
        len(heights), 2, width_ratios=widths, height_ratios=heights
    )
    corner.remove()
    lines = (f"{name}: {_drawable(text)}" for name, text in picture.summary)
    above.set_title("\n".join(map(textwrap.fill, lines)), loc="left")
    limits = -1.05 * picture.effect_scale, 1.05 * picture.effect_scale
    effects = picture.premise_effects
    above.bar(range(len(effects)), effects, color=_shades(effects))
    above.set(xlim=(-0.5, len(columns) - 0.5), xticks=[], ylim=limits)
    above.set_ylabel("Effect")
    for (axes, side), (title, scores) in zip(others, maps.items(), strict=True):
        if scores.size:
            _heat_map(axes, scores, with_numbers=cell > 0.75 * _LARGEST_CELL)
        axes.set_title(title, loc="left", fontweight="bold")
        axes.set_xticks(range(len(columns)), columns, rotation=90)
        axes.set_yticks(range(len(rows)), rows)
        axes.tick_params(labelsize=min(10.0, 56 * cell))
        axes.set(xlim=above.get_xlim(), ylim=(len(rows) - 0.5, -0.5))
        axes.set(xlabel="Premise", ylabel="Hypothesis")
        effects = picture.hypothesis_effects
        side.barh(range(len(effects)), effects, color=_shades(effects))
        side.set(ylim=axes.get_ylim(), yticks=[], xlim=limits, xlabel="Effect")
    notes = [heat_maps.LEGEND] if picture.maps else []
    notes.append(f"{_drawable(picture.effect_title)}.")
    figure.supxlabel("\n".join(notes), color="0.3", fontsize=9)
    return figure


def _heat_map(axes: Axes, scores: np.ndarray, with_numbers: bool) -> None:
    low, high = heat_maps.colour_range(scores)
    decimals = 2 if max(-low, high) < 10 else 0
    image = axes.imshow(scores, _COLOURS, aspect="auto", vmin=low, vmax=high)
    axes.figure.colorbar(image, ax=axes, aspect=30, pad=0.02)
    for row, column in enumerate(map(heat_maps.best_place, scores)):
        if column is None:
            continue
        corner = (column - 0.5, row - 0.5)
        axes.add_patch(patches.Rectangle(corner, 1, 1, fill=False, lw=1.5))
        if with_numbers:
            number = f"{scores[row, column]:z.{decimals}f}"
            axes.text(column, row, number, ha="center", va="center", size=8)


def _shades(effects: np.ndarray) -> list[str]:
    return [*np.where(effects > 0, heat_maps.POSITIVE, heat_maps.NEGATIVE)]


def _label(token: str) -> str:
    return _drawable(heat_maps.short(token))[:24]


def _drawable(text: str) -> str:
    """Writes a character that the font lacks as its code point."""
    path = font_manager.findfont(font_manager.FontProperties())
    font = font_manager.get_font(path)
    return "".join(
        character
        if font.get_char_index(ord(character))
        else f"[{ord(character):X}]"
        for character in text
    )
