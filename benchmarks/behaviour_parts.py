"""Pairs that turn on one small word, in two parts of the same kinds.

`dev` may guide choices. `unseen` is scored once, when a model is final. Under
each kind's name, a line holds a premise, then "+" and a hypothesis that
follows, then "-" and one that does not. All are model-written.
"""

import pathlib
import re

from benchmarks.behaviour_suite import Kind

PARTS = ("dev", "unseen")
_FOLDER = pathlib.Path(__file__).with_name("behaviour_pairs")


def kinds(part: str) -> list[Kind]:
    found = []
    text = (_FOLDER / f"{part}.txt").read_text("utf-8")
    for block in re.split("(?m)^# ", text)[1:]:
        name, *lines = block.splitlines()
        pairs = []
        for line in lines:
            premise, follows, does_not = re.split(" [+-] ", line)
            pairs += [(premise, follows), (premise, does_not)]
        found.append(Kind(name, [True, False] * len(lines), pairs))
    return found
