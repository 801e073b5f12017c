"""Check claims against a source document.

Each claim gets a verdict and its best supporting sentence. Over-long
sentences are read in overlapping windows, so nothing is cut off.
"""

import argparse

from awe_keras._utils import terminal
from awe_keras.applications.check import checking
from awe_keras.cli import shared_flags

_SHOWN_CHARACTERS = 1000


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        f"Limits: {checking.MAX_CHARACTERS:,} characters a file, and "
        f"{checking.MAX_COMPARISONS:,} comparisons (sentences times claims)."
    )
    shared_flags.add_model(parser)
    shared_flags.add_trusted(parser)
    parser.add_argument("--source", required=True, help="A text file, or -.")
    parser.add_argument(
        "--claims", required=True, help="Likewise. Each sentence is a claim."
    )
    shared_flags.add_json(parser, "one JSON line a claim")
    shared_flags.add_encoding(parser)


def run(flags: argparse.Namespace) -> None:
    if flags.source == flags.claims == "-":
        raise ValueError("Only one of --source and --claims can be -.")
    source, claims = (
        shared_flags.read_text(path, flags.encoding, checking.MAX_CHARACTERS)
        for path in (flags.source, flags.claims)
    )
    checking.split(source, claims)  # Refuses before TensorFlow is imported.
    verdicts = shared_flags.classifier(flags).check(source, claims)
    if flags.json:
        print("\n".join(terminal.json_line(vars(each)) for each in verdicts))
    else:
        print("\n\n".join(map(_paragraph, verdicts)))


def _paragraph(verdict: checking.Verdict) -> str:
    lines = {
        "Claim": verdict.claim,
        "Weakest part": verdict.weakest_part,
        "Verdict": f"{verdict.label} (support {verdict.score:.1%})",
        "Best evidence": verdict.evidence,
    }
    shown = [
        (name, terminal.printable(text, _SHOWN_CHARACTERS))
        for name, text in lines.items()
        if text is not None
    ]
    return terminal.table(shown, "<<")
