"""Requests that TF Serving replays before it lets a version take traffic."""

import pathlib

import tensorflow as tf
from tensorflow_serving.apis import predict_pb2, prediction_log_pb2

FILE = pathlib.Path("assets.extra", "tf_serving_warmup_requests")

_PREMISE = "A dog runs through the park, and two children follow it."
_HYPOTHESIS = "An animal is outside."
_BATCH_SIZES = (1, 32)


def write(version_folder: pathlib.Path, signature_names: list[str]) -> None:
    """Writes requests for every signature: each is optimised on first use."""
    path = version_folder / FILE
    path.parent.mkdir(exist_ok=True)
    with tf.io.TFRecordWriter(str(path)) as writer:
        for name in signature_names:
            for size in _BATCH_SIZES:
                log = prediction_log_pb2.PredictionLog()
                log.predict_log.request.CopyFrom(_request(name, size))
                writer.write(log.SerializeToString(deterministic=True))


def _request(signature_name: str, size: int) -> predict_pb2.PredictRequest:
    inputs: dict = {"premise": _PREMISE, "hypothesis": _HYPOTHESIS}
    if signature_name == "token_ids":
        inputs = {"premise_ids": [1, 1, 1], "hypothesis_ids": [1, 1]}
    request = predict_pb2.PredictRequest()
    request.model_spec.signature_name = signature_name
    for name, row in inputs.items():
        request.inputs[name].CopyFrom(tf.make_tensor_proto([row] * size))
    return request
