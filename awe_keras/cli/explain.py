"""Show how the words were aligned, and which ones drove the answer."""

import argparse

from awe_keras._utils import console, terminal
from awe_keras.cli import shared_flags


def add_flags(parser: argparse.ArgumentParser) -> None:
    shared_flags.add_model(parser)
    parser.add_argument(
        "--premise", required=True, help="The text that is given."
    )
    parser.add_argument(
        "--hypothesis", required=True, help="The statement to test."
    )
    parser.add_argument(
        "--output", help="A .png or .html file to save heat maps in."
    )
    shared_flags.add_json(parser, "one JSON object")


def run(flags: argparse.Namespace) -> None:
    from awe_keras.applications.explain import explanations

    if flags.output is not None:
        explanations.check_picture_name(flags.output)
        shared_flags.refuse_to_replace(flags)
    classifier = shared_flags.classifier(flags)
    result = classifier.explain(flags.premise, flags.hypothesis)
    print(terminal.json_line(result.to_dict()) if flags.json else result)
    if flags.output is not None:
        result.save(flags.output)
        console.say(f"Wrote {flags.output}.")
