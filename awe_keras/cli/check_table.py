"""`check --input`: a table of sources and claims, with or without labels."""

import argparse
import sys
from collections.abc import Callable
from typing import Any

from awe_keras._utils import console, cores, files, terminal
from awe_keras.applications.check import inputs, many_rows, report_html
from awe_keras.applications.check.verdicts import CheckReport
from awe_keras.cli import result_files, shared_flags
from awe_keras.data import answer_tables
from awe_keras.data.answer_tables import AnswerOptions, Entry
from awe_keras.data.readers import columns

Checked = list[tuple[Entry, CheckReport]]

_SHOWN_CHARACTERS = 80


def read(flags: argparse.Namespace) -> list[Entry]:
    options = AnswerOptions(
        **vars(shared_flags.file_options(flags)),
        question_column=flags.question_column,
    )
    table, found, entries = answer_tables.read(flags.input, options)
    entries = list(map(_with_error, entries))
    console.say(f"Read {table.name}: {columns.describe(found)}.")
    if refused := [entry for entry in entries if entry.error]:
        console.warn(
            f"Rows that cannot be checked, and so do not pass: "
            f"{len(refused):,}. The first is at line {refused[0].line}: "
            f"{refused[0].error}"
        )
    return entries


def run(
    entries: list[Entry],
    check: Callable[..., CheckReport],
    flags: argparse.Namespace,
) -> bool:
    """Returns whether every row is supported."""
    # A row without a claim gets an empty report, which does not pass.
    rows = [
        entry.answer._replace(claim="") if entry.error else entry.answer
        for entry in entries
    ]
    # A second opinion uses every core by itself, and is too large to copy.
    is_alone = not (flags.model or flags.second_opinion)
    reports = many_rows.reports_on(
        check, rows, flags.threshold, cores.usable_cores(), may_spawn=is_alone
    )
    checked = list(zip(entries, reports, strict=True))
    summary = _summary(checked, flags.threshold)
    if flags.output:
        _write(flags.output, checked, summary)
    if flags.json:
        print("\n".join(terminal.json_line(_result(*each)) for each in checked))
    elif not flags.output:
        print(_listing(checked), end="\n\n")
    shown = terminal.table(summary, "<<")
    print(shown, file=sys.stderr if flags.json else sys.stdout)
    return all(reports)


def _with_error(entry: Entry) -> Entry:
    """Notes why `check` would refuse a row, so that only this row fails."""
    try:
        inputs.checked_claims(entry.answer.claim)
        inputs.checked_question(entry.answer.question)
        inputs.named_sources(entry.answer.source)
    except ValueError as error:
        return entry._replace(error=entry.error or str(error))
    return entry


def _weakest(report: CheckReport) -> dict[str, Any]:
    """Returns the worst claim's verdict. An unchecked row has none."""
    ordered = sorted(report, key=lambda each: (each.supported, each.score))
    return ordered[0].to_json() if ordered else {}


def _result(entry: Entry, report: CheckReport) -> dict[str, Any]:
    """Returns the row's other columns, and then the command's own fields."""
    own = _own_fields(entry, report)
    result = result_files.renamed(entry.extra, own) | own
    if not entry.label:
        del result["gold_label"]
    return result


def _own_fields(entry: Entry, report: CheckReport) -> dict[str, Any]:
    weakest = _weakest(report)
    return {
        "line": entry.line,
        "source": entry.answer.source,
        "question": entry.answer.question,
        "claim": entry.answer.claim,
        "gold_label": entry.label,
        "supported": report.supported,
        "score": report.score,
        "reason": weakest.get("reason"),
        "unsupported": [
            (verdict.start + start, verdict.start + end)
            for verdict in report
            for start, end in verdict.unsupported
        ],
        "evidence": weakest.get("evidence"),
        "label": weakest.get("label"),
        "probabilities": weakest.get("probabilities", {}),
        "error": entry.error,
        "verdicts": [verdict.to_json() for verdict in report],
    }


def _write(
    output: str, checked: Checked, summary: list[tuple[str, str]]
) -> None:
    if report_html.is_page(output):
        files.write_text(output, report_html.table_page(checked, summary))
        return
    results = [_result(*each) for each in checked]
    if not output.lower().endswith(".jsonl"):
        for result in results:
            del result["verdicts"]
            # A table has words in place of offsets.
            result["unsupported"] = " | ".join(
                result["claim"][start:end]
                for start, end in result["unsupported"]
            )
    own = [name for name in _own_fields(*checked[0]) if name != "verdicts"]
    with result_files.writer(output, own) as write:
        write(results)


def _listing(checked: Checked) -> str:
    lines = [
        (
            str(entry.line),
            f"{report.score:.2f}",
            "supported" if report.supported else "unsupported",
            _weakest(report).get("reason", "not checked"),
            terminal.printable(entry.answer.claim, _SHOWN_CHARACTERS),
        )
        for entry, report in checked
    ]
    header = "Line", "Score", "Verdict", "Reason", "Claim"
    return terminal.table([header, *lines], ">><<<")


def _summary(checked: Checked, threshold: float) -> list[tuple[str, str]]:
    passed = sum(report.supported for _, report in checked)
    lines = [("Supported", f"{passed:,} of {len(checked):,} rows")]
    labelled = [each for each in checked if each[0].label]
    known = [bool(entry.answer.supported) for entry, _ in labelled]
    if len(set(known)) == 1:
        console.warn(
            "AUC and the best threshold need both supported and unsupported "
            "rows, and the labels are all alike."
        )
    elif known:
        found = many_rows.separation_of([each for _, each in labelled], known)
        lines += [
            ("Labelled", f"{len(known):,} rows, {sum(known):,} as supported"),
            ("AUC", f"{found.auc:.3f}"),
            (
                "Balanced accuracy",
                f"{found.balanced_accuracy:.1%} at {threshold:g}: passes "
                f"{found.passed:.1%} of the supported, blocks "
                f"{found.blocked:.1%} of the others",
            ),
            (
                "Best threshold",
                f"{found.best_threshold}, where it is "
                f"{found.best_balanced_accuracy:.1%} on these same rows",
            ),
        ]
    return lines
