"""Files that ship inside the package. `manifest.toml` says what they are."""

import pathlib
import tomllib

FOLDER = pathlib.Path(__file__).parent
WORD_VECTORS = FOLDER / "word_vectors.npz"
# Names both a model and the shipped AWE tables.
GENERAL = "general"

_MANIFEST = tomllib.loads((FOLDER / "manifest.toml").read_text("utf-8"))
# From every name, with or without a version, to the name with it.
VERSIONED = {
    alias: name
    for name in _MANIFEST
    for alias in (name.rpartition("-")[0], name)
}


def _files(kind: str) -> dict[str, pathlib.Path]:
    return {
        alias: FOLDER / _MANIFEST[name][kind]
        for alias, name in VERSIONED.items()
        if kind in _MANIFEST[name]
    }


MODELS = _files("model")
AWE_TABLES = _files("awe_tables")
TRAINING_DATA = {
    alias: _MANIFEST[name]["training_data"] for alias, name in VERSIONED.items()
}
