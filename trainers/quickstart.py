"""What `make run` does: train, evaluate, export, and ask the export."""

import logging
import pathlib
import sys

from awe_keras._utils import console, files, versions
from awe_keras.cli import training_commands
from awe_keras.data import datasets

_BESIDE_THE_CHECKOUT = pathlib.Path("..", "shared", "data")
_EXAMPLES = {
    "scitail": [
        ("Plants use sunlight to make food.", "Plants need light."),
        ("The Moon orbits the Earth once a month.", "The Moon orbits Earth."),
        ("The Moon orbits the Earth once a month.", "Whales are mammals."),
    ],
    "sample": [
        ("A puppy sleeps in the garden.", "A dog sleeps."),
        ("A puppy sleeps in the garden.", "A bird sings."),
    ],
}
_NEXT = """
What to try next, after `source {activate}`:
  awe-keras predict --premise="A puppy sleeps." --hypothesis="A dog rests."
  awe-keras check --source=help_page.txt --claims=answer.txt
  python -m trainers.deiste --{data}"""


def main() -> None:
    # The progress bars say enough here.
    logging.getLogger("awe_keras").setLevel(logging.WARNING)
    folders = [None, files.cache_dir() / "data", _BESIDE_THE_CHECKOUT]
    found = [each for each in folders if datasets.is_on_disk("scitail", each)]
    name = "scitail" if found else "sample"
    print("1. Finding data.")
    print(
        "SciTail is on disk."
        if found
        else "SciTail is not on disk, so this uses `sample`, a synthetic set. "
        "Its accuracy says nothing about real text."
    )
    print("\n2. Training DeIsTe. It takes a few minutes.", flush=True)
    training_commands.train_model(
        {"dataset": [name], "data_dir": found[0] if found else None}
    )
    print("\n3. Asking the SavedModel.")
    _ask_export(pathlib.Path("saved_models", f"deiste_{name}"), _EXAMPLES[name])
    activate = pathlib.Path(sys.executable).with_name("activate")
    data = "train_file=mine.csv" if found else "dataset=scitail"
    print(_NEXT.format(activate=activate, data=data))


def _ask_export(export_dir: pathlib.Path, pairs: list[tuple[str, str]]) -> None:
    import tensorflow as tf

    export = tf.saved_model.load(str(versions.last_version(export_dir)))
    premises, hypotheses = zip(*pairs, strict=True)
    answers = export.signatures["serving_default"](
        premise=tf.constant(premises), hypothesis=tf.constant(hypotheses)
    )
    for row, (premise, hypothesis) in enumerate(pairs):
        label = answers["label"][row].numpy().decode()
        confidence = answers["probabilities"][row].numpy().max()
        print(f"{premise} -> {hypothesis}  {label} ({confidence:.0%})")


if __name__ == "__main__":
    sys.exit(console.run_command(main))
