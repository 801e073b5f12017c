"""Files that ship inside the package."""

import pathlib

FOLDER = pathlib.Path(__file__).parent
WORD_VECTORS = FOLDER / "word_vectors.npz"
GENERAL = "general"
MODELS = {name: FOLDER / f"{name}.npz" for name in (GENERAL, "scitail")}
