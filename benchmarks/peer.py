"""The transformer to beat, as int8 ONNX."""

import json
import pathlib
import tempfile

import numpy as np

from awe_keras._utils import files
from awe_keras.data import labels
from awe_keras.inference import hub_model
from benchmarks.contenders import Contender, Texts

PEER = "cross-encoder/nli-MiniLM2-L6-H768"
BATCH_SIZE = 8


class OnnxPeer(Contender):
    def __init__(
        self, path: pathlib.Path, batch_size: int, threads: int
    ) -> None:
        import onnxruntime

        self._batch_size = batch_size
        config, tokenizer = map(file_of, ("config.json", "tokenizer.json"))
        self.files = [tokenizer, path]
        settings = json.loads(config.read_text())
        self._columns = [settings["label2id"][c] for c in labels.THREE_WAY]
        self._padding = settings["pad_token_id"]
        self._tokenizer = hub_model.read_tokenizer(tokenizer)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        self._session = onnxruntime.InferenceSession(path, options)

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
            inputs = {"ids": ids, "mask": (ids != self._padding) * 1}
            odds = np.exp(self._session.run(None, inputs)[0])
            answers[batch] = odds / odds.sum(axis=1, keepdims=True)
        return answers[:, self._columns]


def file_of(name: str) -> pathlib.Path:
    import huggingface_hub

    return pathlib.Path(huggingface_hub.hf_hub_download(PEER, name))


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
    import transformers
    from onnxruntime import quantization
    from onnxruntime.transformers import optimizer

    loader = transformers.AutoModelForSequenceClassification
    model = loader.from_pretrained(PEER, attn_implementation="eager").eval()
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
