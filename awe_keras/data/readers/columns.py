"""Finding the header, and the columns of premise, hypothesis and label."""

import collections
import dataclasses
import itertools
import re
from collections.abc import Sequence

from awe_keras.data import labels
from awe_keras.data.readers.rows import NUMBER, FileOptions, show

MAX_TITLE_ROWS = 30

# The best name comes first. Case, spaces and punctuation do not count.
_NAMES = {
    "premise": "premise premises sentence1 sentencea texta text1 sent1 s1 "
    "evidence context passage text",
    "hypothesis": "hypothesis hypotheses sentence2 sentenceb textb text2 "
    "sent2 s2 claim textpair",
    "label": "goldlabel label labels entailmentjudgment entailmentjudgement "
    "entailmentlabel gold class relation judgment judgement target",
}
_FIX = "Choose with `premise_column`, `hypothesis_column` and `label_column`."


@dataclasses.dataclass(frozen=True)
class Columns:
    """Where the parts of a pair are in a row. Positions count from 0."""

    premise: int
    hypothesis: int
    label: int | None
    extra: tuple[tuple[str, int], ...]


def find_header(
    records: Sequence[Sequence[str]], options: FileOptions
) -> int | None:
    """Returns the first record that names both text columns."""
    wanted = [
        {_simplify(chosen)} if chosen else set(_NAMES[role].split())
        for role, chosen in list(_chosen(options).items())[:2]
    ]
    for index, cells in enumerate(records[: MAX_TITLE_ROWS + 1]):
        names = {_simplify(cell) for cell in cells}
        if all(names & choices for choices in wanted):
            return index
    return None


def starts_with_header(records: Sequence[Sequence[str]]) -> bool:
    """Says whether the first record looks like names that are not known."""
    first, *others = records
    if any(_is_standard_label(cell) for cell in first):
        return False
    if any(_simplify(cell) in ("premise", "hypothesis") for cell in first):
        return True
    if any(len(cell.split()) > 3 or cell.endswith(".") for cell in first):
        return False
    if any(_simplify(cell) in ("label", "goldlabel") for cell in first):
        return True
    if not others:
        return False
    for name, *cells in zip(first, *others, strict=False):
        is_name = name.strip(" -") and not NUMBER.fullmatch(name.strip())
        if is_name and all(map(_is_label_like, cells)):
            return True
    # Single words above sentences.
    return all(len(cell.split()) <= 1 for cell in first) and all(
        sum(len(cell.split()) > 2 for cell in cells) >= 2 for cells in others
    )


def columns_by_name(
    header: Sequence[str], options: FileOptions, labelled: bool
) -> Columns:
    """Matches a header with the options and with the usual names."""
    names = [_simplify(cell) for cell in header]
    found: dict[str, int] = {}
    # Chosen columns go first, so that a usual name cannot claim one of them.
    for role, chosen in sorted(_chosen(options).items(), key=_is_not_chosen):
        if chosen:
            found[role] = _position(role, chosen, header)
            continue
        for name in _NAMES[role].split():
            if name in names and names.index(name) not in found.values():
                found[role] = _position(role, name, names)
                break
        if role not in found and (labelled or role != "label"):
            raise ValueError(
                f"Found no {role} column among {_listed(header)}. Name it "
                f"with `{role}_column`."
            )
    return _columns(found, header)


def columns_by_position(
    records: Sequence[Sequence[str]], options: FileOptions, labelled: bool
) -> Columns:
    """Chooses columns in a file without a header, from its first records."""
    width = usual_width(records)
    table = list(zip(*(c for c in records if len(c) == width), strict=True))
    found = {
        role: _position(role, chosen, [""] * width)
        for role, chosen in _chosen(options).items()
        if chosen
    }
    # Spreadsheets leave empty columns on either side.
    used = [i for i in range(width) if any(map(str.strip, table[i]))]
    if len(used) < 2:
        used = list(range(width))
    if len(used) < 2:
        raise ValueError(
            "Expected a premise and a hypothesis, separated by a tab, a comma "
            f"or a semicolon. Received one column: {show(records[0][0])}."
        )
    free = [i for i in used if i not in found.values()]
    if "label" not in found and len(used) > 2:
        named = [i for i in free if all(map(_is_standard_label, table[i]))]
        if len(named) == 1 or (len(used) == 3 and free):
            found["label"] = (named or free)[-1]
            free.remove(found["label"])
    missing = [role for role in ("premise", "hypothesis") if role not in found]
    if missing and (
        len(free) != len(missing)
        or any(all(map(NUMBER.fullmatch, table[i])) for i in free)
    ):
        raise ValueError(
            "Found no header that names the premise and the hypothesis, and "
            f"cannot tell them among {_listed(records[0])}. {_FIX}"
        )
    found.update(zip(missing, free, strict=False))
    if labelled and "label" not in found:
        raise ValueError(
            f"Found no label column among {_listed(records[0])}. Add one, or "
            "give its number with `label_column`."
        )
    return _columns(found, [""] * width)


def usual_width(records: Sequence[Sequence[str]]) -> int:
    """Returns the commonest number of cells; the first seen wins a tie."""
    return collections.Counter(map(len, records)).most_common(1)[0][0]


def _columns(found: dict[str, int], header: Sequence[str]) -> Columns:
    for one, other in itertools.combinations(found, 2):
        if found[one] == found[other]:
            raise ValueError(
                f"The {one} and the {other} are both column "
                f"{found[one] + 1}. {_FIX}"
            )
    extra: dict[str, int] = {}
    for position, cell in enumerate(header):
        if position not in found.values():
            name = cell.strip() or f"column_{position + 1}"
            while name in extra:
                name = f"{name}_{position + 1}"
            extra[name] = position
    return Columns(
        found["premise"],
        found["hypothesis"],
        found.get("label"),
        tuple(extra.items()),
    )


def _position(role: str, chosen: str, header: Sequence[str]) -> int:
    matches = [i for i, cell in enumerate(header) if cell == chosen]
    if chosen.isdecimal() and 1 <= int(chosen) <= len(header):
        return int(chosen) - 1
    simple = _simplify(chosen)
    matches = matches or [
        i for i, cell in enumerate(header) if _simplify(cell) == simple != ""
    ]
    if len(matches) > 1:
        raise ValueError(
            f"Columns {matches[0] + 1} and {matches[1] + 1} are both named "
            f"{show(chosen)}. Give the number of one with `{role}_column`."
        )
    if not matches:
        names = f": {_listed(header)}" if any(header) else ", with no header"
        raise ValueError(
            f'`{role}_column="{chosen}"` matches none of the {len(header)} '
            f"columns{names}. Give a name, or a number counted from 1."
        )
    return matches[0]


def _chosen(options: FileOptions) -> dict[str, str]:
    columns = {role: getattr(options, f"{role}_column") for role in _NAMES}
    return {
        role: "" if column is None else str(column)
        for role, column in columns.items()
    }


def _is_not_chosen(role_and_column: tuple[str, str]) -> bool:
    return not role_and_column[1]


def _simplify(name: str) -> str:
    return re.sub(r"[\W_]+", "", name[:200].casefold())


def _is_standard_label(cell: str) -> bool:
    return labels.canonical_label(cell[:50]) in labels.STANDARD


def _is_label_like(cell: str) -> bool:
    return _is_standard_label(cell) or bool(NUMBER.fullmatch(cell.strip()))


def _listed(cells: Sequence[str]) -> str:
    more = ", ..." if len(cells) > 10 else ""
    return ", ".join(show(cell, 30) for cell in cells[:10]) + more
