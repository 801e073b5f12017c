"""An entailment model from huggingface.co, as a second opinion."""

import concurrent.futures
import contextlib
import importlib.util
import json
import os
import pathlib
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from awe_keras._utils import cores, files, forks, installs
from awe_keras.data.labels import Prediction
from awe_keras.inference import hub_files
from awe_keras.inference.hub_files import CONFIG, TOKENIZER, WEIGHTS, HubFiles
from awe_keras.inference.onnx import deberta
from awe_keras.inference.teacher import Teacher, class_names_of
from awe_keras.text import texts

# Tokenizing all of a huge text would be wasted, as only its start is read.
_CHARACTERS_A_TOKEN = 32


def load(
    name_or_folder: files.PathLike, threads: int | None = None
) -> "HubModel":
    """Loads a model, and downloads it first if this machine lacks it.

    DeBERTa-v3-base runs on ONNX Runtime, as int8. Others need PyTorch.

    Args:
        threads: The most pairs that ONNX Runtime works on at once. The default
            is all usable cores.
    """
    threads = cores.checked_threads(threads)
    _require(
        ["huggingface_hub", "safetensors", "tokenizers"],
        "A second opinion needs more packages. In a checkout of awe_keras, "
        'run: pip install "./lite[second-opinion]"',
    )
    source = HubFiles(os.fspath(name_or_folder))
    if (config_path := source.find(CONFIG)) is None:
        raise FileNotFoundError(f"The model {source.name} has no {CONFIG}.")
    with _reading(source, config_path):
        config = json.loads(config_path.read_bytes())
        fits = deberta.fits(config)
    source.checksum(config_path)
    tokenizer = source.find(TOKENIZER) if fits else None
    weights = source.find(WEIGHTS) if tokenizer else None
    # NumPy cannot read bfloat16.
    is_readable = "bfloat16" not in map(config.get, ("dtype", "torch_dtype"))
    if tokenizer and weights and is_readable:
        model = _OnnxModel(source, config, tokenizer, weights, threads)
        return HubModel(source.name, threads, model, model.is_default)
    _require(
        ["torch", "transformers"],
        f"Only a DeBERTa-v3-base with {TOKENIZER} and {WEIGHTS} runs without "
        f"PyTorch. For {source.name}, run: pip install torch transformers",
    )
    return HubModel(source.name, threads, Teacher(source.name), False)


class HubModel:
    """What `load` returns. A pickle of it holds its name, and no weights.

    Attributes:
        name: The name on huggingface.co, or the folder's absolute path.
        is_default: Whether it has the weights of `hub_files.DEFAULT`.
    """

    def __init__(
        self,
        name: str,
        threads: int | None,
        model: "_OnnxModel | Teacher",
        is_default: bool,
    ) -> None:
        self.name = name
        self.is_default = is_default
        self._threads = threads
        self._model = model

    def predict(
        self, premises: Iterable[str], hypotheses: Iterable[str]
    ) -> list[Prediction]:
        """Answers for two lists of strings, pair by pair."""
        return self._model.predict(*texts.as_pairs(premises, hypotheses))

    def __reduce__(self) -> tuple[Any, ...]:
        return load, (self.name, self._threads)


class _OnnxModel:
    """A DeBERTa with its tokenizer, which threads may share.

    It keeps no threads between calls, so the process may fork.
    """

    def __init__(
        self,
        source: HubFiles,
        config: dict[str, Any],
        tokenizer: pathlib.Path,
        weights: pathlib.Path,
        threads: int | None,
    ) -> None:
        self._threads = threads
        id2label = config.get("id2label") or {}
        self._class_names = class_names_of(source.name, id2label)
        source.checksum(tokenizer)
        checksum = source.checksum(weights)
        self.is_default = checksum == hub_files.CHECKSUMS[WEIGHTS]
        with _reading(source, tokenizer):
            self._tokenizer = _PairTokenizer(tokenizer)
        with _reading(source, weights):
            self._network = deberta.Deberta(weights)
            if self._network.classes != len(self._class_names):
                raise ValueError(f"its classes are not those of {CONFIG}")
            if self._network.vocabulary_size < self._tokenizer.vocabulary_size:
                raise ValueError(f"it has fewer words than {TOKENIZER}")
            if not np.isfinite(self._network.logits([0])).all():
                raise ValueError("some of its weights are not numbers")

    def predict(
        self, premises: list[str], hypotheses: list[str]
    ) -> list[Prediction]:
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
        return Prediction.of(self._class_names, row, truncated)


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
        self.vocabulary_size = tokenizer.get_vocab_size()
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


@contextlib.contextmanager
def _reading(source: HubFiles, path: pathlib.Path) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # The readers' errors have no other common base.
        raise source.damaged(path, error) from error


def _require(modules: list[str], message: str) -> None:
    for module in modules:
        if importlib.util.find_spec(module) is None:
            raise installs.MissingPackageError(message, name=module)
