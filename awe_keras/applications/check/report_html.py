"""Claims beside their evidence, as one page with no script or outside file."""

import html
import pathlib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from awe_keras._utils import files
from awe_keras.data import labels

if TYPE_CHECKING:
    from awe_keras.applications.check.verdicts import (
        CheckReport,
        Verdict,
    )

_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'">
<title>Claims and their evidence</title>
<style>
body { font: 15px/1.5 system-ui, sans-serif; margin: 2em auto; padding: 0 1em;
  max-width: 70em; color: #111; background: #fff; print-color-adjust: exact }
h1 { font-size: 1.4em; margin: 1.5em 0 0 }
table { border-collapse: collapse; width: 100%; table-layout: fixed;
  margin: 1em 0 }
th, td { text-align: left; vertical-align: top; padding: .6em .8em;
  border-bottom: 1px solid #ddd }
td:first-child { border-left: 5px solid var(--colour) }
b { color: var(--colour) }
p { margin: 0 0 .4em; overflow-wrap: anywhere }
small { color: #555 }
summary { font-weight: bold; cursor: pointer; overflow-wrap: anywhere }
.supported { --colour: #1a5fb4 }
.unsupported { --colour: #b3400c }
.idle { --colour: #666 }
.source { white-space: pre-wrap; padding: 1em; margin: .5em 0 1em;
  background: #f6f6f6; max-height: 70vh; overflow: auto }
mark { background: #ffd9bf; text-decoration: underline #b3400c 2px }
.source mark { background: #d6e6fb; text-decoration: none }
.source mark:target { outline: 2px solid #1a5fb4; scroll-margin: 4em }
@media print { .source { max-height: none } }
</style>
"""
# What a page cannot hold, and marks that would reorder the text around them.
_UNSAFE = re.compile(
    "[\0-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)


def is_page(path: files.PathLike) -> bool:
    return pathlib.Path(path).suffix.lower() in (".html", ".htm")


def write(path: files.PathLike, reports: Sequence["CheckReport"]) -> None:
    if not is_page(path):
        raise ValueError(
            f"Expected the report's name to end in .html. Received: {path}."
        )
    files.write_text(path, page(reports))


def page(reports: Sequence["CheckReport"]) -> str:
    parts = [_HEAD]
    for number, report in enumerate(reports, start=1):
        title = "The answer" if len(reports) == 1 else f"Answer {number}"
        parts += _section(report, title, f"a{number}")
    return "\n".join([*parts, "</html>\n"])


def _section(report: "CheckReport", title: str, prefix: str) -> Iterator[str]:
    state = "supported" if report.supported else "unsupported"
    failed = sum(not verdict.supported for verdict in report)
    yield f'<h1 class="{state}">{title} is <b>{state}</b></h1>'
    yield (
        f"<small>Unsupported claims: {failed} of {len(report)}. The lowest "
        f"score is {report.score:.2f}, and the threshold {report.threshold:g}. "
        "Underlined words have no backing in the source.</small>"
    )
    passages = sorted(
        {passage for verdict in report for passage in verdict.passages},
        key=lambda passage: passage[1:],
    )
    anchors = {each: f"{prefix}-{place}" for place, each in enumerate(passages)}
    yield "<table><tr><th>Claim</th><th>Evidence</th></tr>"
    yield from (_row(verdict, report, anchors) for verdict in report)
    yield "</table>"
    for name, text in report.sources.items():
        marks = [
            (each.start, each.end, f' id="{anchor}"')
            for each, anchor in anchors.items()
            if each.source == name
        ]
        yield (
            f"<details{' open' * bool(marks)}><summary>{_name(name)}</summary>"
            f'<p class="source" dir="auto">{_marked(text, marks)}</p></details>'
        )


def _row(
    verdict: "Verdict", report: "CheckReport", anchors: Mapping[Any, str]
) -> str:
    state = "supported" if verdict.supported else "unsupported"
    contradicts = verdict.label == labels.CONTRADICTION
    heading = (
        f"<b>{state.capitalize()}</b> <small>score {verdict.score:.2f}"
        f"{', likely contradicted' * (contradicts and not verdict.supported)}"
        f"{', from the fallback' * verdict.passed_on}</small>"
    )
    if not verdict.asserts:
        state, heading = "idle", "<b>Asserts nothing</b>"
    claim = _marked(
        verdict.claim, ((*each, "") for each in verdict.unsupported)
    )
    evidence = "".join(
        f'<p dir="auto">{_text(report.sources[name][start:end])} <small>'
        f'<a href="#{anchors[name, start, end]}">{_name(name)}</a></small></p>'
        for name, start, end in verdict.passages
    )
    return (
        f'<tr class="{state}"><td><p dir="auto">{claim}</p>{heading}</td>'
        f"<td>{evidence}</td></tr>"
    )


def _marked(text: str, marks: Iterable[tuple[int, int, str]]) -> str:
    """Marks come in order. Where two overlap, the first keeps the overlap."""
    parts, done = [], 0
    for start, end, attributes in marks:
        start, end = max(start, done), max(end, done)
        parts += [
            _text(text[done:start]),
            f"<mark{attributes}>{_text(text[start:end])}</mark>",
        ]
        done = end
    return "".join([*parts, _text(text[done:])])


def _name(source: int | str) -> str:
    return _text(source) if isinstance(source, str) else f"Source {source + 1}"


def _text(text: str) -> str:
    return html.escape(_UNSAFE.sub(lambda each: f"\\u{ord(each[0]):04x}", text))
