"""Writes missing golden files: `python -m tests.layers.write_golden`.

They stand for files that users have saved, so existing ones never change.
"""

import pathlib

import numpy as np

from tests.layers import harness
from tests.layers.cases import CASES

FOLDER = pathlib.Path(__file__).parents[1] / "golden" / "layers"


def main():
    for name, case in CASES.items():
        path = FOLDER / f"{name}.keras"
        if path.exists():
            continue
        model, inputs = case.model(case.layer()), case.inputs()
        outputs = harness.arrays(model(inputs))
        recorded = {f"output_{i}": x for i, x in enumerate(outputs)}
        np.savez(path.with_suffix(".npz"), **inputs, **recorded)
        model.save(path)
        print(f"Wrote {path}")


if __name__ == "__main__":
    main()
