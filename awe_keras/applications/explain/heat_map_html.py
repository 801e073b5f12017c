"""An explanation as one HTML page, with no script and no outside file."""

import html

import numpy as np

from awe_keras.applications.explain import heat_maps

_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Entailment explanation</title>
<style>
body { font: 15px/1.4 system-ui, sans-serif; margin: 2em; color: #111;
  background: #fff; print-color-adjust: exact }
h2 { font-size: 1.1em; margin: 1.6em 0 .4em }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .4em 1em }
dt, small { color: #555 }
dd { margin: 0; overflow-wrap: anywhere }
dd span { display: inline-block; padding: .1em .4em; margin-bottom: .2em;
  border-radius: 4px; text-align: center }
dd small { display: block; color: inherit }
div { overflow: auto; max-height: 90vh }
table { border-collapse: collapse; font-size: 13px }
th { font-weight: normal; padding: .3em .5em; white-space: nowrap;
  position: sticky; background: #fff }
th[scope=col] { top: 0 }
th[scope=row] { left: 0; text-align: right }
td { min-width: 3em; padding: .4em .2em; text-align: center }
.best { box-shadow: inset 0 0 0 2px #111; font-weight: bold }
</style>
"""


def page(picture: heat_maps.Picture) -> str:
    summary = [(name, html.escape(text)) for name, text in picture.summary]
    scale = picture.effect_scale
    premise, hypothesis = picture.premise_tokens, picture.hypothesis_tokens
    effects = [
        ("Premise", _words(premise, picture.premise_effects, scale)),
        ("Hypothesis", _words(hypothesis, picture.hypothesis_effects, scale)),
    ]
    parts = [
        _HEAD,
        _definitions(summary),
        f"<h2>{html.escape(picture.effect_title)}</h2>",
        _definitions(effects),
        "<small>Blue words speak for the answer, orange ones against.</small>",
    ]
    for title, scores in picture.maps.items():
        if scores.size:
            parts += [
                f"<h2>{title}</h2>",
                f"<div>{_table(premise, hypothesis, scores)}</div>",
                f"<small>{heat_maps.LEGEND}</small>",
            ]
    return "\n".join([*parts, "</html>\n"])


def _definitions(items: list[tuple[str, str]]) -> str:
    entries = (f"<dt>{name}</dt><dd>{markup}</dd>" for name, markup in items)
    return f"<dl>{''.join(entries)}</dl>"


def _words(tokens: list[str], effects: np.ndarray, scale: float) -> str:
    return " ".join(
        f"<span {_shade(effect / scale)}>{_word(token)}"
        f"<small>{effect:+z.1f}</small></span>"
        for token, effect in zip(tokens, effects.tolist(), strict=True)
    )


def _table(columns: list[str], rows: list[str], scores: np.ndarray) -> str:
    low, high = heat_maps.colour_range(scores)
    header = "".join(f'<th scope="col">{_word(each)}</th>' for each in columns)
    lines = [f"<tr><td></td>{header}</tr>"]
    for token, row in zip(rows, scores, strict=True):
        best = heat_maps.best_place(row)
        cells = "".join(
            ('<td class="best"' if place == best else "<td")
            + f" {_shade((score - low) / (high - low))}>{score:z.2f}</td>"
            for place, score in enumerate(row.tolist())
        )
        lines.append(f'<tr><th scope="row">{_word(token)}</th>{cells}</tr>')
    return "\n".join(["<table>", *lines, "</table>"])


def _word(token: str) -> str:
    return html.escape(heat_maps.short(token))


def _shade(strength: float) -> str:
    colour = heat_maps.POSITIVE if strength > 0 else heat_maps.NEGATIVE
    # The colour is never fully opaque, so that black text stays readable.
    return f'style="background:{colour}{round(200 * abs(strength)):02x}"'
