"""Turns a finished run into one of the package's presets.

Example: python -m scripts.build_preset runs/general general-1
"""

import argparse
import sys

from awe_keras import presets
from awe_keras._utils import console


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", help="A run folder or a .keras file.")
    parser.add_argument("name", choices=set(presets.VERSIONED.values()))
    options = parser.parse_args()
    console.start_tensorflow()
    from awe_keras.models.bundle import Bundle

    path = presets.MODELS[options.name]
    Bundle.load(options.run).save_as_preset(path)
    print(f"Wrote {path}: {path.stat().st_size / 1e6:.1f} MB.")


if __name__ == "__main__":
    sys.exit(console.run_command(main))
