"""Claims beside their evidence, as one page with no script or outside file."""

import pathlib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from awe_keras._utils import files, terminal
from awe_keras.applications.check import report_text
from awe_keras.applications.check.report_text import escaped, marked

if TYPE_CHECKING:
    from awe_keras.data.answer_tables import Entry

_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'">
<title>Claims and their evidence</title>
<style>
body { font: 15px/1.5 system-ui, sans-serif; margin: 2em auto; padding: 0 1em;
  max-width: 70em; color: #111; background: #fff; print-color-adjust: exact;
  overflow-wrap: anywhere }
h1 { font-size: 1.5em; margin: 0 0 .3em }
h2 { font-size: 1.2em; margin: 2.5em 0 .3em }
table { border-collapse: collapse; width: 100%; table-layout: fixed;
  margin: 1em 0 }
th, td { text-align: left; vertical-align: top; padding: .6em .8em;
  border-bottom: 1px solid #ddd }
td:first-child { border-left: 5px solid var(--colour) }
tr.unsupported { background: #fff5ee }
.rows th:last-child { width: 45% }
dl { display: grid; grid-template-columns: fit-content(30%) 1fr; gap: 0 1em;
  margin: .5em 0 }
dd { margin: 0 }
b { color: var(--colour) }
p { margin: 0 0 .4em }
td p { white-space: pre-line }
small, small a, dt { color: #555 }
summary { cursor: pointer }
.supported { --colour: #1a5fb4 }
.unsupported { --colour: #b3400c }
.idle { --colour: #666 }
.source { white-space: pre-wrap; padding: 1em; margin: .5em 0 1em;
  background: #f6f6f6; max-height: 70vh; overflow: auto }
mark { background: #ffcba6; text-decoration: underline #b3400c 2px }
.source mark { background: #d6e6fb; text-decoration: none }
.source mark:target { outline: 2px solid #1a5fb4; scroll-margin: 4em }
@media print { .source { max-height: none } }
</style>
"""
_SHOWN_CHARACTERS = 200
_ID_COLUMN = re.compile(r"(?i:(?:.*[ _.-])?(?:id|uu?id)|name)|.*[a-z]I[dD]")


class Report(Protocol):
    """What the page needs of a `CheckReport`, which imports this module."""

    sources: dict[int | str, str]
    threshold: float
    question: str | None

    def __iter__(self) -> Iterator[Any]: ...

    @property
    def score(self) -> float: ...

    @property
    def supported(self) -> bool: ...


def is_page(path: files.PathLike) -> bool:
    return pathlib.Path(path).suffix.lower() in (".html", ".htm")


def write(path: files.PathLike, report: Report) -> None:
    if not is_page(path):
        raise ValueError(
            f"Expected the report's name to end in .html. Received: {path}."
        )
    title = f"<h1>The answer is {_state(report)}</h1>"
    files.write_text(path, _page([title, *_section(report, "a0")]))


def table_page(
    checked: Sequence[tuple["Entry", Report]],
    summary: Sequence[tuple[str, str]],
) -> str:
    """Returns a page with a summary and then each row, the failures first."""
    ordered = sorted(checked, key=lambda each: each[1].supported)
    failed = sum(not report.supported for _, report in checked)
    has_labels = any(entry.label for entry, _ in checked)
    columns = ["Row", "Verdict", *["Your label"] * has_labels, "Weakest claim"]
    parts = [
        f"<h1>Unsupported answers: {failed:,} of {len(checked):,}</h1>",
        _fields(summary),
        f'<table class="rows"><tr><th>{"<th>".join(columns)}</tr>',
        *(_listed(entry, report, has_labels) for entry, report in ordered),
        "</table>",
    ]
    for entry, report in ordered:
        prefix = f"line{entry.line}"
        fields = {"Line": entry.line, "Your label": entry.label}.items()
        parts += [
            f'<h2 id="{prefix}">{_title(entry)} is {_state(report)}</h2>',
            _fields([*fields, *entry.extra.items()]),
        ]
        if entry.error:
            parts += [f"<p>It was not checked. {escaped(entry.error)}</p>"]
        else:
            parts += _section(report, prefix)
    return _page(parts)


def _page(parts: Iterable[str]) -> str:
    return "\n".join([_HEAD, *parts, "</html>\n"])


def _word(checked: Any) -> str:
    return "supported" if checked.supported else "unsupported"


def _state(report: Report) -> str:
    return f'<b class="{_word(report)}">{_word(report)}</b>'


def _title(entry: "Entry") -> str:
    ids = [
        f"{name} {value}"
        for name, value in entry.extra.items()
        if _ID_COLUMN.fullmatch(name[-50:]) and value not in (None, "")
    ]
    return _short(", ".join(ids[:2]) or f"Line {entry.line}")


def _short(value: Any) -> str:
    text = value if isinstance(value, str) else terminal.json_line(value)
    return escaped(terminal.printable(text, _SHOWN_CHARACTERS))


def _fields(fields: Iterable[tuple[str, Any]]) -> str:
    shown = "".join(
        f'<dt>{_short(name)}<dd dir="auto">{_short(value)}'
        for name, value in fields
        if value not in (None, "")
    )
    return f"<dl>{shown}</dl>"


def _listed(entry: "Entry", report: Report, has_labels: bool) -> str:
    differs = entry.answer.supported not in (None, report.supported)
    label = f"<p>{_short(entry.label or '')}</p>"
    label += "<strong>Differs from the verdict</strong>" * differs
    weakest = min(report, key=lambda v: (v.supported, v.score), default=None)
    why = f"<small>Not checked. {escaped(entry.error or '')}</small>"
    if weakest is not None:
        why = f"{_claim(weakest)}<small>{weakest.reason.explanation}</small>"
    cells = [
        f'<a href="#line{entry.line}">{_title(entry)}</a>',
        f"<b>{_word(report).title()}</b> <small>{report.score:.2f}</small>",
        *[label] * has_labels,
        why,
    ]
    return f'<tr class="{_word(report)}"><td>{"<td>".join(cells)}</tr>'


def _section(report: Report, prefix: str) -> Iterator[str]:
    if report.question:
        question = escaped(report.question)
        yield f'<dl><dt>Question<dd dir="auto">{question}</dl>'
    passed = [verdict.supported for verdict in report]
    yield (
        f"<small>Unsupported claims: {passed.count(False)} of {len(passed)}. "
        f"The lowest score is {report.score:.2f}, and the threshold "
        f"{report.threshold:g}. Underlined words have no backing.</small>"
    )
    passages = sorted(
        {passage for verdict in report for passage in verdict.passages},
        key=lambda passage: (passage.start, passage.end, str(passage.source)),
    )
    anchors = {each: f"{prefix}-{place}" for place, each in enumerate(passages)}
    yield "<table><tr><th>Claim</th><th>Closest evidence</th></tr>"
    yield from (_row(verdict, anchors) for verdict in report)
    yield "</table>"
    marks: dict[Any, list[Any]] = {name: [] for name in report.sources}
    for (name, start, end), anchor in anchors.items():
        marks[name].append((start, end, f' id="{anchor}"'))
    for name, text in report.sources.items():
        yield (
            f"<details><summary>{_name(name)}, as it was given</summary>"
            f'<p class="source" dir="auto">{marked(text, marks[name])}</p>'
            "</details>"
        )


def _row(verdict: Any, anchors: Mapping[Any, str]) -> str:
    state = _word(verdict)
    heading = f"<b>{state.title()}</b> <small>Score {verdict.score:.2f}. "
    if not verdict.asserts:
        state, heading = "idle", "<b>Passes</b> <small>"
    reason = verdict.reason.explanation
    reason += " A second opinion was asked." * verdict.passed_on
    evidence = "".join(
        f'<p dir="auto">{escaped(text)} <small>'
        f'<a href="#{anchors[passage]}">{_name(passage.source)}</a></small></p>'
        for passage, text in zip(
            verdict.passages, verdict.statements, strict=True
        )
    )
    return (
        f'<tr class="{state}"><td>{_claim(verdict)}{heading}{reason}</small>'
        f"</td><td>{evidence}</td></tr>"
    )


def _claim(verdict: Any) -> str:
    shown = report_text.without_markdown(verdict.claim)
    for start, end in verdict.unsupported:
        if not any(shown[start:end]):  # Such as the address behind a link.
            shown[start:end] = verdict.claim[start:end]
    marks = ((start, end, "") for start, end in verdict.unsupported)
    return f'<p dir="auto">{marked(shown, marks)}</p>'


def _name(source: int | str) -> str:
    return (
        escaped(source) if isinstance(source, str) else f"Source {source + 1}"
    )
