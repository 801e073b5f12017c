"""What the client needs from a protocol, and the errors that both share."""

from typing import Any, Protocol

from awe_keras.inference.serving.addresses import Address

SIGNATURE = "serving_default"
OUTPUTS = ("class_names", "probabilities", "truncated")

_LONGEST_CAUSE = 300


class Unavailable(ConnectionError):
    """A failure that may pass, such as a restart or a full queue."""


class Transport(Protocol):
    def send(
        self, premises: list[bytes], hypotheses: list[bytes], timeout: float
    ) -> dict[str, Any]:
        """Makes one attempt, and returns `OUTPUTS` as nested lists.

        Raises:
            Unavailable: If another attempt could succeed.
        """

    def close(self) -> None: ...


def failure(kind: type[Exception], address: Address, cause: str) -> Exception:
    """Returns an error of one line, however many the server wrote."""
    line = " ".join(cause.split())[:_LONGEST_CAUSE]
    return kind(f"The request to {address} failed: {line}")


def foreign_answer(address: Address) -> ValueError:
    return ValueError(
        f"The answer from {address} is not that of an awe_keras export. "
        f"Expected {', '.join(OUTPUTS)} for each pair from {address.model}."
    )
