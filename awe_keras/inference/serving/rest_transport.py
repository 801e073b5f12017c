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
    404: ValueError,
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
    """Opens a connection a request, so threads and forks share nothing."""

    def __init__(self, address: Address, headers: Mapping[str, str]) -> None:
        self._address = address
        self._headers = {"Content-Type": "application/json", **headers}
        self._tls: dict[str, Any] = {}
        if address.scheme == "https":
            self._tls["ssl_context"] = ssl.create_default_context()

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
        status, answer = self._post(body, timeout)
        if status != http.HTTPStatus.OK:
            raise transport.failure(
                _ERRORS.get(status, OSError),
                self._address,
                f"HTTP {status}. {_HINTS.get(status, '')}{_cause(answer)}",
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
        pool = urllib3.connection_from_url(str(self._address), **self._tls)
        try:
            with pool.urlopen(
                "POST",
                self._address.rest_path,
                body,
                self._headers,
                retries=False,
                redirect=False,
                timeout=urllib3.Timeout(total=timeout),
                preload_content=False,
            ) as reply:
                # urllib3's timeout starts anew with each piece of the body.
                cut = threading.Timer(
                    deadline - time.monotonic(), reply.shutdown
                )
                cut.start()
                try:
                    answer = reply.read()
                finally:
                    cut.cancel()
            if time.monotonic() >= deadline:
                raise urllib3.exceptions.TimeoutError("cut off")
            return reply.status, answer
        except urllib3.exceptions.HTTPError as error:
            raise self._explained(error, deadline) from error
        finally:
            pool.close()

    def _explained(self, error: Exception, deadline: float) -> Exception:
        reason = error.__cause__ or error.args[-1]
        kind: type[Exception] = transport.Unavailable
        cause = str(reason)
        if time.monotonic() >= deadline:
            kind, cause = TimeoutError, "No answer before the deadline."
        elif isinstance(reason, http.client.IncompleteRead):
            cause = "The answer was cut short."
        elif type(reason) is http.client.BadStatusLine:
            kind, cause = ConnectionError, "Not HTTP. Is this the gRPC port?"
        # Unlike a dropped connection, a wrong certificate will not pass.
        elif type(reason) in (ssl.SSLError, ssl.SSLCertVerificationError):
            kind = ConnectionError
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
