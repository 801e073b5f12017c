"""A Hugging Face entailment model, with its answers kept on disk."""

import contextlib
import functools
import hashlib
import json
import pathlib
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from awe_keras._utils import console, files, installs
from awe_keras.data import labels
from awe_keras.data.labels import Prediction
from awe_keras.inference.int8_teacher import Int8Model
from awe_keras.text import texts

_BATCH_SIZE = 64
# In int8, the rows of a batch are rounded with one scale, so a small batch is
# more exact. It also fits the CPU's cache.
_INT8_BATCH_SIZE = 4
_MOST_TOKENS = 256
# Raising this starts a new cache. That loses nothing but time.
_CACHE_VERSION = 1


class Teacher:
    """Labels pairs with a transformer. Needs `awe_keras[teachers]`.

    Each batch of answers is saved at once, in the user's cache folder, so no
    pair is labelled twice and an interrupted job goes on where it stopped.

    Args:
        name: A sequence classifier on huggingface.co, or a folder with one.
            Its labels are mapped by name.
        int8: Runs it on the CPU as int8 ONNX, which is quicker there and
            changes a few answers.
    """

    def __init__(self, name: files.PathLike, int8: bool = False) -> None:
        self.name = str(name)
        self._int8 = int8
        identity = [_CACHE_VERSION, self.name, *["int8"] * int8]
        if (folder := pathlib.Path(name)).is_dir():
            # A model that is retrained in its folder is another teacher.
            identity += sorted(
                f"{path} {path.stat().st_mtime_ns}"
                for path in folder.resolve().iterdir()
            )
        self.fingerprint = _key(identity).hex()

    def __reduce__(self) -> tuple[Any, ...]:
        return Teacher, (self.name, self._int8)  # A pickle holds no weights.

    @functools.cached_property
    def revision(self) -> str | None:
        """The commit that a name on huggingface.co stands for.

        Without a connection, it is the last one that was downloaded.
        """
        path = pathlib.Path(self.name)
        if path.is_dir():
            return None
        # A hub name has two parts at most, and no leading dot or slash.
        if len(path.parts) > 2 or self.name.startswith((".", "/")):
            raise self._unusable("there is no such folder.")
        _require_the_extra()
        import huggingface_hub

        try:
            config = huggingface_hub.hf_hub_download(self.name, "config.json")
        except (OSError, ValueError) as error:
            raise self._unusable(str(error)) from error
        return pathlib.Path(config).parent.name  # It is snapshots/COMMIT.

    @property
    def _cache(self) -> pathlib.Path:
        name = "-".join(filter(None, [self.fingerprint, self.revision]))
        return files.cache_dir() / "teachers" / f"{name}.sqlite"

    def predict(
        self, premises: Iterable[str], hypotheses: Iterable[str]
    ) -> list[Prediction]:
        """Answers for two lists of strings, pair by pair."""
        pairs = list(zip(*texts.as_pairs(premises, hypotheses), strict=True))
        with self._opened_cache() as cache:
            answers = {pair: _look_up(cache, pair) for pair in pairs}
            # Pairs of similar length waste little on padding.
            missing = sorted(
                (pair for pair, answer in answers.items() if answer is None),
                key=lambda pair: len(pair[0]) + len(pair[1]),
            )
            if missing:
                console.say(f"{self.name} has {len(missing):,} pairs to label.")
            with console.progress("Labelling", len(missing), "pair") as bar:
                for start in range(0, len(missing), _BATCH_SIZE):
                    batch = missing[start : start + _BATCH_SIZE]
                    labelled = dict(zip(batch, self._label(batch), strict=True))
                    with cache:
                        cache.executemany(
                            "INSERT OR REPLACE INTO answers VALUES (?, ?)",
                            [
                                (_key(p), json.dumps(a))
                                for p, a in labelled.items()
                            ],
                        )
                    answers |= labelled
                    bar.update(len(batch))
        return [Prediction.of(*answers[pair]) for pair in pairs]

    @contextlib.contextmanager
    def _opened_cache(self) -> Iterator[sqlite3.Connection]:
        self._cache.parent.mkdir(parents=True, exist_ok=True)
        try:
            with contextlib.closing(sqlite3.connect(self._cache, 60)) as cache:
                cache.execute(
                    "CREATE TABLE IF NOT EXISTS answers "
                    "(pair BLOB PRIMARY KEY, answer TEXT)"
                )
                yield cache
        except sqlite3.Error as error:
            raise OSError(
                f"Could not use the teacher's cache {self._cache}: {error}."
            ) from error

    def _label(self, pairs: Sequence[tuple[str, str]]) -> list[Any]:
        """Returns each pair's arguments for `Prediction.of`."""
        size = _INT8_BATCH_SIZE if self._int8 else _BATCH_SIZE
        return [
            answer
            for start in range(0, len(pairs), size)
            for answer in self._label_batch(pairs[start : start + size])
        ]

    def _label_batch(self, pairs: Sequence[tuple[str, str]]) -> list[Any]:
        tokenizer, model, class_names = self._loaded
        limit = min(_MOST_TOKENS, tokenizer.model_max_length)
        inputs = tokenizer(
            *(
                [_readable(pair[side], limit) for pair in pairs]
                for side in (0, 1)
            ),
            padding=True,
            truncation=True,
            max_length=limit,
            return_tensors="pt",
        )
        if self._int8:
            logits = model.logits(inputs)
        else:
            logits = model(**inputs.to(model.device)).logits.cpu().numpy()
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        rows = (odds / odds.sum(axis=1, keepdims=True)).tolist()
        is_cut = (inputs["attention_mask"].sum(-1) >= limit).tolist()
        return [(class_names, *each) for each in zip(rows, is_cut, strict=True)]

    @functools.cached_property
    def _loaded(self) -> tuple[Any, Any, list[str]]:
        _require_the_extra()
        import safetensors
        import torch
        import transformers

        source = {"revision": self.revision, "trust_remote_code": False}
        try:
            config = transformers.AutoConfig.from_pretrained(
                self.name, **source
            )
            class_names = class_names_of(self.name, config.id2label)
            tokenizer = transformers.AutoTokenizer.from_pretrained(
                self.name, split_special_tokens=True, **source
            )
            loader = transformers.AutoModelForSequenceClassification
            # Weights that are stored as float16 would be slow on a CPU.
            model, report = loader.from_pretrained(
                self.name,
                dtype=torch.float32,
                output_loading_info=True,
                **source,
            )
        except (OSError, safetensors.SafetensorError) as error:
            raise self._unusable(str(error)) from error
        # Transformers fills in a missing tokenizer or missing weights, and the
        # model would then answer nonsense.
        if set(tokenizer.get_vocab()) <= set(tokenizer.all_special_tokens):
            raise self._unusable(
                "its tokenizer's files are missing. Save them beside the "
                "model, with `tokenizer.save_pretrained`."
            )
        if missing := report["missing_keys"]:
            raise self._unusable(f"it has no weights for {min(missing)}.")
        model.eval().requires_grad_(False)
        if self._int8:
            path = self._cache.with_suffix(".onnx")
            return tokenizer, Int8Model(model, tokenizer, path), class_names
        model.to("cuda" if torch.cuda.is_available() else "cpu")
        return tokenizer, model, class_names

    def _unusable(self, cause: str) -> OSError:
        line = cause.strip().partition("\n")[0]
        return OSError(f"Could not load the teacher {self.name}: {line}")


