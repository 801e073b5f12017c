"""What `make run` does: train, evaluate, export, and ask the export."""

import pathlib
import sys
from subprocess import run

from awe_keras._utils import console, files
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


def main() -> int:
    folders = [None, files.cache_dir() / "data", _BESIDE_THE_CHECKOUT]
    found = [each for each in folders if datasets.is_on_disk("scitail", each)]
    name = "scitail" if found else "sample"
    command = ["-m", "trainers.deiste", f"--dataset={name}"]
    if found and found[0]:
        command.append(f"--data_dir={found[0]}")
    if not found:
        print("SciTail is not on disk, so this uses `sample`, a synthetic set.")
    print("Running: python", *command, flush=True)
    if status := run([sys.executable, *command]).returncode:
        return status

    _ask_export(pathlib.Path("saved_models", f"deiste_{name}"), _EXAMPLES[name])
    if not found:
        print(
            "\nThis model knows only the synthetic sample. To download SciTail "
            f"and train on it:\n  {sys.executable} -m trainers.deiste "
            "--dataset=scitail"
        )
    return 0


def _ask_export(export_dir: pathlib.Path, pairs: list[tuple[str, str]]) -> None:
    console.start_tensorflow()
    import tensorflow as tf

    from awe_keras.export import exporting

    version = exporting.last_version(export_dir)
    if version is None:
        raise FileNotFoundError(
            f"{export_dir} is empty. Delete the run folder to train again."
        )
    export = tf.saved_model.load(str(version))
    premises, hypotheses = zip(*pairs, strict=True)
    answers = export.signatures["serving_default"](
        premise=tf.constant(premises), hypothesis=tf.constant(hypotheses)
    )
    print(f"\nAnswers from {version}:")
    for row, (premise, hypothesis) in enumerate(pairs):
        label = answers["label"][row].numpy().decode()
        confidence = answers["probabilities"][row].numpy().max()
        print(f"  {premise} -> {hypothesis}  {label} ({confidence:.0%})")


if __name__ == "__main__":
    sys.exit(console.run_command(main))
