"""The transformer to beat, in PyTorch and as int8 ONNX."""

import json
import pathlib
import tempfile
from typing import Any

import numpy as np

from awe_keras._utils import files
from awe_keras.data import labels
from benchmarks import workers
from benchmarks.contenders import Contender, Texts

PEER = "cross-encoder/nli-MiniLM2-L6-H768"
BATCH_SIZE = 8


class _Peer(Contender):
    # It gets all its pairs at once, so that it can sort them all by length.
    request_rows = 10**9

    def __init__(self, batch_size: int) -> None:
        import huggingface_hub
        import tokenizers

        self._batch_size = batch_size
        config, tokenizer = (
            pathlib.Path(huggingface_hub.hf_hub_download(PEER, name))
            for name in ("config.json", "tokenizer.json")
        )
        self.files = [tokenizer]
        settings = json.loads(config.read_text())
        self._columns = [settings["label2id"][c] for c in labels.THREE_WAY]
        self._padding = settings["pad_token_id"]
        self._tokenizer = tokenizers.Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()

    def _logits(self, ids: np.ndarray, mask: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def entailment(self, premises: Texts, hypotheses: Texts) -> np.ndarray:
        return self.probabilities(premises, hypotheses)[:, 0]

    def probabilities(self, premises: Texts, hypotheses: Texts) -> np.ndarray:
        """Returns a row for each pair, in the order of `labels.THREE_WAY`."""
        pairs = list(zip(premises, hypotheses, strict=True))
        rows = [each.ids for each in self._tokenizer.encode_batch(pairs)]
        order = np.argsort([len(row) for row in rows])
        answers = np.empty((len(rows), len(self._columns)))
        for start in range(0, len(rows), self._batch_size):
            batch = order[start : start + self._batch_size]
            ids = np.full((len(batch), len(rows[batch[-1]])), self._padding)
            for target, row in zip(ids, batch, strict=True):
                target[: len(rows[row])] = rows[row]
            odds = np.exp(self._logits(ids, (ids != self._padding) * 1))
            answers[batch] = odds / odds.sum(axis=1, keepdims=True)
        return answers[:, self._columns]


class TorchPeer(_Peer):
    def __init__(self, batch_size: int) -> None:
        import huggingface_hub
        import torch

        super().__init__(batch_size)
        self.library_megabytes = workers.megabytes()
        self._torch, self._model = torch, _torch_model()
        weights = huggingface_hub.hf_hub_download(PEER, "model.safetensors")
        self.files.append(pathlib.Path(weights))

    def _logits(self, ids: np.ndarray, mask: np.ndarray) -> np.ndarray:
        with self._torch.inference_mode():
            tensors = map(self._torch.from_numpy, (ids, mask))
            return self._model(*tensors).logits.numpy()


class OnnxPeer(_Peer):
    def __init__(
        self, path: pathlib.Path, batch_size: int, threads: int
    ) -> None:
        import onnxruntime

        super().__init__(batch_size)
        self.library_megabytes = workers.megabytes()
        self.files.append(path)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        self._session = onnxruntime.InferenceSession(path, options)

    def _logits(self, ids: np.ndarray, mask: np.ndarray) -> np.ndarray:
        return self._session.run(None, {"ids": ids, "mask": mask})[0]


def int8_file() -> pathlib.Path:
    """Returns the int8 peer in the user's cache, where it is made once."""
    path = files.cache_dir() / "benchmarks" / "peer_int8.onnx"
    if not path.exists():
        _write_int8(path)
    return path


def _write_int8(path: pathlib.Path) -> None:
    """Converts the peer to ONNX, fuses its attention and quantizes it."""
    import onnx
    import torch
    from onnxruntime import quantization
    from onnxruntime.transformers import optimizer

    model = _torch_model(attn_implementation="eager")
    ids = torch.ones((2, 9), dtype=torch.int64)
    axes = {0: "batch", 1: "length"}
    with tempfile.TemporaryDirectory() as folder:
        plain = f"{folder}/float.onnx"
        torch.onnx.export(
            model,
            (ids, ids),
            plain,
            input_names=["ids", "mask"],
            dynamic_axes={"ids": axes, "mask": axes},
            dynamo=False,
        )
        optimizer.optimize_model(
            plain,
            num_heads=model.config.num_attention_heads,
            hidden_size=model.config.hidden_size,
        ).save_model_to_file(plain)
        with files.atomic_path(path) as partial:
            # Without VNNI instructions, full-range weights overflow.
            quantization.quantize_dynamic(
                plain,
                partial,
                per_channel=True,
                reduce_range=True,
                extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
            )


def _torch_model(**options: str) -> Any:
    import transformers

    loader = transformers.AutoModelForSequenceClassification
    return loader.from_pretrained(PEER, **options).eval()
