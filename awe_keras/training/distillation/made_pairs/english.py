"""The little English grammar that the rules need."""

import re

from awe_keras.text import number_rules

Words = list[str]


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


DETERMINERS = _set("a an the his her their its our my this")
AUXILIARIES = _set("is are was were can could will would should")
PERFECT = _set("has have had")
PREPOSITIONS = _set("in on at near under behind during inside outside beside")
LINKS = PREPOSITIONS | _set("of to with for from by into and")
NEGATIONS = _set(
    "no not never nobody none nothing neither nor without cannot nowhere "
    "hardly few"
)
# A sentence with one of these words, such as "if", may not assert all that it
# says.
SUBORDINATORS = _set(
    "that which who if when whether because while unless although or but as "
    "what how why where than all every each only most any except"
)
# In a sentence with one of these words, swapping two nouns may keep the
# meaning.
SYMMETRIC = _set(
    "and or with near next beside together between opposite across meet meets "
    "met meeting marry married marries resemble like equal equals same called "
    "known kiss kissing hug hugging fight fighting face facing"
)
APPROXIMATIONS = _set("about around over under least nearly almost up between")
# "One" is left out, because it is so often a pronoun.
NUMBER_WORDS = {
    word: str(value) for word, value in number_rules.VALUES.items() if value > 1
}
# Base, past and participle.
IRREGULAR_VERBS = {
    forms.split("/")[0]: tuple(forms.split("/")[1:])
    for forms in """
        beat/beat/beaten bite/bit/bitten blow/blew/blown break/broke/broken
        bring/brought/brought build/built/built buy/bought/bought
        catch/caught/caught choose/chose/chosen come/came/come cut/cut/cut
        dig/dug/dug draw/drew/drawn drink/drank/drunk drive/drove/driven
        eat/ate/eaten fall/fell/fallen feed/fed/fed feel/felt/felt
        find/found/found fly/flew/flown forget/forgot/forgotten get/got/got
        give/gave/given go/went/gone grow/grew/grown hang/hung/hung
        hear/heard/heard hide/hid/hidden hit/hit/hit hold/held/held
        keep/kept/kept know/knew/known lead/led/led leave/left/left
        lose/lost/lost make/made/made pay/paid/paid put/put/put read/read/read
        ride/rode/ridden run/ran/run say/said/said see/saw/seen sell/sold/sold
        send/sent/sent shake/shook/shaken shoot/shot/shot sing/sang/sung
        sit/sat/sat sleep/slept/slept speak/spoke/spoken spend/spent/spent
        stand/stood/stood steal/stole/stolen swim/swam/swum take/took/taken
        teach/taught/taught tell/told/told think/thought/thought
        throw/threw/thrown wake/woke/woken wear/wore/worn win/won/won
        write/wrote/written
        """.split()
}

_PLAIN = re.compile(r"[A-Za-z0-9' ,-]+")
_VOWEL_SOUND = re.compile(
    # Letters that are spelt out, as in "an FBI agent" and "a UN envoy".
    r"[AEFHILMNORSX][A-Z]{0,2}\b|(?!U[A-Z]*\b)(?i:"
    r"hour|honest|hono|heir|x-|8|1[18]\b|un(?:i[mn]|id[el]|iss)"
    r"|(?!eu|ewe|onc?e\b|uni|unan|u[bfklrstv][aeiou]|ukr)[aeiou])"
)


def words_of(text: str) -> Words:
    """Splits a plain statement. Any other text gives no words.

    >>> words_of("A dog runs, barking."), words_of("Who (me)?")
    (['a', 'dog', 'runs,', 'barking'], [])
    """
    text = text.strip().removesuffix(".")
    if not _PLAIN.fullmatch(text) or not (words := text.split()):
        return []
    return [words[0].lower(), *words[1:]]


def article_for(word: str) -> str:
    """Chooses by the word's sound, as far as its spelling tells.

    >>> [article_for(w) for w in ["umbrella", "hour", "unit", "European", "8"]]
    ['an', 'an', 'a', 'a', 'an']
    """
    return "an" if _VOWEL_SOUND.match(word) else "a"


def text_of(words: Words, stop: str = ".") -> str:
    """Joins words, and makes each `a` or `an` fit the next one.

    >>> text_of(["a", "owl", "sees", "an", "dog"])
    'An owl sees a dog.'
    """
    fitted = [
        article_for(after) if word in ("a", "an") else word
        for word, after in zip(words, [*words[1:], ""], strict=True)
    ]
    text = " ".join(fitted).removesuffix(",")
    return text[:1].upper() + text[1:] + stop


def is_negated(words: Words) -> bool:
    return any(word in NEGATIONS or word.endswith("n't") for word in words)


def is_simple(words: Words) -> bool:
    """Whether each part of the sentence is asserted."""
    return not is_negated(words) and SUBORDINATORS.isdisjoint(words)


def with_s(base: str) -> str:
    """A verb's third person, or a noun's plural.

    >>> [with_s(base) for base in ("run", "watch", "carry")]
    ['runs', 'watches', 'carries']
    """
    if re.search("[^aeiou]y$", base):
        return base[:-1] + "ies"
    return base + ("es" if re.search("(s|x|z|ch|sh|o)$", base) else "s")
