"""`check --input`: a table of sources and claims, with or without labels."""

import argparse
import contextlib
import sys
from typing import Any

from awe_keras._utils import console, files, terminal
from awe_keras.applications.check import inputs, report_html, verdicts
from awe_keras.applications.check.verdicts import CheckReport
from awe_keras.cli import result_files, shared_flags
from awe_keras.data import labels, pair_files
from awe_keras.data.readers.rows import BadRow, Row, show
from awe_keras.evaluation import thresholds

_SHOWN_CHARACTERS = 80
# Under another name than "supported", 0 often means entailment.
_NUMBERS = {"1": True, "1.0": True, "0": False, "0.0": False}


def run(flags: argparse.Namespace) -> bool:
    """Returns whether every row is supported."""
    rows, gold = _read(flags)
    classifier = shared_flags.classifier(flags)
    reports: list[Any] = [None] * len(rows)
    # Rows with one source are checked in a run, so that it is indexed once.
    order = sorted(range(len(rows)), key=lambda place: rows[place].premise)
    with console.progress("Checking", len(rows), "row") as bar:
        for place in order:
            row = rows[place]
            try:
                reports[place] = classifier.check(
                    row.premise, row.hypothesis, flags.threshold
                )
            except ValueError as error:
                raise _at(flags.input, row.line, error) from error
            bar.update()
    if flags.output:
        _write(flags.output, rows, reports)
    if flags.json:
        results = map(_result, rows, reports)
        print("\n".join(map(terminal.json_line, results)))
    elif not flags.output:
        print(_listing(rows, reports), end="\n\n")
    summary = _summary(reports, gold, flags.threshold)
    print(summary, file=sys.stderr if flags.json else sys.stdout)
    return all(report.supported for report in reports)


def _at(name: str, line: int, cause: object) -> ValueError:
    return ValueError(f"{name}, line {line}: {cause}")


def _read(flags: argparse.Namespace) -> tuple[list[Row], list[bool | None]]:
    stream = pair_files.iter_rows(flags.input, shared_flags.file_options(flags))
    rows = []
    with contextlib.closing(stream):
        for row in stream:
            if isinstance(row, BadRow):
                raise _at(stream.name, row.line, row.error)
            try:
                inputs.named_sources(row.premise)
                inputs.checked_claims(row.hypothesis)
            except ValueError as error:
                raise _at(stream.name, row.line, error) from error
            rows.append(row)
    if not rows:
        raise ValueError(f"{stream.name} has no rows.")
    columns = stream.columns
    console.say(
        f"Read {stream.name}: "
        + columns.replace("premise from", "source from").replace(
            "hypothesis from", "claim from"
        )
        + "."
    )
    meanings = _meanings(
        {row.label for row in rows if row.label},
        columns.lower().endswith("label from 'supported'"),
    )
    return rows, [meanings.get(row.label or "") for row in rows]


def _meanings(found: set[str], is_named_supported: bool) -> dict[str, bool]:
    if is_named_supported and found <= _NUMBERS.keys():
        return _NUMBERS
    others = sorted(found.difference(labels.STANDARD))
    usual = labels.usual_meanings(others)
    if others and not usual:
        raise ValueError(
            f"Cannot tell which of the labels {show(others)} mean supported. "
            "Write true and false, or map them: "
            "--label_map=good=entailment,bad=not_entailment."
        )
    return {each: usual.get(each, each) == labels.ENTAILMENT for each in found}


def _result(row: Row, report: CheckReport) -> dict[str, Any]:
    weakest = min(report, key=lambda verdict: verdict.score)
    own = {
        "line": row.line,
        "claim": row.hypothesis,
        **({"gold_label": row.label} if row.label else {}),
        "label": weakest.label,
        "score": report.score,
        "probabilities": weakest.probabilities,
        "supported": report.supported,
        "evidence": weakest.evidence,
        "unsupported": [
            (verdict.start + start, verdict.start + end)
            for verdict in report
            for start, end in verdict.unsupported
        ],
        "verdicts": [verdict.to_json() for verdict in report],
    }
    return {
        f"input_{name}" if name in own else name: value
        for name, value in row.extra.items()
    } | own


def _write(output: str, rows: list[Row], reports: list[CheckReport]) -> None:
    if verdicts.is_page(output):
        files.write_text(output, report_html.page(reports))
        return
    results = list(map(_result, rows, reports))
    if not output.lower().endswith(".jsonl"):
        for row, result in zip(rows, results, strict=True):
            # A table has `predict`'s columns, and words in place of offsets.
            del result["verdicts"], result["line"]
            claim = result.pop("claim")
            words = [claim[start:end] for start, end in result["unsupported"]]
            result |= {
                "unsupported": " | ".join(words),
                "premise": row.premise,
                "hypothesis": claim,
                "truncated": False,
            }
    with result_files.writer(output) as write:
        write(results)


def _listing(rows: list[Row], reports: list[CheckReport]) -> str:
    lines = [
        (
            str(row.line),
            f"{report.score:.2f}",
            "supported" if report.supported else "unsupported",
            terminal.printable(row.hypothesis, _SHOWN_CHARACTERS),
        )
        for row, report in zip(rows, reports, strict=True)
    ]
    return terminal.table(
        [("Line", "Score", "Verdict", "Claim"), *lines], ">><<"
    )


def _summary(
    reports: list[CheckReport], gold: list[bool | None], threshold: float
) -> str:
    passed = sum(report.supported for report in reports)
    lines = [("Supported", f"{passed:,} of {len(reports):,} rows")]
    known = [each for each in gold if each is not None]
    scores = [
        report.score
        for report, each in zip(reports, gold, strict=True)
        if each is not None
    ]
    if len(set(known)) == 1:
        console.warn(
            "AUC and the best threshold need both supported and unsupported "
            "rows, and the labels are all alike."
        )
    elif known:
        found = thresholds.separation(scores, known, threshold)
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
    return terminal.table(lines, "<<")
