"""TF Serving's REST protocol, with the standard library alone."""

import base64
import contextlib
import http.client
import json
import ssl
import time
from collections.abc import Mapping
from typing import Any

from awe_keras.inference.serving import transport
from awe_keras.inference.serving.addresses import Address

_ERRORS: dict[int, type[Exception]] = {
    400: ValueError,
    401: PermissionError,
    403: PermissionError,
    404: ValueError,
    408: TimeoutError,
    413: ValueError,
    429: transport.Unavailable,
    502: transport.Unavailable,
    503: transport.Unavailable,
    504: TimeoutError,
}
_READ_BYTES = 2**16


class RestTransport:
    """Opens a connection a request, so threads share nothing."""

    def __init__(self, address: Address, headers: Mapping[str, str]) -> None:
        self._address = address
        self._headers = {"Content-Type": "application/json", **headers}
        is_secure = address.scheme == "https"
        self._tls = ssl.create_default_context() if is_secure else None

    def send(
        self, premises: list[bytes], hypotheses: list[bytes], timeout: float
    ) -> dict[str, Any]:
        request = {
            "signature_name": transport.SIGNATURE,
            "inputs": {
                "premise": [_as_json(text) for text in premises],
                "hypothesis": [_as_json(text) for text in hypotheses],
            },
        }
        body = json.dumps(request, ensure_ascii=False).encode()
        try:
            status, answer = self._post(body, timeout)
        except (OSError, http.client.HTTPException) as error:
            raise self._explained(error) from error
        if status != http.HTTPStatus.OK:
            raise transport.failure(
                _ERRORS.get(status, OSError),
                self._address,
                f"HTTP {status}. {_cause(answer)}",
            )
        try:
            outputs = json.loads(answer)["outputs"]
            return {name: outputs[name] for name in transport.OUTPUTS}
        except (KeyError, TypeError, ValueError) as error:
            raise transport.foreign_answer(self._address) from error

    def close(self) -> None:
        pass

    def _post(self, body: bytes, timeout: float) -> tuple[int, bytes]:
        deadline = time.monotonic() + timeout
        with contextlib.closing(self._connection(timeout)) as connection:
            connection.request(
                "POST", self._address.rest_path, body, self._headers
            )
            # A socket's timeout starts anew with each read.
            socket = connection.sock
            socket.settimeout(_time_left(deadline))
            with connection.getresponse() as response:
                pieces = []
                while piece := response.read1(_READ_BYTES):
                    pieces.append(piece)
                    if not response.isclosed():
                        socket.settimeout(_time_left(deadline))
                if response.length:
                    raise ConnectionResetError("The answer was cut short.")
                return response.status, b"".join(pieces)

    def _connection(self, timeout: float) -> http.client.HTTPConnection:
        host, port = self._address.host, self._address.port
        if self._tls is None:
            return http.client.HTTPConnection(host, port, timeout=timeout)
        return http.client.HTTPSConnection(
            host, port, timeout=timeout, context=self._tls
        )

    def _explained(self, error: Exception) -> Exception:
        kind: type[Exception] = transport.Unavailable
        cause = str(error)
        if isinstance(error, TimeoutError):
            kind, cause = TimeoutError, "No answer before the deadline."
        elif isinstance(error, ssl.SSLEOFError):
            pass  # A dropped connection, unlike other TLS errors.
        elif isinstance(error, ssl.SSLError):
            kind = ConnectionError
        elif type(error) is http.client.BadStatusLine:
            kind, cause = ConnectionError, "Not HTTP. Is this the gRPC port?"
        return transport.failure(kind, self._address, cause)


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


def _time_left(deadline: float) -> float:
    seconds = deadline - time.monotonic()
    if seconds <= 0:
        raise TimeoutError
    return seconds
