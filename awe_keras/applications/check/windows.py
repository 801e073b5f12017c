"""Cuts over-long text into overlapping parts that a model reads whole."""

from collections.abc import Sequence

from awe_keras.text.tokenizer import Tokenizer

_PIECES_A_WINDOW = 4
_STRIDE = 2


def windows_of(texts: Sequence[str], tokenizer: Tokenizer) -> list[list[str]]:
    """Returns each text's windows. A text that fits is its own window.

    The tokenizer does the measuring, so its limits on tokens and on bytes
    both hold. Neighbouring windows share about half of their text.
    """
    quarter = Tokenizer((), max(tokenizer.max_length // _PIECES_A_WINDOW, 1))
    windows = [[text] for text in texts]
    too_long = _too_long(texts, tokenizer)
    all_pieces = _pieces([texts[row] for row in too_long], quarter)
    for row, pieces in zip(too_long, all_pieces, strict=True):
        starts = range(0, max(len(pieces) - _STRIDE, 1), _STRIDE)
        joined = [
            "".join(pieces[start : start + _PIECES_A_WINDOW]).strip()
            for start in starts
        ]
        # Pieces of one word can give more tokens together than apart.
        fitted = _pieces(joined, tokenizer)
        windows[row] = [part.strip() for parts in fitted for part in parts]
    return windows


def _too_long(texts: Sequence[str], tokenizer: Tokenizer) -> list[int]:
    if not texts:
        return []
    _, is_cut = tokenizer.split(list(texts))
    return [
        row
        for row in is_cut.numpy().nonzero()[0].tolist()
        if len(texts[row]) > 1
    ]


def _pieces(texts: Sequence[str], tokenizer: Tokenizer) -> list[list[str]]:
    """Halves each text until its pieces fit, a whole level in one batch."""
    pieces = [[text] for text in texts]
    if too_long := _too_long(texts, tokenizer):
        halves = [half for row in too_long for half in _halves(texts[row])]
        fitted = iter(_pieces(halves, tokenizer))
        for row in too_long:
            pieces[row] = next(fitted) + next(fitted)
    return pieces


def _halves(text: str) -> tuple[str, str]:
    """Cuts before the space nearest the middle, or else at the middle."""
    middle = len(text) // 2
    spaces = [text.rfind(" ", 0, middle), text.find(" ", middle)]
    cut = min(
        (place for place in spaces if place > 0),
        key=lambda place: abs(place - middle),
        default=middle,
    )
    return text[:cut], text[cut:]
