"""TF Serving's REST protocol."""

import base64
import http.client
import json
import ssl
import threading
import time
from collections.abc import Mapping
from typing import Any

import urllib3

from awe_keras.inference.serving import transport
from awe_keras.inference.serving.addresses import Address

_ERRORS: dict[int, type[Exception]] = {
    400: ValueError,
    401: PermissionError,
    403: PermissionError,
    404: transport.NotFound,
    408: TimeoutError,
    413: ValueError,
    429: transport.Unavailable,
    502: transport.Unavailable,
    503: transport.Unavailable,
    504: TimeoutError,
}
_HINTS = {
    504: "TF Serving allows a REST request 30 seconds, unless it is started "
    "with another --rest_api_timeout_in_ms. "
}


class RestTransport:
    """Each request has its own connection, so threads and forks share none."""

    def __init__(self, address: Address, headers: Mapping[str, str]) -> None:
        self._headers = {"Content-Type": "application/json", **headers}
        self._tls: dict[str, Any] = {}
        if address.scheme == "https":
            self._tls["ssl_context"] = ssl.create_default_context()

    def send(
        self, address: Address, batch: transport.Batch, timeout: float
    ) -> transport.Outputs:
        premises, hypotheses = (list(map(_as_json, texts)) for texts in batch)
        request = {
            "signature_name": transport.SIGNATURE,
            "inputs": {"premise": premises, "hypothesis": hypotheses},
        }
        body = json.dumps(request, ensure_ascii=False).encode()
        answer = self._request(address, ":predict", body, timeout)
        try:
            outputs = json.loads(answer)["outputs"]
            return {name: outputs[name] for name in transport.OUTPUTS}
        except (KeyError, TypeError, ValueError) as error:
            raise transport.foreign_answer(address) from error

    def version(self, address: Address, timeout: float) -> int:
        answer = self._request(address, "/metadata", None, timeout)
        try:
            return int(json.loads(answer)["model_spec"]["version"])
        except (KeyError, TypeError, ValueError) as error:
            raise transport.foreign_answer(address) from error

    def close(self) -> None:
        pass

    def _request(
        self, address: Address, ending: str, body: bytes | None, timeout: float
    ) -> bytes:
        deadline = time.monotonic() + timeout
        try:
            with (
                urllib3.connection_from_url(str(address), **self._tls) as pool,
                pool.urlopen(
                    "POST" if body else "GET",
                    address.rest_path + ending,
                    body,
                    self._headers,
                    retries=False,
                    redirect=False,
                    timeout=urllib3.Timeout(total=timeout),
                    preload_content=False,
                ) as reply,
            ):
                answer = _read_by(deadline, reply)
        except urllib3.exceptions.HTTPError as error:
            kind, cause = _explained(error, deadline)
            raise transport.failure(kind, address, cause) from error
        if (status := reply.status) != http.HTTPStatus.OK:
            cause = f"HTTP {status}. {_HINTS.get(status, '')}{_cause(answer)}"
            raise transport.failure(
                _ERRORS.get(status, OSError), address, cause
            )
        return answer


def _read_by(deadline: float, reply: urllib3.BaseHTTPResponse) -> bytes:
    # urllib3's own timeout starts anew with each piece of the body.
    cut = threading.Timer(deadline - time.monotonic(), reply.shutdown)
    cut.start()
    try:
        answer = reply.read()
    finally:
        cut.cancel()
    if time.monotonic() >= deadline:
        raise urllib3.exceptions.TimeoutError("cut off")
    return answer


def _explained(
    error: Exception, deadline: float
) -> tuple[type[Exception], str]:
    reason = error.__cause__ or error.args[-1]
    if time.monotonic() >= deadline:
        return TimeoutError, "No answer before the deadline."
    if isinstance(reason, http.client.IncompleteRead):
        return transport.Unavailable, "The answer was cut short."
    if type(reason) is http.client.BadStatusLine:
        return ConnectionError, "Not HTTP. Is this the gRPC port?"
    # A dropped connection is worth another try, but a wrong certificate is not.
    if type(reason) in (ssl.SSLError, ssl.SSLCertVerificationError):
        return ConnectionError, str(reason)
    return transport.Unavailable, str(reason)


def _as_json(text: bytes) -> str | dict[str, str]:
    try:
        return text.decode()
    except UnicodeDecodeError:
        # The server refuses a whole request for one invalid JSON string.
        return {"b64": base64.b64encode(text).decode()}


def _cause(answer: bytes) -> str:
    try:
        return str(json.loads(answer)["error"])
    except (KeyError, TypeError, ValueError):
        return answer.decode(errors="replace")
