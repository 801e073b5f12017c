"""A loopback stand-in for TF Serving, on the official protos."""

import base64
import concurrent.futures
import http.server
import json
import re
import threading

import grpc
import tensorflow as tf
from tensorflow_serving.apis import (
    get_model_metadata_pb2,
    predict_pb2,
    prediction_service_pb2_grpc,
)

from tests.export import exports

Code = grpc.StatusCode
HANG = "hang"

_HTTP_STATUS = {
    Code.INVALID_ARGUMENT: 400,
    Code.UNAUTHENTICATED: 401,
    Code.NOT_FOUND: 404,
    Code.RESOURCE_EXHAUSTED: 429,
    Code.INTERNAL: 500,
    Code.UNAVAILABLE: 503,
    Code.DEADLINE_EXCEEDED: 504,
}
_PATH = re.compile(
    r"/v1/models/([^/:]+)(?:/versions/(\d+)|/labels/(\w+))?(?::predict|/metadata)"
)


class Refusal(Exception):
    """Its arguments are a status code and a message."""


class Double(prediction_service_pb2_grpc.PredictionServiceServicer):
    """Serves one loaded export as `nli`, over both protocols.

    Attributes:
        script: What to do with the next requests: fail with a status code,
            `HANG`, change the outputs by a function, or send raw HTTP bytes.
        versions: The loaded ones. The last answers unless another is named.
        answered: The version that gave each answer.
    """

    def __init__(self, loaded):
        self.loaded = loaded
        self.requests, self.headers, self.script = [], [], []
        self.versions, self.answered = [0, 1], []
        self._stopped = threading.Event()
        self._rest = http.server.ThreadingHTTPServer(("127.0.0.1", 0), _Rest)
        self._rest.double = self
        threading.Thread(target=self._rest.serve_forever, args=[0.01]).start()
        self._grpc = grpc.server(concurrent.futures.ThreadPoolExecutor(4))
        prediction_service_pb2_grpc.add_PredictionServiceServicer_to_server(
            self, self._grpc
        )
        grpc_port = self._grpc.add_insecure_port("127.0.0.1:0")
        self._grpc.start()
        self.urls = {
            "http": f"http://127.0.0.1:{self._rest.server_port}/v1/models/nli",
            "grpc": f"grpc://127.0.0.1:{grpc_port}/nli",
        }

    def stop(self):
        self._stopped.set()
        self._rest.shutdown()
        self._rest.server_close()
        self._grpc.stop(0).wait()

    def version_for(self, spec):
        if spec.name != "nli":
            raise Refusal(Code.NOT_FOUND, f"No servable {spec.name}")
        if not spec.HasField("version"):
            return self.versions[-1]
        if spec.version.value not in self.versions:
            raise Refusal(Code.NOT_FOUND, f"No version {spec.version.value}")
        return spec.version.value

    def metadata(self, spec):
        return self.version_for(spec)

    def answer(self, request, headers):
        self.requests.append(request)
        self.headers.append({key.lower(): value for key, value in headers})
        step = self.script.pop(0) if self.script else dict
        if step == HANG:
            self._stopped.wait()
            step = Code.UNAVAILABLE
        if isinstance(step, Code):
            raise Refusal(step, "Scripted\n\t[[node failure]]")
        if isinstance(step, bytes):
            return step
        spec = request.model_spec
        self.answered.append(self.version_for(spec))
        inputs = {
            name: list(tensor.string_val)
            for name, tensor in request.inputs.items()
        }
        return step(self.loaded.run(spec.signature_name, inputs))

    def GetModelMetadata(self, request, context):
        assert request.metadata_field == ["signature_def"]
        response = get_model_metadata_pb2.GetModelMetadataResponse()
        try:
            version = self.metadata(request.model_spec)
        except Refusal as refusal:
            context.abort(*refusal.args)
        response.model_spec.version.value = version
        return response

    def Predict(self, request, context):
        for tensor in request.inputs.values():
            assert tf.make_ndarray(tensor).shape == (len(tensor.string_val),)
        try:
            outputs = self.answer(request, context.invocation_metadata())
        except Refusal as refusal:
            context.abort(*refusal.args)
        return predict_pb2.PredictResponse(
            outputs={
                name: tf.make_tensor_proto(values)
                for name, values in outputs.items()
            }
        )


class _Rest(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        assert self.path.endswith("/metadata")
        request = _as_proto(self.path, {"signature_name": "", "inputs": {}})
        try:
            version = self.server.double.metadata(request.model_spec)
        except Refusal as refusal:
            code, message = refusal.args
            return self._reply(_HTTP_STATUS[code], {"error": message})
        # Protobuf writes a 64-bit number as a string.
        self._reply(200, {"model_spec": {"version": str(version)}})

    def do_POST(self):
        size = int(self.headers["Content-Length"])
        request = _as_proto(self.path, json.loads(self.rfile.read(size)))
        try:
            outputs = self.server.double.answer(request, self.headers.items())
        except Refusal as refusal:
            code, message = refusal.args
            return self._reply(_HTTP_STATUS[code], {"error": message})
        if isinstance(outputs, bytes):
            return self.wfile.write(outputs)
        self._reply(200, {"outputs": exports.as_lists(outputs)})

    def _reply(self, status, value):
        body = json.dumps(value).encode()
        try:
            self.send_response(status)
            self.send_header("Content-Length", len(body))
            self.end_headers()
            self.wfile.write(body)
        except ConnectionError:
            pass  # The client gave up.

    def log_message(self, *_):
        pass


def _as_proto(path, body):
    request = predict_pb2.PredictRequest()
    spec = request.model_spec
    spec.name, version, label = _PATH.fullmatch(path).groups()
    spec.signature_name = body["signature_name"]
    if version:
        spec.version.value = int(version)
    if label:
        spec.version_label = label
    for name, texts in body["inputs"].items():
        request.inputs[name].string_val.extend(
            text.encode()
            if isinstance(text, str)
            else base64.b64decode(text["b64"])
            for text in texts
        )
    return request
