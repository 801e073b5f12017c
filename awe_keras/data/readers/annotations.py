"""What annotation tools and GLUE add to a plain table of pairs."""

import collections
import re
from typing import Any

from awe_keras.data.readers import contents, names

NOT_ACCEPTED = "`answer` is not accept"

_DISPUTED = "-"
_VOTES = re.compile(r"( label\d){1,9} goldlabel$")


def is_rejected(extra: dict[str, Any]) -> bool:
    """Finds Prodigy's rejected rows, which keep the label that was offered."""
    return extra.get("answer") in ("reject", "ignore")


def flattened(value: dict[str, Any]) -> dict[str, Any]:
    """Turns a Label Studio task into a row, and leaves any other object.

    Each `Choices` tag gives a column of its name, and the label column is
    `annotations.choices`. A model's `predictions` are never read.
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
        choices = list(filter(contents.is_standard_label, choices)) or choices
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


def first_vote(header: list[str]) -> int | None:
    """Finds where GLUE's `label1, ..., gold_label` starts, if it is there."""
    simple = " ".join(map(names.simplify, header)).rstrip()
    votes = _VOTES.search(simple)
    return simple.count(" ", 0, votes.start() + 1) if votes else None


def with_votes_fitted(
    cells: list[str], first: int, header: list[str]
) -> list[str]:
    """Fits a GLUE row to its header, keeping the last cell as the label.

    GLUE writes a cell for each annotator, so its rows differ in length.
    """
    votes = [cell for cell in cells[first:] if cell.strip()]
    if len(votes) < 2 or not all(
        cell == _DISPUTED or contents.is_standard_label(cell) for cell in votes
    ):
        return cells
    gold = max(place for place, name in enumerate(header) if name.strip())
    padded = cells[:first] + votes[:-1] + [""] * gold
    return [*padded[:gold], votes[-1]]
