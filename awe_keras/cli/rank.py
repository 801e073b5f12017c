"""Order candidate answers or passages by entailment.

With --premise the candidates are hypotheses, such as answers. With
--hypothesis they are premises, such as passages. With --relation=answers
the hypothesis is a question.
"""

import argparse

from awe_keras._utils import console, input_files, terminal
from awe_keras.applications import ranking
from awe_keras.cli import shared_flags

MAX_CANDIDATES = 100_000
MAX_CHARACTERS = 20_000_000
_SHOWN_CHARACTERS = 200


def add_flags(parser: argparse.ArgumentParser) -> None:
    shared_flags.add_model(parser)
    query = parser.add_mutually_exclusive_group(required=True)
    query.add_argument(
        "--premise",
        help="Rank the candidates by how well this text supports them.",
    )
    query.add_argument(
        "--hypothesis",
        help="Rank the candidates by how well they support or answer this "
        "text.",
    )
    parser.add_argument(
        "--relation",
        choices=ranking.RELATIONS,
        default=ranking.ENTAILMENT,
        help="entailment (the default), or answers if --hypothesis is a "
        "question.",
    )
    parser.add_argument("candidates", nargs="*", metavar="CANDIDATE")
    parser.add_argument(
        "--input",
        help=f"A text file or -, with up to {MAX_CANDIDATES:,} candidates, "
        "one on each line.",
    )
    parser.add_argument(
        "--count",
        type=shared_flags.positive_integer,
        help="How many of the best candidates to show. Default: all.",
    )
    shared_flags.add_json(parser, "one JSON line for each candidate")
    parser.add_argument(
        "--encoding", help=shared_flags.FILE_FLAGS["encoding"].help
    )


def run(flags: argparse.Namespace) -> None:
    candidates = _candidates(flags)
    ranked = shared_flags.classifier(flags).rank(
        candidates if flags.premise is None else flags.premise,
        candidates if flags.hypothesis is None else flags.hypothesis,
        flags.relation,
    )
    shown = ranked[: flags.count]
    if flags.json:
        print("\n".join(terminal.json_line(vars(each)) for each in shown))
    else:
        lines = [["Rank", flags.relation.title(), "Label", "Candidate"]]
        for place, each in enumerate(shown, start=1):
            text = terminal.printable(each.text, _SHOWN_CHARACTERS)
            lines.append([str(place), f"{each.score:.1%}", each.label, text])
        print(terminal.table(lines, ">><<"))
    if truncated := sum(each.truncated for each in ranked):
        console.warn(
            f"Pairs truncated to the model's length: {truncated:,}. "
            "The check command reads long texts whole."
        )


def _candidates(flags: argparse.Namespace) -> list[str]:
    if bool(flags.candidates) == (flags.input is not None):
        raise ValueError("Give the candidates as arguments, or else --input.")
    if flags.candidates:
        return flags.candidates
    text = input_files.read_text(flags.input, flags.encoding, MAX_CHARACTERS)
    candidates = [line.strip() for line in text.split("\n") if line.strip()]
    if not 1 <= len(candidates) <= MAX_CANDIDATES:
        raise ValueError(
            f"Expected 1 to {MAX_CANDIDATES:,} candidates in --input. "
            f"Received: {len(candidates):,}."
        )
    return candidates
