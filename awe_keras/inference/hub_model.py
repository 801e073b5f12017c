"""An entailment model from huggingface.co, as a second opinion."""

import concurrent.futures
import os
import pathlib
from collections.abc import Iterable
from typing import Any

import numpy as np

from awe_keras._utils import cores, files, forks, installs
from awe_keras.data.labels import THREE_WAY, Prediction
from awe_keras.inference import hub_files
from awe_keras.inference.onnx import deberta
from awe_keras.inference.teacher import Teacher
from awe_keras.text import texts

# Tokenizing all of a huge text would be wasted, as only its start is read.
_CHARACTERS_A_TOKEN = 32


def load(
    name_or_folder: files.PathLike, threads: int | None = None
) -> "DefaultModel | Teacher":
    """Loads a model, and downloads it first if this machine lacks it.

    The default model runs on ONNX Runtime, as int8. Others need PyTorch.

    Args:
        threads: The most pairs that ONNX Runtime works on at once. The default
            is all usable cores.
    """
    threads = cores.checked_threads(threads)
    installs.require(
        ["huggingface_hub", "safetensors", "tokenizers"],
        "A second opinion needs more packages. In a checkout of awe_keras, "
        'run: pip install "./lite[second-opinion]", or ".[second-opinion]" if '
        "you have the full package.",
    )
    name = os.fspath(name_or_folder)
    folder = pathlib.Path(name).expanduser().resolve()
    if name == hub_files.DEFAULT and not folder.is_dir():
        return DefaultModel(name, hub_files.cached_default(), threads)
    if folder.is_dir():
        if hub_files.holds_default(folder):
            return DefaultModel(str(folder), folder, threads)
        if not (name and (folder / "config.json").is_file()):
            raise ValueError(
                f"{name!r} is neither a model's folder with a config.json, nor "
                f"a folder with an undamaged copy of {hub_files.DEFAULT}."
            )
        name = str(folder)
    installs.require(
        ["torch", "transformers"],
        f"Only {hub_files.DEFAULT} runs without PyTorch. For {name}, run: "
        "pip install torch transformers",
    )
    teacher = Teacher(name)
    _ = teacher.revision  # A wrong name fails now, and not at the first claim.
    return teacher


class DefaultModel:
    """The default DeBERTa with its tokenizer, which threads may share.

    It keeps no threads between calls, so the process may fork. A pickle of it
    holds its name, and no weights.
    """

    def __init__(
        self, name: str, folder: pathlib.Path, threads: int | None
    ) -> None:
        self._name, self._threads = name, threads
        self._tokenizer = _PairTokenizer(folder / hub_files.TOKENIZER)
        self._network = deberta.Deberta(folder / hub_files.WEIGHTS)

    def predict(
        self, premises: Iterable[str], hypotheses: Iterable[str]
    ) -> list[Prediction]:
        """Answers for two lists of strings, pair by pair."""
        premises, hypotheses = texts.as_pairs(premises, hypotheses)
        # Each pair runs alone. In a batch, all pairs are rounded to int8 with
        # one scale, so a pair's answer would depend on the others.
        threads = min(self._threads or cores.usable_cores(), len(premises))
        if threads <= 1:
            return list(map(self._answer, premises, hypotheses))
        with concurrent.futures.ThreadPoolExecutor(threads) as pool:
            return list(pool.map(self._answer, premises, hypotheses))

    def _answer(self, premise: str, hypothesis: str) -> Prediction:
        ids, truncated = self._tokenizer.encode(premise, hypothesis)
        logits = self._network.logits(ids).astype("float64")
        odds = np.exp(logits - logits.max())
        row = (odds / odds.sum()).tolist()
        return Prediction.of(THREE_WAY, row, truncated)

    def __reduce__(self) -> tuple[Any, ...]:
        return load, (self._name, self._threads)


def read_tokenizer(path: files.PathLike) -> Any:
    """Opens a `tokenizer.json`, so that it neither pads nor cuts."""
    import tokenizers

    tokenizer: Any = tokenizers.Tokenizer.from_file(str(path))
    # Version 1 of `tokenizers` has another API than the versions 0.x. We
    # support both, because `transformers` still requires 0.x.
    if hasattr(tokenizer, "compile"):
        tokenizer.padding = tokenizer.truncation = None
        return tokenizer.compile()
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


class _PairTokenizer:
    def __init__(self, path: pathlib.Path) -> None:
        self._tokenizer = tokenizer = read_tokenizer(path)
        self._start, self._end = tokenizer.encode("").ids
        self._unknown = tokenizer.token_to_id("[UNK]")
        # Three tokens are marks: one at the start, and one after each text.
        self._room = deberta.ARCHITECTURE["max_position_embeddings"] - 3

    def encode(self, premise: str, hypothesis: str) -> tuple[list[int], bool]:
        """Returns the pair's ids, and whether any text was left out.

        A pair that is too long loses the end of its premise first, but the
        premise may always use a quarter of the tokens.
        """
        first, is_first_cut = self._ids(premise)
        second, is_second_cut = self._ids(hypothesis)
        is_too_long = len(first) + len(second) > self._room
        first = first[: max(self._room - len(second), self._room // 4)]
        second = second[: self._room - len(first)]
        ids = [self._start, *first, self._end, *second, self._end]
        return ids, is_too_long or is_first_cut or is_second_cut

    def _ids(self, text: str) -> tuple[list[int], bool]:
        # In training, any run of white space was one space.
        text = " ".join(text.split())
        limit = _CHARACTERS_A_TOKEN * self._room
        readable = text[:limit].encode(errors="replace").decode()
        with forks.held_off():
            ids = self._tokenizer.encode(readable).ids[1:-1]
        # A "[SEP]" in a premise must not make the rest of it the hypothesis.
        marks = (self._start, self._end)
        ids = [self._unknown if each in marks else each for each in ids]
        return ids, len(text) > limit
