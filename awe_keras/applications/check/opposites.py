"""Words that point opposite ways, which word vectors put side by side."""

import functools

from awe_keras.applications.check import terms

# Model-written. Words on one side of a line can stand for each other.
_SCALES = """
increase rise rose risen grow grew grown growth gain raise boost climb jump \
surge soar up higher expand improve | decrease fall fell fallen drop decline \
reduce reduction cut lower down shrink shrank slump dip worsen
more above over exceed greater | less fewer below under
maximum most highest largest biggest | minimum least lowest smallest fewest
before earlier prior | after later following
first earliest | last latest final
early | late
high | low
large big huge major significant substantial | small tiny minor slight \
negligible little
larger bigger | smaller
long longer | short shorter
fast faster quick quickly rapid | slow slower
many numerous | few
always often frequently usually | rarely seldom
common | rare
good great excellent positive | bad poor negative terrible
better best | worse worst
strong stronger strengthen | weak weaker weaken
easy easier simple | hard harder difficult
cheap cheaper affordable | expensive costly pricey
hot warm | cold cool
new newer young younger | old older
rich wealthy | poor
safe harmless | dangerous harmful risky
open | close shut
start begin began begun | end stop finish cease
allow permit | forbid forbidden prohibit ban prevent
accept approve agree admit confirm | reject refuse deny decline dispute
support favor favour praise | oppose against criticize criticise condemn
require mandatory compulsory | optional voluntary
free complimentary | cost fee
include | exclude except
add | remove delete
enable activate | disable deactivate
win won victory | lose lost defeat
profit | loss
succeed success successful pass | fail failure
buy bought buyer purchase | sell sold seller
import | export
arrive arrival | depart departure leave
hire | fire dismiss
convict guilty | acquit innocent
alive survive | dead die died
love enjoy | hate dislike
happy glad pleased | sad upset angry
true correct | false wrong
same similar identical | different
public | private
permanent | temporary
automatic automatically | manual manually
online | offline
inside indoor internal | outside outdoor external
north northern | south southern
east eastern | west western
morning | evening
"""
_PREFIXES = ("un", "in", "im", "ir", "il", "dis", "non")
_SHORTEST_BASE = 4


def _read() -> tuple[dict[str, set[str]], dict[str, set[str]]]:
    alike: dict[str, set[str]] = {}
    opposed: dict[str, set[str]] = {}
    for line in _SCALES.strip().splitlines():
        sides = [set(terms.terms_of(side)) for side in line.split("|")]
        for own, other in (sides, sides[::-1]):
            for term in own:
                alike.setdefault(term, set()).update(own)
                opposed.setdefault(term, set()).update(other)
    return alike, opposed


_ALIKE, _OPPOSED = _read()


def alike(term: str) -> set[str]:
    """The terms that point the same way, itself included."""
    return _ALIKE.get(term) or {term}


def has_opposite(term: str) -> bool:
    return term in _OPPOSED


@functools.lru_cache(maxsize=2**14)
def opposed(term: str) -> set[str]:
    """The terms that would point the other way, if they are words.

    >>> "drop" in opposed("climb"), "paid" in opposed("unpaid")
    (True, True)
    """
    found = set(_OPPOSED.get(term, ()))
    for prefix in _PREFIXES:
        if len(term) >= _SHORTEST_BASE:
            found.add(prefix + term)
        base = term.removeprefix(prefix)
        if len(term) > len(base) >= _SHORTEST_BASE:
            found.add(base)
    return found
