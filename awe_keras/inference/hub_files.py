"""A model's files, from a folder, from Hugging Face's cache, or downloaded."""

import hashlib
import pathlib
import re

from awe_keras._utils import console, downloads

CONFIG = "config.json"
TOKENIZER = "tokenizer.json"
WEIGHTS = "model.safetensors"

DEFAULT = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
REVISION = "6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
# The SHA-256 of each file of the default model, at that revision.
CHECKSUMS = {
    CONFIG: (
        "a6c616d6dabeacf90fd0e776c741d3f0f30a05533ccf0bd3b5b62e94cfaa8d57"
    ),
    TOKENIZER: (
        "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202"
    ),
    WEIGHTS: (
        "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707"
    ),
}
_HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)


class HubFiles:
    """Finds a model's files, and downloads only those that are missing.

    Attributes:
        name: The name on huggingface.co, or the folder's absolute path.
    """

    def __init__(self, name: str) -> None:
        path = pathlib.Path(name).expanduser()
        self._is_folder = bool(name) and path.is_dir()
        if not self._is_folder and not _HUB_NAME.fullmatch(name):
            raise FileNotFoundError(
                "Expected a model's folder, or its name on huggingface.co. "
                f"Received: {name!r}, and there is no such folder."
            )
        self.name = str(path.resolve()) if self._is_folder else name
        self._revision = REVISION if self.name == DEFAULT else "main"

    def find(self, file: str) -> pathlib.Path | None:
        """Returns the file's path, or None if the model has no such file."""
        if self._is_folder:
            path = pathlib.Path(self.name, file)
            return path if path.is_file() else None
        from huggingface_hub import constants, try_to_load_from_cache

        constants.HF_HUB_DISABLE_TELEMETRY = True
        # The cache gives a path, a marker that the model has no such file, or
        # None if the file was never asked for.
        found = try_to_load_from_cache(
            self.name, file, revision=self._revision
        ) or self._download(file)
        if not isinstance(found, str):
            return None
        # The cache names a folder after its commit. Take the model's other
        # files from that same commit.
        self._revision = pathlib.Path(found).parent.name
        return pathlib.Path(found)

    def checksum(self, path: pathlib.Path) -> str:
        """Returns a file's SHA-256. Raises if it is not the expected one."""
        with path.open("rb") as file:
            found = hashlib.file_digest(file, "sha256").hexdigest()
        # The cache links to a large file that is named after its SHA-256.
        target = path.readlink().name if path.is_symlink() else ""
        expected = target if re.fullmatch("[0-9a-f]{64}", target) else found
        if self.name == DEFAULT:
            expected = CHECKSUMS[path.name]
        if found != expected:
            raise self.damaged(path, "its checksum is wrong")
        return found

    def damaged(self, path: pathlib.Path, cause: object) -> OSError:
        repair = (
            "Copy or download it again."
            if self._is_folder
            else f"Delete {path.parents[2]}, and it will be downloaded again."
        )
        cause = str(cause).strip().partition("\n")[0].rstrip(".")
        return OSError(f"Cannot use {path}: {cause:.200}. {repair}")

    def _download(self, file: str) -> str | None:
        from huggingface_hub import errors, hf_hub_download

        console.say(f"Downloading {file} of {self.name}.")
        try:
            return hf_hub_download(self.name, file, revision=self._revision)
        except Exception as error:  # Its errors have no other common base.
            is_absent = isinstance(error, errors.RemoteEntryNotFoundError)
            if is_absent and self.name != DEFAULT:
                return None
            raise OSError(
                f"Could not download {self.name}: "
                f"{downloads.cause_of(error.__cause__ or error)}. Get "
                f"{CONFIG}, {TOKENIZER} and {WEIGHTS} from "
                f"https://huggingface.co/{self.name}/tree/{self._revision}, "
                "put them in one folder, and give that as `second_opinion`."
            ) from error
