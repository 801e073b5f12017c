"""Files that ship inside the package."""

import pathlib

FOLDER = pathlib.Path(__file__).parent
WORD_VECTORS = FOLDER / "word_vectors.npz"
# Names both a model and the shipped AWE tables.
GENERAL = "general"
# What each preset's AWE tables were trained on.
TRAINING_DATA = {
    GENERAL: ("snli", "multinli", "scitail"),
    "scitail": ("scitail",),
}
MODELS = {name: FOLDER / f"{name}.npz" for name in TRAINING_DATA}
