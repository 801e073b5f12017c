"""What the client needs from a protocol, and the errors that both share."""

from typing import Any, Protocol

from awe_keras.inference.serving.addresses import Address

SIGNATURE = "serving_default"
OUTPUTS = ("class_names", "probabilities", "truncated")
Outputs = dict[str, Any]
# The premises and the hypotheses of one request.
Batch = tuple[list[bytes], list[bytes]]

_LONGEST_CAUSE = 300


class Unavailable(ConnectionError):
    """A failure that may pass, such as a restart or a full queue."""


class NotFound(ValueError):
    """The server has no such model, version or label."""


class Transport(Protocol):
    """A request is one attempt. It raises `Unavailable` if another may work."""

    def send(self, address: Address, batch: Batch, timeout: float) -> Outputs:
        """Returns each of `OUTPUTS` as nested lists."""

    def version(self, address: Address, timeout: float) -> int:
        """Asks which version of the model answers at `address` now."""

    def close(self) -> None: ...


def failure(kind: type[Exception], address: Address, cause: str) -> Exception:
    """Returns an error whose message is one line, even if `cause` is not."""
    line = " ".join(cause.split())[:_LONGEST_CAUSE]
    return kind(f"The request to {address} failed: {line}")


def foreign_answer(address: Address) -> ValueError:
    return ValueError(
        f"The answer from {address} is not that of an awe_keras export. "
        f"Expected {', '.join(OUTPUTS)} for each pair from {address.model}."
    )
