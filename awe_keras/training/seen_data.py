"""Warns if given AWE tables were learned from the same training pairs."""

import json
import pathlib
import zlib

from awe_keras import presets
from awe_keras._utils import console
from awe_keras.awe import awe_tables
from awe_keras.data.pairs import Pairs
from awe_keras.models.bundle import Bundle
from awe_keras.training import run_folder
from awe_keras.training.recipes import Recipe

# For each named data set, the lowest hashes of its training pairs. They
# identify that set under any file name, and with its rows in any order.
MARKERS = presets.FOLDER / "data_markers.json"
# Among a million pairs, one hash may match a marker by chance.
_FEWEST_MARKERS = 2


def hashes_of(pairs: Pairs) -> set[int]:
    texts = zip(pairs.premises, pairs.hypotheses, strict=True)
    return {zlib.crc32(json.dumps(pair).encode()) for pair in texts}


def warn_if_seen(train: Pairs, recipe: Recipe, start: Bundle | None) -> None:
    if recipe.awe_vectors:
        file, remedy = awe_tables.locate(recipe.awe_vectors), "Leave it out"
    elif start and start.path and start.has_awe and not recipe.relearn_awe:
        file, remedy = start.path, "Pass `relearn_awe=True`"
    else:
        return
    if source := _source_that_saw(train, file):
        console.warn(
            f"The AWE tables of {source} hold labels of this training data, so "
            f"the model will trust them too much. {remedy} to learn new ones."
        )


def _source_that_saw(train: Pairs, file: pathlib.Path) -> str | None:
    for name, data in presets.TRAINING_DATA.items():
        if file in (presets.MODELS.get(name), presets.AWE_TABLES.get(name)):
            markers = json.loads(MARKERS.read_bytes())
            found = hashes_of(train).intersection(
                marker for each in data for marker in markers.get(each, ())
            )
            return name if len(found) >= _FEWEST_MARKERS else None
    # Otherwise the tables may be in the folder of the run that learned them.
    path = file.parent / run_folder.CONFIG
    config = run_folder.read_json(path) if path.is_file() else {}
    has_seen = (
        config.get("settings", {}).get("awe_method") == "counts"
        and config.get("data", {}).get("train data") == train.fingerprint()
    )
    return str(file.parent) if has_seen else None
