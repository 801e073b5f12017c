"""Asks TF Serving for what `EntailmentClassifier.predict` would answer."""

import dataclasses
import itertools
import math
import random
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Self, overload

from awe_keras._utils import console, installs
from awe_keras.applications.check import inputs
from awe_keras.data.labels import ENTAILMENT, Prediction
from awe_keras.inference.serving import addresses, transport
from awe_keras.inference.serving.rest_transport import RestTransport
from awe_keras.inference.serving.transport import Batch
from awe_keras.text import texts

if TYPE_CHECKING:
    from awe_keras.applications.check.verdicts import CheckReport

# No tokenizer reads more than 4096 * 32 bytes. The one further byte lets the
# server see that a text is longer, and report it as truncated.
LONGEST_TEXT_BYTES = 4096 * 32 + 1

_LONGEST_WAIT = 5.0


class ServingClient:
    """A client for an export that runs in TF Serving. Threads may share it.

    Args:
        url: `http://HOST:8501/v1/models/NAME` or `grpc://HOST:8500/NAME`, with
            `https` or `grpcs` for TLS. It may end in `/versions/N` or
            `/labels/LABEL`.
        model, version, label: These parts of the URL, if it lacks them. With
            neither a version nor a label, the server's newest version answers.
        batch_size: The most pairs in a request.
        batch_bytes: The most text in a request. A larger pair is sent alone.
        timeout: Seconds for each request, its retries included.
        retries: Further attempts when the server is unreachable or busy.
        backoff: The longest wait before the first retry, in seconds. It doubles
            with each retry.
        headers: HTTP headers or gRPC metadata, such as a gateway's token.
    """

    def __init__(
        self,
        url: str,
        model: str | None = None,
        *,
        version: int | None = None,
        label: str | None = None,
        batch_size: int = 128,
        batch_bytes: int = 2**20,
        timeout: float = 30.0,
        retries: int = 4,
        backoff: float = 0.25,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        _check_at_least(1, batch_size=batch_size, batch_bytes=batch_bytes)
        _check_at_least(0.001, timeout=timeout)
        _check_at_least(0, retries=retries, backoff=backoff)
        self._address = addresses.parse(url, model, version, label)
        self._batch_size = batch_size
        self._batch_bytes = batch_bytes
        self._timeout = timeout
        self._retries = retries
        self._backoff = backoff
        self._transport = _transport_for(self._address, headers or {})

    @overload
    def predict(self, premise: str, hypothesis: str) -> Prediction: ...  # type: ignore[overload-overlap]

    @overload
    def predict(
        self, premise: Iterable[str], hypothesis: Iterable[str]
    ) -> list[Prediction]: ...

    def predict(
        self, premise: str | Iterable[str], hypothesis: str | Iterable[str]
    ) -> Prediction | list[Prediction]:
        """Answers for two strings, or for two lists of them, pair by pair.

        One version of the model answers the whole list.

        Raises:
            ValueError: If the server has no such model, or refuses a request.
            ConnectionError: If it stays unreachable or busy.
            TimeoutError: If a request passes its deadline.
            OSError: For any other failure of the server.
        """
        batches = list(self._batches(*texts.as_pairs(premise, hypothesis)))
        predictions = self._from_one_version(batches)
        return predictions[0] if isinstance(premise, str) else predictions

    def check(
        self,
        source: inputs.Sources,
        claims: inputs.Claims,
        threshold: float = inputs.THRESHOLD,
        entailment_label: str = ENTAILMENT,
        question: str | None = None,
    ) -> "CheckReport":
        """Runs `Checker.check`, with the served model as the second opinion.

        Only the claims and their evidence go to the server.

        Args:
            entailment_label: The class that means entailment.
        """
        from awe_keras.applications.check import judges
        from awe_keras.checker import Checker

        judge = judges.of_classifier(self, entailment_label)
        return Checker(judge=judge).check(source, claims, threshold, question)

    def close(self) -> None:
        self._transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _batches(
        self, premises: list[str], hypotheses: list[str]
    ) -> Iterator[Batch]:
        batch: Batch = [], []
        size = 0
        for pair in zip(premises, hypotheses, strict=True):
            premise, hypothesis = map(_encoded, pair)
            added = len(premise) + len(hypothesis)
            if batch[0] and (
                len(batch[0]) >= self._batch_size
                or size + added > self._batch_bytes
            ):
                yield batch
                batch, size = ([], []), 0
            batch[0].append(premise)
            batch[1].append(hypothesis)
            size += added
        if batch[0]:
            yield batch

    def _from_one_version(self, batches: list[Batch]) -> list[Prediction]:
        can_change = len(batches) > 1 and self._address.version is None
        restarts = 0
        while True:
            address = self._pinned() if can_change else self._address
            try:
                return [p for each in batches for p in self._ask(address, each)]
            except transport.NotFound:
                # A roll-out unloaded the version, so the list starts again.
                if address == self._address or restarts >= self._retries:
                    raise
            restarts += 1
            time.sleep(self._backoff)

    def _pinned(self) -> addresses.Address:
        """Returns the address of the version that answers now.

        The server must be asked, as its REST answers do not name their version.
        """
        try:
            version = self._retried(self._transport.version, self._address)
        except (ConnectionError, TimeoutError):
            raise
        except (OSError, ValueError) as error:  # A gateway may forbid asking.
            console.warn(
                "The model's version is unknown, and so it could change within "
                f"this list. Name a version in the URL. {error}"
            )
            return self._address
        return dataclasses.replace(self._address, version=version, label=None)

    def _ask(
        self, address: addresses.Address, batch: Batch
    ) -> list[Prediction]:
        outputs = self._retried(self._transport.send, address, batch)
        columns = [outputs[name] for name in transport.OUTPUTS]
        try:
            return [
                Prediction.of(names, map(float, row), bool(is_cut))
                for names, row, is_cut, _ in zip(
                    *columns, batch[0], strict=True
                )
            ]
        except (TypeError, ValueError) as error:
            raise transport.foreign_answer(address) from error

    def _retried(self, request: Callable[..., Any], *arguments: Any) -> Any:
        # urllib3's retries have no deadline for all attempts, and gRPC needs
        # retries too.
        deadline = time.monotonic() + self._timeout
        longest_wait = self._backoff
        for attempt in itertools.count(1):
            time_left = max(deadline - time.monotonic(), 0.001)
            try:
                return request(*arguments, time_left)
            except transport.Unavailable as error:
                # A random wait keeps many clients from retrying at once.
                wait = longest_wait * random.SystemRandom().uniform(0.5, 1)
                is_late = time.monotonic() + wait >= deadline
                if attempt > self._retries or is_late:
                    raise ConnectionError(
                        f"{error} (attempts: {attempt})"
                    ) from error
            time.sleep(wait)
            longest_wait = min(2 * longest_wait, _LONGEST_WAIT)


def _transport_for(
    address: addresses.Address, headers: Mapping[str, str]
) -> transport.Transport:
    if not address.is_grpc:
        return RestTransport(address, headers)
    installs.require_full("gRPC, unlike REST,")
    # This imports TensorFlow, which is slow, and which REST does not need.
    from awe_keras.inference.serving.grpc_transport import GrpcTransport

    return GrpcTransport(address, headers)


def _encoded(text: str) -> bytes:
    encoded = text[:LONGEST_TEXT_BYTES].encode("utf-8", "surrogatepass")
    return encoded[:LONGEST_TEXT_BYTES]


def _check_at_least(least: float, **settings: float) -> None:
    for name, value in settings.items():
        if not isinstance(value, int | float) or not least <= value < math.inf:
            raise ValueError(
                f"Expected `{name}` to be a number of at least {least}. "
                f"Received: {value!r}."
            )
