"""Finds codes such as the order number A-10492, which must be copied whole."""

import re
from collections.abc import Iterator

from awe_keras.applications.check.reading.excerpts import Span

_CODE = re.compile(r"(?<![\w-])[A-Z]{1,4}-?\d{4,20}(?:-?[A-Z\d]{1,12}){0,4}\b")


def find(text: str) -> Iterator[tuple[Span, str]]:
    """Yields each code's place, and the code without its hyphens.

    >>> list(find("Order A-10492, not USD500."))
    [((6, 13), 'A10492')]
    """
    for code in _CODE.finditer(text):
        yield code.span(), code[0].replace("-", "")
