"""Finds the addresses of links and of emails."""

import re
from collections.abc import Iterator

from awe_keras.applications.check.facts.fact import Fact, Kind

# A name with no "https://" and no path counts as a host only if it has one of
# these endings. Otherwise "notes.txt" would be a link.
_TOP_DOMAINS = (
    "com org net edu gov io co ai app dev info biz xyz me us uk eu de fr nl ca "
    "au nz ru cn shop store online site link example test"
).replace(" ", "|")
_HOST = r"(?:[^\W_][\w-]{0,62}\.){1,8}"
_PATH = r"""(?:[^\s<>()\[\]"'`|*\\]|\([^\s()]{0,99}\)){0,2000}"""
_ADDRESS = re.compile(
    r"(?<![\w@./+-])(?:"
    rf"(?:mailto:)?(?P<email>[\w.+-]{{1,64}}@{_HOST}[a-z]{{2,20}}\b)"
    rf"|(?:(?i:https?:|ftp:|(?<=[\"'(]))//|(?=www\.)|(?={_HOST}(?:(?:{_TOP_DOMAINS})"
    rf"(?![\w(-]|\.\w)|[a-z]{{2,6}}/\w)))(?P<link>{_PATH}))"
    r"|(?:(?<=\]\()|(?<=href=[\"']))(?P<inner>(?:/|tel:|javascript:|data:)[^\s()\"']{1,2000})"
)
_SIGN_OF_ADDRESS = re.compile(r"\.[a-z]{2}|://|\]\(|href=")
_PARTS = re.compile(r"(?:www\.)?([^/?#]*)([^#]*)", re.IGNORECASE)


def find(text: str) -> Iterator[Fact]:
    """Yields each address, without its scheme, "www.", last slash or fragment.

    >>> [each.spelling for each in find("See https://WWW.a.org/Help/#top.")]
    ['a.org/Help']
    """
    if not _SIGN_OF_ADDRESS.search(text):
        return
    for match in _ADDRESS.finditer(text):
        written = match[match.lastgroup or 0]
        address = written.rstrip(".,;:!?_~")
        parts = _PARTS.match(address.replace("&amp;", "&"))
        if not address or not parts:
            continue
        host, path = parts[1].lower(), parts[2].rstrip("/")
        # A source with this address also supports a claim that gives only its
        # host, only its path, or the address without its query.
        implied = host, path, host + path.partition("?")[0]
        yield Fact(
            match.start(),
            match.end() - len(written) + len(address),
            Kind.ADDRESS,
            host + path,
            (("address", host + path),),
            tuple(("address", each) for each in implied if each),
        )
