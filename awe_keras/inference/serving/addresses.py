"""Where a served model is: a server, a name and perhaps a version."""

import dataclasses
import re
import urllib.parse

_DEFAULT_PORTS = {"http": 80, "https": 443, "grpc": 8500, "grpcs": 443}
_MODEL_PATH = (
    r"(?:/(?P<model>[^/:]+)"
    r"(?:/versions/(?P<version>[0-9]+)|/labels/(?P<label>[^/:]+))?)?"
)
_REST_PATH = re.compile(rf"(?:(?P<prefix>.*?)/v1/models{_MODEL_PATH})?")
_GRPC_PATH = re.compile(rf"(?P<prefix>)(?:/v1/models)?{_MODEL_PATH}")
_FORMS = "http://HOST:8501/v1/models/NAME or grpc://HOST:8500/NAME"


@dataclasses.dataclass(frozen=True)
class Address:
    """One model on one server.

    Attributes:
        prefix: The part of a REST path before `/v1/models`, as a gateway adds.
    """

    scheme: str
    host: str
    port: int
    prefix: str
    model: str
    version: int | None
    label: str | None

    @property
    def server(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{host}:{self.port}"

    @property
    def is_grpc(self) -> bool:
        return self.scheme.startswith("grpc")

    @property
    def rest_path(self) -> str:
        path = f"/v1/models/{self.model}"
        if self.version is not None:
            path += f"/versions/{self.version}"
        if self.label is not None:
            path += f"/labels/{self.label}"
        return urllib.parse.quote(self.prefix + path)

    def __str__(self) -> str:
        return f"{self.scheme}://{self.server}"


def parse(
    url: str,
    model: str | None = None,
    version: int | None = None,
    label: str | None = None,
) -> Address:
    """Reads a URL. The other arguments give what it leaves out.

    >>> parse("http://localhost:8501", "nli", version=3).rest_path
    '/v1/models/nli/versions/3'
    """
    if "@" in url:
        # The URL is not repeated, as it may hold a password.
        raise ValueError(
            "Expected a server URL without a user name. Credentials go in "
            "`headers`."
        )
    malformed = ValueError(f"Expected a URL like {_FORMS}. Received: {url!r}.")
    try:
        parts = urllib.parse.urlsplit(url)
        port = parts.port or _DEFAULT_PORTS[parts.scheme]
    except (KeyError, ValueError):
        raise malformed from None
    pattern = _GRPC_PATH if parts.scheme.startswith("grpc") else _REST_PATH
    path = urllib.parse.unquote(parts.path).rstrip("/")
    found = pattern.fullmatch(path.removesuffix(":predict"))
    host = parts.hostname or ""
    if not found or parts.query or not re.fullmatch(r"\S+", host):
        raise malformed

    name = _agreed("model", found["model"], model)
    number = _agreed("version", found["version"], version)
    label = _agreed("label", found["label"], label)
    if not name:
        raise ValueError(f"{url} names no model. Expected {_FORMS}.")
    if number is not None and not re.fullmatch("[0-9]{1,18}", number):
        raise ValueError(
            f"Expected a whole number as `version`. Received: {number}."
        )
    if number is not None and label is not None:
        raise ValueError("Expected a version or a label, not both.")
    version = None if number is None else int(number)
    prefix = found["prefix"] or ""
    return Address(parts.scheme, host, port, prefix, name, version, label)


def _agreed(what: str, in_url: str | None, given: object) -> str | None:
    if given is None:
        return in_url
    if in_url not in (None, str(given)):
        raise ValueError(
            f"The URL names the {what} {in_url}, but `{what}` is {given}."
        )
    return str(given)
