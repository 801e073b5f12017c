"""TF Serving's gRPC protocol. Its message classes import TensorFlow."""

from collections.abc import Mapping
from typing import Any

import grpc
import tensorflow as tf
from tensorflow_serving.apis import (
    get_model_metadata_pb2,
    predict_pb2,
    prediction_service_pb2_grpc,
)

from awe_keras.inference.serving import transport
from awe_keras.inference.serving.addresses import Address

_ERRORS: dict[grpc.StatusCode, type[Exception]] = {
    grpc.StatusCode.DEADLINE_EXCEEDED: TimeoutError,
    grpc.StatusCode.FAILED_PRECONDITION: ValueError,
    grpc.StatusCode.INVALID_ARGUMENT: ValueError,
    grpc.StatusCode.NOT_FOUND: transport.NotFound,
    grpc.StatusCode.PERMISSION_DENIED: PermissionError,
    grpc.StatusCode.RESOURCE_EXHAUSTED: transport.Unavailable,
    grpc.StatusCode.UNAUTHENTICATED: PermissionError,
    grpc.StatusCode.UNAVAILABLE: transport.Unavailable,
}
_OPTIONS = [
    # As with REST, proxy variables are ignored.
    ("grpc.enable_http_proxy", 0),
    ("grpc.lb_policy_name", "round_robin"),
    ("grpc.max_receive_message_length", -1),
    # Calls fail at once while gRPC waits to reconnect. By default it waits up
    # to two minutes, by which time the client has used up its retries.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
]


class GrpcTransport:
    """Keeps one channel, which threads may share."""

    def __init__(self, address: Address, headers: Mapping[str, str]) -> None:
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
        self, address: Address, batch: transport.Batch, timeout: float
    ) -> transport.Outputs:
        request = predict_pb2.PredictRequest()
        request.model_spec.signature_name = transport.SIGNATURE
        for name, texts in zip(("premise", "hypothesis"), batch, strict=True):
            tensor = request.inputs[name]
            tensor.dtype = tf.string.as_datatype_enum
            tensor.tensor_shape.dim.add(size=len(texts))
            tensor.string_val.extend(texts)
        response = self._call(self._stub.Predict, request, address, timeout)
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
            raise transport.foreign_answer(address) from error
        return outputs

    def version(self, address: Address, timeout: float) -> int:
        request = get_model_metadata_pb2.GetModelMetadataRequest(
            metadata_field=["signature_def"]
        )
        method = self._stub.GetModelMetadata
        response = self._call(method, request, address, timeout)
        return response.model_spec.version.value

    def close(self) -> None:
        self._channel.close()

    def _call(
        self, method: Any, request: Any, address: Address, timeout: float
    ) -> Any:
        request.model_spec.name = address.model
        if address.version is not None:
            request.model_spec.version.value = address.version
        if address.label is not None:
            request.model_spec.version_label = address.label
        try:
            return method(request, timeout=timeout, metadata=self._metadata)
        except grpc.RpcError as error:
            kind = _ERRORS.get(error.code(), OSError)
            cause = f"{error.code().name}. {error.details()}"
            raise transport.failure(kind, address, cause) from error
