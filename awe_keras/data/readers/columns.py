"""Finds which column of a table holds the premise, the hypothesis and so on."""

import dataclasses
import re
from collections.abc import Iterable, Mapping, Sequence

from awe_keras.data.readers.rows import FileOptions, show

# A role is what a column holds. Each has an option, such as `premise_column`.
TEXTS = ("premise", "hypothesis")
ROLES = (*TEXTS, "label")

# The usual column names for each role, as `simplify` writes them. The best
# entry comes first, and the names within one entry are equally good. A name
# that is written "doc+claim" means `doc`, but only beside a column `claim`.
PAIR_NAMES = {
    "premise": "premise premises sentence1 sentencea texta text1 sent1 s1 "
    "evidence context passage text doc+claim document+claim source+claim "
    "sentence+question 1string question1".split(),
    "hypothesis": "hypothesis hypotheses sentence2 sentenceb textb text2 sent2 "
    "s2 claim textpair question+sentence 2string question2".split(),
    "label": "accept+answer annotationschoices goldlabel label labels "
    "entailmentjudgment entailmentjudgement entailmentlabel gold class "
    "relation judgment judgement target supported+claim quality+1string "
    "isduplicate".split(),
}
HOW_TO_CHOOSE = (
    "Choose with `premise_column`, `hypothesis_column` and `label_column`."
)

_REMARK = re.compile(r"\(.*?\)|\[.*?\]")
_OF_A_MODEL = re.compile("pred|model|auto", re.I)


@dataclasses.dataclass(frozen=True)
class Finder:
    """Gives each role the column that the user chose, or one of a usual name.

    >>> Finder(FileOptions()).find(["Text", "Premise (English)", "Claim"])
    {'premise': 'Premise (English)', 'hypothesis': 'Claim'}
    """

    options: FileOptions
    names: Mapping[str, Sequence[str]] = dataclasses.field(
        default_factory=lambda: PAIR_NAMES
    )

    def chosen(self, role: str) -> str:
        return str(getattr(self.options, f"{role}_column") or "")

    def find(
        self,
        header: Sequence[str],
        needed: Sequence[str] = TEXTS,
        roles: Iterable[str] | None = None,
    ) -> dict[str, str]:
        """Returns the column's name for each role that the header has.

        Args:
            needed: The roles that the header must have.
            roles: The roles to look for, by default all.
        """
        found: dict[str, str] = {}
        # Chosen columns go first, so that a usual name cannot take one of them.
        for role in sorted(roles or self.names, key=self.chosen, reverse=True):
            matches = self.matches(role, header, taken=found.values())
            if len(matches) > 1:
                raise ValueError(
                    f"Either {show(matches[0])} or {show(matches[1])} could "
                    f"hold the {role}. Choose one with `{role}_column`."
                )
            if matches:
                found[role] = matches[0]
            elif role in needed or self.chosen(role):
                raise ValueError(self._why_missing(role, header))
        return {role: found[role] for role in self.names if role in found}

    def is_header(self, cells: Sequence[object]) -> bool:
        """Says whether a row of cells names the columns of both texts."""
        names = list(map(str, cells))
        return all(
            self._usual(role, names, ())
            if self.chosen(role).isdecimal()
            else self.matches(role, names)
            for role in TEXTS
        )

    def matches(
        self, role: str, header: Sequence[str], taken: Iterable[str] = ()
    ) -> list[str]:
        """Returns the columns that suit a role best, of those not `taken`."""
        chosen = self.chosen(role)
        if not chosen:
            return self._usual(role, header, taken)
        if chosen.isdecimal():
            found = list(header[int(chosen) - 1 : int(chosen)])
        elif chosen in header:
            found = [chosen]
        else:
            found = [n for n in header if simplify(n) == simplify(chosen) != ""]
        return [name for name in found if name not in taken]

    def _usual(
        self, role: str, header: Sequence[str], taken: Iterable[str]
    ) -> list[str]:
        bare = {name: _without_remark(name) for name in header}
        present = {"", *bare.values()}
        guesses = ("label", "supported") if holds_predictions(header) else ()
        for entry in self.names[role]:
            wanted = [
                name
                for name, _, partner in (
                    n.partition("+") for n in entry.split()
                )
                if partner in present and name not in guesses
            ]
            found = [n for n in header if bare[n] in wanted and n not in taken]
            if found:
                return found
        return []

    def _why_missing(self, role: str, header: Sequence[str]) -> str:
        if chosen := self.chosen(role):
            return (
                f'`{role}_column="{chosen}"` matches no unused column among '
                f"{listed(header)}. Give a name, or a number counted from 1."
            )
        if role == "label" and holds_predictions(header):
            return (
                "The labels here are a model's predictions, and there is no "
                "`gold_label` beside them. If they have been corrected, or are "
                'wanted as they are, give `label_column="label"`.'
            )
        return f"Found no {role} column among {listed(header)}. {HOW_TO_CHOOSE}"


def simplify(name: str) -> str:
    """Drops letter case, spaces and punctuation, which do not count."""
    return re.sub(r"[\W_]+", "", name[:200].casefold())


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


def describe(found: Mapping[str, str]) -> str:
    """Tells the user which column was read for each role."""
    return ", ".join(f"{role} from {show(n, 30)}" for role, n in found.items())


def listed(cells: Sequence[object]) -> str:
    more = ", ..." if len(cells) > 10 else ""
    return ", ".join(show(cell, 30) for cell in cells[:10]) + more


def _without_remark(name: str) -> str:
    """`Label (final)` is a gold label, but `Label (predicted)` is not."""
    name = name[:200]
    return simplify(name if _OF_A_MODEL.search(name) else _REMARK.sub("", name))
