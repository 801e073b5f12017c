"""Check an answer's claims against its sources.

Each claim gets a score, its evidence, and the words that nothing backs. With
--input, each row of a table is checked; if the rows are labelled, the best
threshold for them is found too.
"""

import argparse
from typing import TYPE_CHECKING

from awe_keras._utils import terminal
from awe_keras.applications.check import inputs, verdicts
from awe_keras.cli import result_files, shared_flags

if TYPE_CHECKING:
    from awe_keras.applications.check.verdicts import CheckReport, Verdict

EXIT_UNSUPPORTED = 3
_SHOWN_CHARACTERS = 1000


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        f"Limits: {inputs.MAX_SOURCE_CHARACTERS:,} characters in the sources "
        f"together, and {inputs.MAX_CLAIM_CHARACTERS:,} in the claims."
    )
    shared_flags.add_model(parser)
    shared_flags.add_trusted(parser)
    parser.add_argument(
        "--source",
        action="extend",
        nargs="+",
        metavar="FILE",
        help="A text file, or -. Repeat it for several.",
    )
    parser.add_argument(
        "--claims", metavar="FILE", help="Likewise. Each sentence is a claim."
    )
    parser.add_argument(
        "--input",
        metavar="FILE",
        help="In their place, a table with the columns source, claim and "
        f"perhaps supported. {shared_flags.PAIR_FILE_HELP}",
    )
    parser.add_argument(
        "--threshold",
        type=float,
        default=inputs.THRESHOLD,
        help="The lowest score of a supported claim. Default: %(default)s.",
    )
    parser.add_argument(
        "--strict",
        action="store_true",
        help=f"Exit with status {EXIT_UNSUPPORTED} if a claim is unsupported.",
    )
    parser.add_argument(
        "--output",
        metavar="FILE",
        help="Also write a report (.html) or results (.jsonl; with --input, "
        ".csv and .tsv too).",
    )
    shared_flags.add_json(parser, "one JSON line a claim, or a row")
    shared_flags.add_file_options(parser)


def run(flags: argparse.Namespace) -> int:
    inputs.checked_threshold(flags.threshold)
    given = [bool(flags.source), bool(flags.claims), not flags.input]
    if any(given) != all(given):
        raise ValueError("Give --source and --claims, or else --input.")
    _check_output(flags)
    if flags.input:
        from awe_keras.cli import check_table

        supported = check_table.run(flags)
    else:
        supported = _check_answer(flags).supported
    return EXIT_UNSUPPORTED if flags.strict and not supported else 0


def _check_output(flags: argparse.Namespace) -> None:
    endings = (".html", ".jsonl", *(".csv", ".tsv") * bool(flags.input))
    if flags.output is not None and not flags.output.lower().endswith(endings):
        raise ValueError(
            f"Expected --output to end in {' or '.join(endings)}. "
            f"Received: {flags.output}."
        )


def _check_answer(flags: argparse.Namespace) -> "CheckReport":
    sources, claims = _read(flags)
    classifier = shared_flags.classifier(flags)
    report = classifier.check(sources, claims, flags.threshold)
    results = [verdict.to_json() for verdict in report]
    if flags.output and verdicts.is_page(flags.output):
        report.save(flags.output)
    elif flags.output:
        with result_files.writer(flags.output) as write:
            write(results)
    if flags.json:
        print("\n".join(map(terminal.json_line, results)))
        return report
    for verdict in report:
        print(_paragraph(verdict, len(sources) > 1), end="\n\n")
    failed = sum(not verdict.supported for verdict in report)
    print(
        f"The answer is {'un' * bool(failed)}supported (score "
        f"{report.score:.2f}). Unsupported claims: {failed} of {len(report)}."
    )
    return report


def _read(flags: argparse.Namespace) -> tuple[dict[str, str], str]:
    """Refuses what `check` would, before a model is loaded."""
    if [*flags.source, flags.claims].count("-") > 1:
        raise ValueError("Only one of --source and --claims can be -.")
    sources = {}
    for path in flags.source:
        sources[path] = shared_flags.read_text(
            path, flags.encoding, inputs.MAX_SOURCE_CHARACTERS
        )
        if sum(map(len, sources.values())) > inputs.MAX_SOURCE_CHARACTERS:
            break
    inputs.named_sources(sources)
    claims = shared_flags.read_text(
        flags.claims, flags.encoding, inputs.MAX_CLAIM_CHARACTERS
    )
    inputs.checked_claims(claims)
    return sources, claims


def _paragraph(verdict: "Verdict", names_sources: bool) -> str:
    outcome = (
        f"{'un' * (not verdict.supported)}supported: {verdict.label} "
        f"(support {verdict.score:.1%})"
    )
    names = dict.fromkeys(str(each.source) for each in verdict.passages)
    lines = {
        "Claim": verdict.claim,
        "Weakest part": verdict.weakest_part,
        "Verdict": outcome if verdict.asserts else "asserts nothing",
        "Not backed": " | ".join(
            verdict.claim[start:end] for start, end in verdict.unsupported
        ),
        "Best evidence": verdict.evidence,
        "From": ", ".join(names) * names_sources,
    }
    shown = [
        (name, terminal.printable(text, _SHOWN_CHARACTERS))
        for name, text in lines.items()
        if text
    ]
    return terminal.table(shown, "<<")
