"""How each version of the tokenizer splits text, as data for any engine.

A version is part of the stored formats, so its rules never change. Patterns
are RE2's: `\\b` and `\\d` know only ASCII, and `\\10` is group 1 and a zero.
"""

import dataclasses

from awe_keras.text import number_rules
from awe_keras.text.number_rules import Rewrite
from awe_keras.text.texts import APOSTROPHES

DEFAULT_MAX_LENGTH = 128
LONGEST_MAX_LENGTH = 4096
# Text is cut to this many bytes for each allowed token before anything reads
# it, which bounds the work for a row of any size.
BYTES_PER_TOKEN = 32
UNKNOWN_IDS = 2**20
# Before a hypothesis, it asks whether the premise answers that question. A
# model has it in its vocabulary only if it was trained on such pairs.
ANSWERS_MARK = "⍰"


@dataclasses.dataclass(frozen=True)
class Step:
    """Rewrites, in order, for the texts in which `only_if` is found."""

    rewrites: tuple[Rewrite, ...]
    only_if: str | None = None


@dataclasses.dataclass(frozen=True)
class Rules:
    """Steps around case folding. The result is split at its spaces.

    Attributes:
        has_number_ids: Whether `number_rules.NUMBER` tokens get their ids
            from `number_rules.id_of`, whatever the vocabulary holds.
    """

    before_folding: tuple[Step, ...]
    after_folding: tuple[Step, ...]
    has_number_ids: bool = False


# NFKC turns all other separators into plain spaces.
_INVISIBLE = r"[\p{C}\p{Zl}\p{Zp}\x{1680}]"
_SYMBOL = r"[\p{P}\p{S}\p{Han}\p{Hiragana}\p{Katakana}]"
_NOT_ASCII = r"[\x{80}-\x{10FFFF}]"
# Tokens that need no space around them. Matching only these, and not every
# word, is much faster.
_SPLIT_OFF_1 = r"n't\b|'(?:s|re|ve|ll|d|m)\b|\p{Nd}+(?:[.,]\p{Nd}+)+|" + _SYMBOL
_SPLIT_OFF_2 = rf"'[sd]\b|{number_rules.DIGITS}|{_SYMBOL}"

_BEFORE_FOLDING = (
    ("[‘’‚‛´ʼ′‹›]", "'"),
    ("[“”„‟«»″]", '"'),
    # Folding would turn "2½" into "21⁄2", and "42¹" into "421".
    (r"\p{No}+", r" \0"),
    (r"[\x{1F300}-\x{1FAFF}\x{2600}-\x{263F}\x{2728}\x{2764}\x{2B50}]", " "),
)
_MARKS = (
    (r"[\p{Pd}\x{2212}]", "-"),
    (r"\x{2044}", "/"),
)
_CONTRACTIONS = (
    ("``|''", '"'),
    ("`", "'"),
    (r"\bca ?n't\b", "can not"),
    (r"\bwo ?n't\b", "will not"),
    (r"\bsha ?n't\b", "shall not"),
    (r"\bai ?n't\b", "is not"),
    (r"n't\b", " not"),
    (r"\b'll\b", " will"),
    (r"\b're\b", " are"),
    (r"\b've\b", " have"),
    (r"\bi'm\b", "i am"),
    (r"\blet's\b", "let us"),
    (r"'s (been|got)\b", r" has \1"),
    (r"\b(it|he|she|that|there|here|what|who|where)'s\b", r"\1 is"),
)

VERSIONS = {
    1: Rules(
        (Step(((APOSTROPHES, "'"),)),),
        (Step(((_INVISIBLE, " "), (_SPLIT_OFF_1, r" \0 "))),),
    ),
    2: Rules(
        (Step(_BEFORE_FOLDING, _NOT_ASCII),),
        (
            Step(_MARKS, _NOT_ASCII),
            Step(
                (
                    (_INVISIBLE, " "),
                    ("--+", " - "),
                    (r"\bcannot\b", "can not"),
                    (r"%|\bper cent\b", " percent "),
                    ("  +", " "),
                    number_rules.NO_COMMAS,
                )
            ),
            Step(_CONTRACTIONS, "['`]"),
            Step(number_rules.WORDS_TO_DIGITS, number_rules.HAS_NUMBER_WORD),
            Step(number_rules.ONE_FORM, r"\d"),
            Step(((_SPLIT_OFF_2, r" \0 "),)),
            Step(number_rules.AFTER_SPLITTING, r"\d"),
        ),
        has_number_ids=True,
    ),
}


def rules_of(version: int) -> Rules:
    if version not in VERSIONS:
        raise ValueError(
            f"Expected a tokenizer `version` among {list(VERSIONS)}. "
            f"Received: {version!r}."
        )
    return VERSIONS[version]
