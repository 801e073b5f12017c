"""What annotation tools and GLUE add to a plain table of pairs."""

import collections
from typing import Any

from awe_keras.data.readers import columns, label_cells

NOT_ACCEPTED = "`answer` is not accept"

_DISPUTED = "-"


def is_rejected(extra: dict[str, Any]) -> bool:
    """Says whether Prodigy's user rejected a row, which still has its label."""
    return extra.get("answer") in ("reject", "ignore")


def flattened(value: dict[str, Any]) -> dict[str, Any]:
    """Turns a Label Studio task into a row, and leaves other objects alone.

    Each `Choices` tag becomes a column with the tag's name. The column
    `annotations.choices` has the label. A model's `predictions` are not read.
    """
    data, given = value.get("data"), value.get("annotations")
    if not isinstance(data, dict) or not isinstance(given, list):
        return value
    try:
        answers = _choices_by_tag(given)
    except (AttributeError, KeyError, TypeError):
        raise ValueError("The `annotations` are not Label Studio's.") from None
    choices = [choice for each in answers.values() for choice in each]
    if len(answers) > 1:
        choices = list(filter(label_cells.is_standard, choices)) or choices
    row = {"id": value.get("id"), **data, **answers}
    return row | {"annotations.choices": choices}


def _choices_by_tag(given: list[Any]) -> dict[str, list[str]]:
    done = [each for each in given if not each.get("was_cancelled")]
    votes = collections.defaultdict(set)
    for each in [each for each in done if each.get("ground_truth")] or done:
        for result in each["result"]:
            if choices := result.get("value", {}).get("choices"):
                tag = str(result["from_name"])
                votes[tag].add(tuple(map(str, choices)))
    return {
        tag: list(*found) if len(found) == 1 else [_DISPUTED]
        for tag, found in votes.items()
    }


def without_votes(cells: list[str], header: list[str]) -> list[str]:
    """Fits a row of GLUE to its header, and leaves any other row as it is.

    GLUE writes a cell for each annotator's vote and then the gold label, so its
    rows differ in length.
    """
    names = list(map(columns.simplify, header))
    if "label1" not in names or "goldlabel" not in names:
        return cells
    first, gold = names.index("label1"), names.index("goldlabel")
    votes = [str(cell) for cell in cells[first:] if cell]
    are_labels = all(
        v == _DISPUTED or label_cells.is_standard(v) for v in votes
    )
    if gold < first or len(votes) < 2 or not are_labels:
        return cells
    return [*cells[:first], *[""] * (gold - first), votes[-1]]
