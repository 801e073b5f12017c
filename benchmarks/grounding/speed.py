"""Times the checker on real answers, and on sources of ten times the size."""

import argparse
import csv
import io
import json
import time
from collections.abc import Callable, Sequence
from typing import Any

from awe_keras import Checker
from awe_keras._utils import terminal
from benchmarks.grounding import sets

_USUAL_ROWS = 50
_CLAIM = "Item 7 costs $21. It is in stock."


def measure(options: argparse.Namespace) -> None:
    checker = Checker.load(options.checker)
    rows = sets.read(sets.ANSWERS, options)
    # One answer for each source, so that no call finds its source indexed.
    distinct = list({row.source: row for row in rows}.values())
    wall, processor = _timed(
        lambda: [
            checker.check(r.source, r.claim, question=r.question)
            for r in distinct
        ]
    )
    print(
        f"An answer: {1000 * wall / len(distinct):.1f} ms, and "
        f"{1000 * processor / len(distinct):.1f} ms of CPU time."
    )
    wall, _ = _timed(lambda: checker.evaluate(rows))
    print(f"As a table: {len(rows) / wall:.0f} answers a second.\n")
    sizes = [_USUAL_ROWS * 10**power for power in range(3)]
    lines = [
        (name, *(_milliseconds(checker, write(_items(size))) for size in sizes))
        for name, write in FORMS.items()
    ]
    header = ("CPU ms for a source of", *(f"{size:,} rows" for size in sizes))
    print(terminal.table([header, *lines], "<>>>"))


def _timed(work: Callable[[], object]) -> tuple[float, float]:
    wall, processor = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, time.process_time() - processor


def _milliseconds(checker: Checker, source: str) -> str:
    return f"{1000 * _timed(lambda: checker.check(source, _CLAIM))[1]:,.0f}"


def _items(count: int) -> list[dict[str, str]]:
    return [
        {
            "name": f"Item {n}",
            "price": f"${3 * n}",
            "in stock": "yes" if n % 2 else "no",
        }
        for n in range(count)
    ]


def _table(items: Sequence[dict[str, str]]) -> list[list[str]]:
    return [list(items[0]), *(list(each.values()) for each in items)]


def _as_prose(items: Sequence[dict[str, Any]]) -> str:
    return " ".join(f"{each['name']} costs {each['price']}." for each in items)


def _as_markdown(items: Sequence[dict[str, str]]) -> str:
    header, *rows = (f"| {' | '.join(row)} |" for row in _table(items))
    return "\n".join([header, "|---|---|---|", *rows])


def _as_html(items: Sequence[dict[str, str]]) -> str:
    rows = (
        f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in _table(items)
    )
    return f"<table>{''.join(rows)}</table>"


def _as_csv(items: Sequence[dict[str, str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(_table(items))
    return text.getvalue()


def _as_transcript(items: Sequence[dict[str, str]]) -> str:
    return "\n".join(
        f"Ana: I sell {i['name']} for {i['price']}." for i in items
    )


def _as_pdf_text(items: Sequence[dict[str, str]]) -> str:
    pages = (items[start : start + 10] for start in range(0, len(items), 10))
    return "\f".join(
        f"Prices\n\n{_as_prose(page)}\n\nPage {number}\n"
        for number, page in enumerate(pages, start=1)
    )


FORMS: dict[str, Callable[[Any], str]] = {
    "Prose": _as_prose,
    "Markdown": _as_markdown,
    "HTML": _as_html,
    "CSV": _as_csv,
    "JSON": json.dumps,
    "Transcript": _as_transcript,
    "Text of a PDF": _as_pdf_text,
}
