"""Making a dev set where the data has none."""

import collections
import random

from awe_keras.data.pairs import Pairs

DEV_SHARE = 0.1
MAX_DEV_PAIRS = 5000
# A rare class gets this many dev pairs, but at most a fifth of its pairs.
_FEWEST_DEV_PAIRS_A_CLASS = 5


def hold_out_dev(pairs: Pairs, seed: int) -> tuple[Pairs, Pairs]:
    """Splits pairs into `(train, dev)`, each in the original order.

    Dev gets about a tenth, and at most about 5,000 pairs. Pairs that share a
    sentence stay together, so that a model gains nothing on dev by remembering
    it. They are grouped by premise or by hypothesis, whichever repeats more,
    and a group is split only if no whole group can be spared.

    Every class stays in train. If each class has just one pair, dev is the
    same as train.
    """
    if not pairs:
        raise ValueError("Expected at least one labelled pair. Received none.")
    sides = [
        _groups(sentences) for sentences in (pairs.premises, pairs.hypotheses)
    ]
    singles = [[row] for row in range(len(pairs))]
    for groups in (min(sides, key=len), singles):
        dev = _choose(groups, pairs.labels, seed)
        if dev:
            dev |= _more_of_rare_classes(groups, pairs.labels, dev)
            train = (row for row in range(len(pairs)) if row not in dev)
            return pairs.take(train), pairs.take(sorted(dev))
    return pairs, pairs


def _groups(sentences: list[str]) -> list[list[int]]:
    groups = collections.defaultdict(list)
    for row, sentence in enumerate(sentences):
        groups[sentence.strip().casefold()].append(row)
    return list(groups.values())


def _choose(groups: list[list[int]], labels: list[str], seed: int) -> set[int]:
    wanted = min(max(1, round(DEV_SHARE * len(labels))), MAX_DEV_PAIRS)
    random.Random(seed).shuffle(groups)
    # A group that is larger than the whole dev set is the last resort.
    groups.sort(key=lambda group: len(group) > wanted)
    left = collections.Counter(labels)
    dev: set[int] = set()
    for group in groups:
        if len(dev) >= wanted or (dev and len(group) > wanted):
            break
        taken = collections.Counter(labels[row] for row in group)
        keeps_classes = all(left[label] > taken[label] for label in taken)
        if keeps_classes and 2 * (len(dev) + len(group)) <= len(labels):
            left -= taken
            dev.update(group)
    return dev


def _more_of_rare_classes(
    groups: list[list[int]], labels: list[str], dev: set[int]
) -> set[int]:
    """Returns more dev rows, so that dev shows if a rare class is ignored."""
    sizes = collections.Counter(labels)
    held = collections.Counter(labels[row] for row in dev)
    wanted = {
        label: min(_FEWEST_DEV_PAIRS_A_CLASS, size // 5)
        for label, size in sizes.items()
        if size < len(labels) * DEV_SHARE
    }
    more: set[int] = set()
    for group in groups:  # `_choose` has shuffled them.
        taken = collections.Counter(labels[row] for row in group)
        is_needed = any(held[label] < wanted.get(label, 0) for label in taken)
        is_spare = all(
            2 * (held[label] + count) <= sizes[label]
            for label, count in taken.items()
        )
        if is_needed and is_spare and group[0] not in dev:
            held += taken
            more.update(group)
    return more
