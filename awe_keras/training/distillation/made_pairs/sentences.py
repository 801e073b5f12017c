"""The training sentences that pairs are made from."""

from collections.abc import Sequence

from awe_keras.data.pairs import Splits
from awe_keras.training.distillation.made_pairs import english
from awe_keras.training.distillation.made_pairs.english import Words

_LENGTHS = range(3, 26)


def by_source(splits: Splits) -> list[list[Words]]:
    """Returns each data set's plain statements, from its training split."""
    parts = map(splits.train.take, splits.source_rows())
    found = [_plain(part.premises + part.hypotheses) for part in parts]
    if not any(found):
        raise ValueError(
            "No pair can be made: the training data has no plain English "
            f"sentence of {_LENGTHS[0]} to {_LENGTHS[-1]} words."
        )
    return [sentences for sentences in found if sentences]


def _plain(texts: Sequence[str]) -> list[Words]:
    sentences = map(english.words_of, dict.fromkeys(texts))
    return [words for words in sentences if len(words) in _LENGTHS]
