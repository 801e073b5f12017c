"""A small synthetic data set, for trying things out without any files.

The sentences come from one template. Accuracy on them says nothing about
real text.
"""

import random

from awe_keras.data import labels
from awe_keras.data.pairs import Pairs, Splits

NOTE = "sample is synthetic: its accuracy says nothing about real text."
SIZES = (1200, 200, 200)

# Each word on the right entails the word on its left.
_NOUNS = {
    "dog": ("puppy", "terrier", "poodle"),
    "cat": ("kitten", "tabby"),
    "bird": ("eagle", "parrot", "owl"),
    "horse": ("pony", "stallion"),
    "child": ("toddler", "boy", "girl"),
    "woman": ("lady", "mother"),
}
_VERBS = {
    "runs": ("sprints", "races"),
    "sleeps": ("naps", "rests"),
    "eats": ("chews", "feeds"),
    "jumps": ("leaps", "hops"),
}
_ADJECTIVES = ("small", "big", "young", "happy", "quiet", "hungry", "tired")
_PLACES = ("park", "garden", "field", "street", "yard", "forest", "house")


def sample_splits() -> Splits:
    """Returns the same balanced two-way pairs every time. None repeats."""
    generator = random.Random(0)
    label_of: dict[tuple[str, str], str] = {}
    while len(label_of) < sum(SIZES):
        label = labels.TWO_WAY[len(label_of) % 2]
        label_of.setdefault(_pair(generator, label == labels.ENTAILMENT), label)
    pairs = Pairs(
        [premise for premise, _ in label_of],
        [hypothesis for _, hypothesis in label_of],
        list(label_of.values()),
    )
    dev_start, test_start = SIZES[0], SIZES[0] + SIZES[1]
    return Splits(
        pairs.take(range(dev_start)),
        pairs.take(range(dev_start, test_start)),
        pairs.take(range(test_start, len(pairs))),
        notes=(NOTE,),
    )


def _pair(generator: random.Random, entails: bool) -> tuple[str, str]:
    noun, other_noun = generator.sample(list(_NOUNS), 2)
    verb, other_verb = generator.sample(list(_VERBS), 2)
    place = generator.choice(_PLACES)
    premise = (
        f"A {generator.choice(_ADJECTIVES)} "
        f"{generator.choice((noun, *_NOUNS[noun]))} "
        f"{generator.choice((verb, verb, *_VERBS[verb]))} in the {place}."
    )
    if not entails:
        noun = other_noun
        verb = generator.choice((verb, other_verb, other_verb))
    ending = generator.choice(("", f" in the {place}"))
    return premise, f"A {noun} {verb}{ending}."
