"""Finding the header, and the columns of premise, hypothesis and label."""

import collections
import dataclasses
import itertools
from collections.abc import Sequence

from awe_keras.data.readers import contents, names
from awe_keras.data.readers.rows import FileOptions, show

MAX_TITLE_ROWS = 30

_FIX = "Choose with `premise_column`, `hypothesis_column` and `label_column`."


@dataclasses.dataclass(frozen=True)
class Columns:
    """Where the parts of a pair are in a row. Positions count from 0.

    Attributes:
        header: The names of all columns, empty where they have none.
    """

    premise: int
    hypothesis: int
    label: int | None
    extra: tuple[tuple[str, int], ...]
    header: tuple[str, ...]

    @property
    def width(self) -> int:
        return len(self.header)

    def __str__(self) -> str:
        places = self.premise, self.hypothesis, self.label
        return ", ".join(
            f"{role} from {show(self.header[place], 30)}"
            if self.header[place].strip()
            else f"{role} from column {place + 1}"
            for role, place in zip(names.ROLES, places, strict=True)
            if place is not None
        )


IN_ORDER = Columns(0, 1, 2, (), ("",) * 3)


def find_header(
    records: Sequence[Sequence[str]], options: FileOptions
) -> int | None:
    """Returns the first record that names both text columns."""
    chosen = chosen_in(options)
    for index, cells in enumerate(records[: MAX_TITLE_ROWS + 1]):
        if len(cells) > 1 and all(
            names.simplify(chosen[role]) in map(names.simplify, cells)
            if chosen[role]
            else options.is_named_in(role, cells)
            for role in names.ROLES[:2]
        ):
            return index
    return None


def columns_by_name(
    header: Sequence[str], options: FileOptions, labelled: bool
) -> Columns:
    """Matches a header with the options and with the usual names."""
    roles = names.ROLES
    return _by_name(header, options, roles, roles if labelled else roles[:2])


def without_label(header: Sequence[str], options: FileOptions) -> Columns:
    return _by_name(header, options, names.ROLES[:2], names.ROLES[:2])


def _by_name(
    header: Sequence[str],
    options: FileOptions,
    roles: Sequence[str],
    needed: Sequence[str],
) -> Columns:
    chosen = chosen_in(options)
    # Chosen columns go first, so that a usual name cannot claim one of them.
    found = {r: position_of(r, chosen[r], header) for r in roles if chosen[r]}
    for role in [role for role in roles if role not in found]:
        for matches in names.columns_for(role, header):
            if matches[0] not in found.values():
                found[role] = _only(role, matches, header)
                break
        if role in needed and role not in found:
            raise _missing(role, header)
    return _columns(found, header)


def _missing(role: str, header: Sequence[str]) -> ValueError:
    if role == "label" and names.holds_predictions(header):
        return ValueError(
            "The labels here are a model's predictions, and there is no "
            "`gold_label` beside them. If they have been corrected, or are "
            'wanted as they are, give `label_column="label"`.'
        )
    fix = "Name it with `label_column`." if role == "label" else _FIX
    return ValueError(f"Found no {role} column among {listed(header)}. {fix}")


def columns_by_position(
    records: Sequence[Sequence[str]], options: FileOptions, labelled: bool
) -> Columns:
    """Chooses columns in a file without a header, from its first records."""
    width = usual_width(records)
    table = list(zip(*(c for c in records if len(c) == width), strict=True))
    found = {
        role: position_of(role, chosen, [""] * width)
        for role, chosen in chosen_in(options).items()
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
        named = [
            i for i in free if all(map(contents.is_standard_label, table[i]))
        ]
        if len(named) == 1 or (len(used) == 3 and free):
            found["label"] = (named or free)[-1]
            free.remove(found["label"])
    missing = [role for role in ("premise", "hypothesis") if role not in found]
    label = table[found["label"]] if "label" in found else ()
    if options.label_column:
        label = ()
    if missing and (
        len(free) != len(missing)
        or not contents.could_be_pairs(
            [table[i] for i in free], label, labelled
        )
    ):
        raise ValueError(
            "Found no header that names the premise and the hypothesis, and "
            f"cannot tell them among {listed(records[0])}. {_FIX}"
        )
    found.update(zip(missing, free, strict=False))
    if labelled and "label" not in found:
        raise ValueError(
            f"Found no label column among {listed(records[0])}. Add one, or "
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
        tuple(header),
    )


def position_of(role: str, chosen: str, header: Sequence[str]) -> int:
    matches = [i for i, cell in enumerate(header) if cell == chosen]
    if chosen.isdecimal() and 1 <= int(chosen) <= len(header):
        return int(chosen) - 1
    simple = names.simplify(chosen)
    matches = matches or [
        i
        for i, cell in enumerate(header)
        if names.simplify(cell) == simple != ""
    ]
    if not matches:
        among = f": {listed(header)}" if any(header) else ", with no header"
        raise ValueError(
            f'`{role}_column="{chosen}"` matches none of the {len(header)} '
            f"columns{among}. Give a name, or a number counted from 1."
        )
    return _only(role, matches, header)


def _only(role: str, matches: Sequence[int], header: Sequence[str]) -> int:
    if len(matches) > 1:
        one, other = (show(header[i]) for i in matches[:2])
        named = f"both named {one}" if one == other else f"{one} and {other}"
        raise ValueError(
            f"Columns {matches[0] + 1} and {matches[1] + 1} are {named}. Give "
            f"the number of the {role} with `{role}_column`."
        )
    return matches[0]


def chosen_in(options: FileOptions) -> dict[str, str]:
    columns = {role: getattr(options, f"{role}_column") for role in names.ROLES}
    return {
        role: "" if column is None else str(column)
        for role, column in columns.items()
    }


def listed(cells: Sequence[str]) -> str:
    more = ", ..." if len(cells) > 10 else ""
    return ", ".join(show(cell, 30) for cell in cells[:10]) + more