def class_names_of(model_name: str, id2label: dict[Any, Any]) -> list[str]:
    """Returns our name for each output, from a Hugging Face config's labels."""
    # The ids are numbers in a loaded config, and strings in its JSON file.
    by_id = {str(key): str(label) for key, label in id2label.items()}
    names = [
        labels.canonical_label(by_id.get(str(place), "None"))
        for place in range(len(by_id))
    ]
    if len(names) == 2 and labels.class_names_of(names) == labels.TWO_WAY:
        return list(map(labels.two_way, names))
    if sorted(names) != sorted(labels.THREE_WAY):
        raise ValueError(
            f"Expected `id2label` in the config.json of {model_name} to have "
            "entailment, with neutral and contradiction or with "
            f"not_entailment. Received: {', '.join(names):.200}."
        )
    return names


def _require_the_extra() -> None:
    installs.require(
        ["safetensors", "torch", "transformers"],
        "A teacher needs the extra awe_keras[teachers]: "
        "pip install safetensors torch transformers",
    )


def _key(value: Any) -> bytes:
    return hashlib.sha256(json.dumps(value).encode()).digest()[:16]


def _look_up(cache: sqlite3.Connection, pair: tuple[str, str]) -> Any:
    query = "SELECT answer FROM answers WHERE pair = ?"
    row = cache.execute(query, (_key(pair),)).fetchone()
    return row and json.loads(row[0])


def _readable(text: str, tokens: int) -> str:
    # Tokenizers refuse lone surrogates, and would read all of a huge text.
    return text[: 32 * tokens].encode(errors="replace").decode()
