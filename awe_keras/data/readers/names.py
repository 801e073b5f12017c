"""What the names in a header mean. Case and punctuation do not count."""

import re
from collections.abc import Sequence

ROLES = ("premise", "hypothesis", "label")

# The best name comes first.
_NAMES = {
    "premise": "premise premises sentence1 sentencea texta text1 sent1 s1 "
    "evidence context passage text",
    "hypothesis": "hypothesis hypotheses sentence2 sentenceb textb text2 "
    "sent2 s2 claim textpair",
    "label": "annotationschoices goldlabel label labels entailmentjudgment "
    "entailmentjudgement entailmentlabel gold class relation judgment "
    "judgement target",
}
# Names that are too common to mean a role unless their partner is there.
_PARTNERS = [
    {"premise": "doc", "hypothesis": "claim"},
    {"premise": "document", "hypothesis": "claim"},
    {"premise": "source", "hypothesis": "claim", "label": "supported"},
    {"premise": "data", "hypothesis": "hypothesis"},  # doccano before 1.7
    {"premise": "sentence", "hypothesis": "question"},  # GLUE's QNLI
    {"premise": "1string", "hypothesis": "2string", "label": "quality"},
    {"premise": "question1", "hypothesis": "question2", "label": "isduplicate"},
]
_KNOWN = {name for each in _NAMES.values() for name in each.split()} | {
    name for each in _PARTNERS for name in each.values()
}
_ASIDE = re.compile(r"\(.*?\)|\[.*?\]")
_FILLER = re.compile(r"^(premise|hypothesis)(text|sentence|en|english)$")
_OF_A_MODEL = re.compile("pred|model|auto", re.I)


def simplify(name: str) -> str:
    return re.sub(r"[\W_]+", "", name[:200].casefold())


def is_known(cell: str) -> bool:
    return _bare(cell) in _KNOWN


def columns_for(role: str, header: Sequence[str]) -> list[list[int]]:
    """Returns the positions under each name that a role has, best first.

    >>> columns_for("premise", ["Text", "Premise (English)", "premise_id"])
    [[1], [0]]
    """
    simple = [simplify(cell) for cell in header]
    bare = [_bare(cell) for cell in header]
    wanted = _NAMES[role].split() + [
        each[role]
        for each in _PARTNERS
        if role in each and {each["premise"], each["hypothesis"]} <= {*bare}
    ]
    if role == "label" and {"accept", "answer"} <= {*simple}:
        wanted.insert(0, "accept")  # Prodigy's multiple choice.
    if role == "label" and "annotationid" in simple:
        wanted.append("choice")  # As in Label Studio's templates.
    if role == "label" and holds_predictions(header):
        wanted = [name for name in wanted if name not in ("label", "supported")]
    matches = (
        [i for i, each in enumerate(simple) if each == name]
        or [i for i, each in enumerate(bare) if each == name]
        for name in wanted
    )
    return [positions for positions in matches if positions]


def holds_predictions(header: Sequence[str]) -> bool:
    """Says whether this is the output of `predict` or `check`."""
    simple = {simplify(cell) for cell in header}
    return (
        "label" in simple
        and not simple.isdisjoint(("truncated", "score"))
        and any(
            name.startswith("probabilit") for name in simple - {"probability"}
        )
    )


def _bare(cell: str) -> str:
    """Drops what only describes a name, as in `Premise (English)`."""
    if not _OF_A_MODEL.search(cell[:200]):
        cell = _ASIDE.sub("", cell[:200])
    return _FILLER.sub(r"\1", simplify(cell))
