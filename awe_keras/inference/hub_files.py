"""The files of the default second opinion: downloaded once, or in a folder."""

import hashlib
import pathlib

from awe_keras._utils import console, downloads

DEFAULT = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
REVISION = "6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
TOKENIZER = "tokenizer.json"
WEIGHTS = "model.safetensors"
# The SHA-256 of each file at that revision.
CHECKSUMS = {
    TOKENIZER: (
        "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202"
    ),
    WEIGHTS: (
        "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707"
    ),
}


def holds_default(folder: pathlib.Path) -> bool:
    """Says whether a folder has the default model's files, undamaged."""
    return all(_sha256(folder / name) == CHECKSUMS[name] for name in CHECKSUMS)


def cached_default() -> pathlib.Path:
    """Returns the model's folder in Hugging Face's cache, after filling it."""
    for name in CHECKSUMS:
        folder = _cached(name).parent
    if not holds_default(folder):
        raise OSError(
            f"Cannot use {DEFAULT}: a checksum is wrong. Delete "
            f"{folder.parents[1]}, and it will be downloaded again."
        )
    return folder


def _cached(name: str) -> pathlib.Path:
    from huggingface_hub import (
        constants,
        hf_hub_download,
        try_to_load_from_cache,
    )

    constants.HF_HUB_DISABLE_TELEMETRY = True
    found = try_to_load_from_cache(DEFAULT, name, revision=REVISION)
    if isinstance(found, str):
        return pathlib.Path(found)
    console.say(f"Downloading {name} of {DEFAULT}.")
    try:
        found = hf_hub_download(DEFAULT, name, revision=REVISION)
    except Exception as error:  # Its errors have no other common base.
        raise OSError(
            f"Could not download {DEFAULT}: "
            f"{downloads.cause_of(error.__cause__ or error)}. Get {TOKENIZER} "
            f"and {WEIGHTS} from https://huggingface.co/{DEFAULT}/tree/"
            f"{REVISION}, put them in one folder, and give that as "
            "`second_opinion`."
        ) from error
    return pathlib.Path(found)


def _sha256(path: pathlib.Path) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
