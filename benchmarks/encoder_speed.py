"""Times the export of `examples.pretrained_encoder` beside the presets.

    python -m benchmarks.encoder_speed saved_models/encoder/1

It counts CPU time, so other work on the machine matters less.
"""

import argparse
import pathlib
import statistics
import time

from awe_keras.data import datasets
from benchmarks import contenders

_ROUNDS = 3
_REQUEST_ROWS = 32


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("export", type=pathlib.Path)
    parser.add_argument("--data_dir")
    flags = parser.parse_args()

    test = datasets.load_splits(["scitail"], data_dir=flags.data_dir).test
    assert test is not None
    # Sorted by length, which spares the encoder most of its padding.
    pairs = sorted(
        zip(test.premises[::4], test.hypotheses[::4], strict=True),
        key=lambda pair: len(pair[0]) + len(pair[1]),
    )
    premises, hypotheses = zip(*pairs, strict=True)
    models = {
        "encoder": contenders.SavedModel(flags.export),
        "scitail": contenders.Classifier("scitail"),
        "general": contenders.Classifier("general"),
    }
    seconds: dict[str, list[float]] = {name: [] for name in models}
    for _ in range(1 + _ROUNDS):  # The first round only warms up.
        for name, model in models.items():
            began = time.process_time()
            model.timed(premises, hypotheses, _REQUEST_ROWS)
            seconds[name].append(time.process_time() - began)
    for name, (_, *rounds) in seconds.items():
        milliseconds = 1000 * statistics.median(rounds) / len(pairs)
        print(f"{name}: {milliseconds:.2f} ms of CPU a pair")


if __name__ == "__main__":
    main()
