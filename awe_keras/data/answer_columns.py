"""Finds which columns of a table hold the sources, answers and questions."""

import dataclasses
from collections.abc import Callable, Sequence

from awe_keras.data.readers import columns, names
from awe_keras.data.readers.rows import FileOptions, show

# The roles have the names of their options.
SOURCE, CLAIM, LABEL, QUESTION = *names.ROLES, "question"
WORDS = {SOURCE: "source", CLAIM: "claim", LABEL: "label", QUESTION: "question"}

# The best names come first, and those in one string are equally good. They
# include the names of RAGAS and of DeepEval. The names for pairs follow them.
_NAMES = {
    SOURCE: [
        "source sources retrievedcontexts retrievedcontext retrievalcontext "
        "contexts context passages passage documents document docs doc",
    ],
    CLAIM: ["claim", "answer response actualoutput reply", "output summary"],
    LABEL: ["supported"],
    QUESTION: ["question userinput", "query", "input"],
}
# These mean what they say, whatever other columns there are.
_PARTNERS = [("premise", "hypothesis"), ("source", "claim")]


@dataclasses.dataclass(frozen=True)
class AnswerOptions(FileOptions):
    """`premise_column` names the source, and `hypothesis_column` the claim."""

    question_column: str | None = None

    def is_named_in(self, role: str, header: Sequence[str]) -> bool:
        return bool(_candidates(role, header))


def find(
    header: Sequence[str],
    options: AnswerOptions,
    is_filled: Callable[[int], bool],
) -> dict[str, int]:
    """Returns the position of each role that the table has.

    Args:
        is_filled: Whether any row has a value at a position. Other tools write
            their unused fields as empty columns.
    """
    found = {
        role: columns.position_of(role, str(chosen), header)
        for role in WORDS
        if (chosen := getattr(options, f"{role}_column"))
    }
    if len(set(found.values())) < len(found):
        flags = ", ".join(f"`{role}_column`" for role in found)
        raise ValueError(f"Expected a column of its own for each of {flags}.")
    for role in [role for role in WORDS if role not in found]:
        for equals in _candidates(role, header):
            if free := [each for each in equals if each not in found.values()]:
                filled = list(filter(is_filled, free))
                found[role] = _only(role, filled or free[:1], header)
                break
        if role in (SOURCE, CLAIM) and role not in found:
            raise ValueError(
                f"Found no {WORDS[role]} column among {columns.listed(header)}."
                " Name the source's column with `premise_column`, and the "
                "claim's with `hypothesis_column`."
            )
    return found


def _candidates(role: str, header: Sequence[str]) -> list[list[int]]:
    """Returns groups of equally good positions, the best group first."""
    simple = list(map(names.simplify, header))

    def named(group: str) -> list[int]:
        return [n for n, name in enumerate(simple) if name in group.split()]

    groups = list(map(named, _NAMES[role]))
    if role in (SOURCE, CLAIM):
        partners = (each for each in _PARTNERS if {*each} <= {*simple})
        groups[:0] = [named(each[role == CLAIM]) for each in partners]
    if role == LABEL and names.holds_predictions(header):
        groups = []  # That `supported` is a verdict of an earlier run.
    if role != QUESTION:
        groups += names.columns_for(role, header)
    if role == SOURCE:
        groups.append(named("sentence"))
    # A hypothesis may be a question, but as a claim that would always pass.
    asked = named("question") if role == CLAIM else []
    return [group for group in groups if group and group != asked]


def _only(role: str, places: list[int], header: Sequence[str]) -> int:
    simple = [names.simplify(header[place]) for place in places]
    # DeepEval's `context` is what should have been retrieved.
    if sorted(simple) == ["context", "retrievalcontext"]:
        return places[simple.index("retrievalcontext")]
    if len(places) > 1:
        one, other = (f"{n + 1} ({show(header[n], 30)})" for n in places[:2])
        raise ValueError(
            f"Either column {one} or column {other} could hold the "
            f"{WORDS[role]}. Choose one with `{role}_column`."
        )
    return places[0]
