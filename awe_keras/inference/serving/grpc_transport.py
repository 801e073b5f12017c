"""TF Serving's gRPC protocol. Its message classes import TensorFlow."""

from collections.abc import Mapping
from typing import Any

import grpc
import tensorflow as tf
from tensorflow_serving.apis import predict_pb2, prediction_service_pb2_grpc

from awe_keras.inference.serving import transport
from awe_keras.inference.serving.addresses import Address

_ERRORS: dict[grpc.StatusCode, type[Exception]] = {
    grpc.StatusCode.DEADLINE_EXCEEDED: TimeoutError,
    grpc.StatusCode.FAILED_PRECONDITION: ValueError,
    grpc.StatusCode.INVALID_ARGUMENT: ValueError,
    grpc.StatusCode.NOT_FOUND: ValueError,
    grpc.StatusCode.PERMISSION_DENIED: PermissionError,
    grpc.StatusCode.RESOURCE_EXHAUSTED: transport.Unavailable,
    grpc.StatusCode.UNAUTHENTICATED: PermissionError,
    grpc.StatusCode.UNAVAILABLE: transport.Unavailable,
}
_OPTIONS = [
    # As with REST, the connection is direct.
    ("grpc.enable_http_proxy", 0),
    ("grpc.lb_policy_name", "round_robin"),
    ("grpc.max_receive_message_length", -1),
    # Calls fail at once while gRPC waits to reconnect, and its own waits grow
    # to two minutes: they would outlast the client's retries.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
]


class GrpcTransport:
    """Keeps one channel, which threads may share."""

    def __init__(self, address: Address, headers: Mapping[str, str]) -> None:
        self._address = address
        self._metadata = [(key.lower(), text) for key, text in headers.items()]
        if address.scheme == "grpcs":
            self._channel = grpc.secure_channel(
                address.server, grpc.ssl_channel_credentials(), _OPTIONS
            )
        else:
            self._channel = grpc.insecure_channel(address.server, _OPTIONS)
        self._stub = prediction_service_pb2_grpc.PredictionServiceStub(
            self._channel
        )

    def send(
        self, premises: list[bytes], hypotheses: list[bytes], timeout: float
    ) -> dict[str, Any]:
        request = self._request(premise=premises, hypothesis=hypotheses)
        try:
            response = self._stub.Predict(
                request, timeout=timeout, metadata=self._metadata
            )
        except grpc.RpcError as error:
            raise transport.failure(
                _ERRORS.get(error.code(), OSError),
                self._address,
                f"{error.code().name}. {error.details()}",
            ) from error
        try:
            outputs = {
                name: tf.make_ndarray(response.outputs[name]).tolist()
                for name in transport.OUTPUTS
            }
            outputs["class_names"] = [
                [name.decode() for name in row]
                for row in outputs["class_names"]
            ]
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise transport.foreign_answer(self._address) from error
        return outputs

    def close(self) -> None:
        self._channel.close()

    def _request(self, **inputs: list[bytes]) -> predict_pb2.PredictRequest:
        request = predict_pb2.PredictRequest()
        request.model_spec.name = self._address.model
        request.model_spec.signature_name = transport.SIGNATURE
        if self._address.version is not None:
            request.model_spec.version.value = self._address.version
        if self._address.label is not None:
            request.model_spec.version_label = self._address.label
        for name, texts in inputs.items():
            tensor = request.inputs[name]
            tensor.dtype = tf.string.as_datatype_enum
            tensor.tensor_shape.dim.add(size=len(texts))
            tensor.string_val.extend(texts)
        return request
