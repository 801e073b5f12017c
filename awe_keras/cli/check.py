"""Check an answer's claims against its sources.

Each claim gets a score, its evidence, and the words that nothing backs. With
--input, each row of a table is checked. If the rows have labels, the command
also finds the best threshold for them.
"""

import argparse
import dataclasses
import pathlib
import types
from collections.abc import Callable

from awe_keras._utils import input_files, terminal
from awe_keras.applications.check import inputs, report_html
from awe_keras.applications.check.verdicts import CheckReport, Verdict
from awe_keras.cli import result_files, shared_flags

EXIT_UNSUPPORTED = 3
_SHOWN_CHARACTERS = 1000


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        f"Limits: {inputs.MAX_SOURCE_CHARACTERS:,} characters in the sources "
        f"together, and {inputs.MAX_CLAIM_CHARACTERS:,} in the claims."
    )
    parser.add_argument(
        "--source",
        action="extend",
        nargs="+",
        metavar="FILE",
        help="A file of text, Markdown, HTML, CSV or JSON, or - for standard "
        "input. If you give several, the citation [2] names the second.",
    )
    parser.add_argument(
        "--claims",
        metavar="FILE",
        help="A file with the answer, or -. Each sentence is a claim.",
    )
    parser.add_argument(
        "--question",
        metavar="TEXT",
        help="The question that was answered. It shows what a short answer "
        "means, and is never used as evidence.",
    )
    parser.add_argument(
        "--input",
        metavar="FILE",
        help="A table of answers, with the columns source, claim and perhaps "
        f"question and supported. {shared_flags.PAIR_FILE_HELP}",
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
        help="Also write a report (.html) or the results (.jsonl). With "
        "--input, the results can also be a .csv or .tsv file.",
    )
    shared_flags.add_json(parser, "one JSON line for each claim or row")
    _add_model_flags(parser)
    shared_flags.add_file_options(parser)
    parser.add_argument(
        "--question_column",
        help="The name of the question column, or its number counted from 1.",
    )


def _add_model_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--checker",
        metavar="FOLDER",
        help="A checker that you trained. Default: the one that is built in.",
    )
    parser.add_argument(
        "--second_opinion",
        nargs="?",
        const=True,
        metavar="NAME_OR_FOLDER",
        help="Also ask a transformer. Without a name, the default one is "
        "downloaded once from huggingface.co.",
    )
    shared_flags.add_model(
        parser,
        f"A classifier as the second opinion: {shared_flags.MODEL_HELP}.",
    )


def run(flags: argparse.Namespace) -> int:
    _refuse_wrong_flags(flags)
    read = [*(flags.source or ()), flags.claims, flags.input]
    shared_flags.refuse_to_replace(flags, *read)
    if flags.input:
        from awe_keras.cli import check_table

        table = check_table.read(flags)
        supported = check_table.run(table, _check_function(flags), flags)
    else:
        supported = _check_answer(flags).supported
    return EXIT_UNSUPPORTED if flags.strict and not supported else 0


def _refuse_wrong_flags(flags: argparse.Namespace) -> None:
    inputs.checked_threshold(flags.threshold)
    inputs.checked_question(flags.question)
    given = [bool(flags.source), bool(flags.claims), not flags.input]
    if any(given) != all(given):
        raise ValueError("Give --source and --claims, or else --input.")
    if flags.input and flags.question:
        raise ValueError(
            "With --input, each row has its own question. Name their column "
            "with --question_column."
        )
    if flags.model and (flags.checker or flags.second_opinion):
        raise ValueError(
            "--model cannot be combined with --checker or --second_opinion."
        )
    endings = (".html", ".jsonl", *(".csv", ".tsv") * bool(flags.input))
    if flags.output is not None and not flags.output.lower().endswith(endings):
        raise ValueError(
            f"Expected --output to end in {' or '.join(endings)}. "
            f"Received: {flags.output}."
        )


def _check_function(flags: argparse.Namespace) -> Callable[..., CheckReport]:
    if flags.model is not None:
        return shared_flags.classifier(flags).check
    from awe_keras.checker import Checker

    # The rows of a table are already shared among the cores.
    threads = 1 if flags.input and not flags.second_opinion else None
    return Checker.load(flags.checker, flags.second_opinion, threads).check


def _check_answer(flags: argparse.Namespace) -> CheckReport:
    texts, claims = _read(flags)
    documents = list(map(_document, flags.source, texts))
    # Citation marks are checked only against a list of sources. A single file
    # is not put in a list, as it may hold many numbered passages itself.
    sources = documents if len(documents) > 1 else documents[0]
    check = _check_function(flags)
    report = check(sources, claims, flags.threshold, flags.question)
    report = _with_file_names(report, flags.source)
    results = [verdict.to_json() for verdict in report]
    if flags.output and report_html.is_page(flags.output):
        report.save(flags.output)
    elif flags.output:
        with result_files.writer(flags.output) as write:
            write(results)
    if flags.json:
        print("\n".join(map(terminal.json_line, results)))
        return report
    for verdict in report:
        print(_paragraph(verdict, len(texts) > 1), end="\n\n")
    failed = sum(not verdict.supported for verdict in report)
    print(
        f"The answer is {'un' * bool(failed)}supported (score "
        f"{report.score:.2f}). Unsupported claims: {failed} of {len(report)}."
    )
    return report


def _read(flags: argparse.Namespace) -> tuple[list[str], str]:
    """Reads the files, and refuses bad ones before a model is loaded."""
    if [*flags.source, flags.claims].count("-") > 1:
        raise ValueError("Only one of --source and --claims can be -.")
    texts, limit = [], inputs.MAX_SOURCE_CHARACTERS
    for path in flags.source:
        texts.append(input_files.read_text(path, flags.encoding, limit))
        inputs.check_size("source", sum(map(len, texts)), limit)
    claims = input_files.read_text(
        flags.claims, flags.encoding, inputs.MAX_CLAIM_CHARACTERS
    )
    inputs.checked_claims(claims)
    return texts, claims


def _document(path: str, text: str) -> types.SimpleNamespace:
    """A file's name counts as its heading, as a dict's key does."""
    title = "" if path == "-" else pathlib.PurePath(path).stem
    return types.SimpleNamespace(text=text, metadata={"title": title})


def _with_file_names(report: CheckReport, paths: list[str]) -> CheckReport:
    verdicts = [
        dataclasses.replace(
            verdict,
            passages=[
                each._replace(source=paths[int(each.source)])
                for each in verdict.passages
            ],
        )
        for verdict in report
    ]
    sources: dict[int | str, str] = dict(
        zip(paths, report.sources.values(), strict=True)
    )
    return CheckReport(verdicts, sources, report.threshold, report.question)


def _paragraph(verdict: Verdict, names_sources: bool) -> str:
    state = "Supported" if verdict.supported else "Unsupported"
    outcome = f"{state} (score {verdict.score:.2f})."
    names = dict.fromkeys(str(each.source) for each in verdict.passages)
    lines = {
        "Claim": verdict.claim,
        "Weakest part": verdict.weakest_part,
        "Verdict": f"{outcome if verdict.asserts else 'Passes.'} "
        f"{verdict.reason.explanation}",
        "Not backed": " | ".join(
            verdict.claim[start:end] for start, end in verdict.unsupported
        ),
        "Best evidence": " ".join(verdict.statements),
        "From": ", ".join(names) * names_sources,
    }
    shown = [
        (name, terminal.printable(text, _SHOWN_CHARACTERS))
        for name, text in lines.items()
        if text
    ]
    return terminal.table(shown, "<<")
