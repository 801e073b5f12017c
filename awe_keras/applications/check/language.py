"""Tells whether a claim is in a language that the network cannot read."""

import re

from awe_keras.applications.check.vocabulary import Vocabulary

# The commonest words of languages in the Latin script, without any that is
# also an everyday word of English.
_FOREIGN = frozenset(
    """aber auch auf bei das dem der des ein eine einen für haben ich ist kann
    kein keine mit nicht oder sich sie sind und von werden wir wird zu zum
    au aux avec ce cette dans du elle est et il je la le les ne nous ou pas
    pour que qui sont sur un une vous
    como con de del el en es está esta las los más para pero por se su una
    ao da dos em não na os são um uma você
    che della di è gli sono
    een geen het niet op van voor wordt zijn
    att av det är er ikke inte och og på til
    ei että ja jest nie się że není az egy nem și nu bir bu değil için ve
    adalah dan dengan tidak untuk yang ang hindi ng không là và""".split()
)
_ENGLISH = frozenset(
    """the and of to is are was were be been it its you your we our they their
    he she his her that this with for from at by or not has have had can will
    would which there but if""".split()
)
_WORD = re.compile(r"(?<![\w./@-])[^\W\d_]+(?![\w/@]|\.\w)")
_LAST_LATIN_LETTER = "\u024f"
_VIETNAMESE = "\u1e00", "\u1eff"


def is_foreign(text: str, vocabulary: Vocabulary) -> bool:
    """Whether a text is not in English, ignoring names and stray words."""
    words = _WORD.findall(text)
    english = sum(word.lower() in _ENGLISH for word in words)
    if not text.isascii():
        letters = "".join(words)
        others = sum(
            letter > _LAST_LATIN_LETTER
            and not _VIETNAMESE[0] <= letter <= _VIETNAMESE[1]
            for letter in letters
        )
        if others > len(letters) / (2 if english else 4):
            return True
    # A capital letter within the sentence marks a name, such as "De La Cruz".
    plain = [word.lower() for word in words[:1]] + list(
        filter(str.islower, words[1:])
    )
    if english > len(plain) / 6:
        return False
    common = sum(word in _FOREIGN for word in plain)
    unknown = sum(
        word.islower() and word not in vocabulary.words and word not in _FOREIGN
        for word in words
    )
    return common + unknown >= max(2, len(plain) / 3) and (
        common > 0 or unknown > len(plain) / 2
    )
