"""Which runs make up each experiment."""

import dataclasses
import itertools
from collections.abc import Sequence

SCITAIL, SNLI = "scitail", "snli"
SNLI_SAMPLE, SICK_SAMPLE = "snli_sample", "sick_sample"
SAMPLE_ROWS = {SNLI_SAMPLE: 20_000, SICK_SAMPLE: 2000}
THRESHOLDS = (0.5, 0.6, 0.7, 0.8, 0.9)

# An arm says where a run's asymmetric tables come from.
NO_AWE = "none"
PAPER, COUNTS, GENERAL = "paper", "counts", "general"
TRANSFER = "transfer"
SHUFFLED = "_shuffled"


@dataclasses.dataclass(frozen=True)
class Setup:
    """All the settings of a run except its seed.

    Attributes:
        paper_vectors: Whether to use GloVe in place of the built-in vectors.
        threshold: The paper's T+, in the experiment that varies it.
    """

    data: str
    model: str
    arm: str
    recipe: str = "tuned"
    paper_vectors: bool = False
    threshold: float | None = None


@dataclasses.dataclass(frozen=True)
class Part:
    setups: Sequence[Setup]
    seeds: int


def _both_models(data: str, recipe: str, *arms: str) -> list[Setup]:
    return [
        Setup(data, model, arm, recipe, paper_vectors=recipe == "paper")
        for model in ("deiste", "decomp_att")
        for arm in arms
    ]


def _deiste(data: str, *arms: str) -> list[Setup]:
    return [Setup(data, "deiste", arm) for arm in arms]


def _sweep(data: str) -> list[Setup]:
    baseline = Setup(data, "deiste", NO_AWE, paper_vectors=True)
    return [baseline] + [
        dataclasses.replace(baseline, arm=PAPER, threshold=threshold)
        for threshold in THRESHOLDS
    ]


_WITH_CONTROLS = (NO_AWE, PAPER, PAPER + SHUFFLED, COUNTS, COUNTS + SHUFFLED)

PARTS = {
    "scitail": Part(_both_models(SCITAIL, "tuned", NO_AWE, PAPER), 5),
    "scitail_paper": Part(_both_models(SCITAIL, "paper", NO_AWE, PAPER), 3),
    "snli": Part(_both_models(SNLI, "tuned", NO_AWE, PAPER, COUNTS), 3),
    "scitail_controls": Part(_deiste(SCITAIL, *_WITH_CONTROLS), 5),
    "snli_controls": Part(
        _deiste(SNLI, *_WITH_CONTROLS)
        + [
            Setup(SNLI, "decomp_att", arm)
            for arm in (NO_AWE, COUNTS, COUNTS + SHUFFLED)
        ],
        3,
    ),
    "thresholds": Part(_sweep(SCITAIL) + _sweep(SNLI_SAMPLE), 1),
    "transfer": Part(
        _deiste(SCITAIL, NO_AWE, PAPER, TRANSFER)
        + _deiste(SNLI, NO_AWE, PAPER, TRANSFER),
        1,
    ),
    "few_pairs": Part(
        _deiste(SICK_SAMPLE, NO_AWE, GENERAL, GENERAL + SHUFFLED), 5
    ),
}


def runs_of(
    parts: Sequence[str], most_seeds: int | None = None
) -> list[tuple[Setup, int]]:
    """Returns setups and seeds, in order of seed.

    An interrupted study has then run every setup about equally often.
    """
    if unknown := [name for name in parts if name not in PARTS]:
        raise ValueError(
            f"Expected parts among {', '.join(PARTS)}. "
            f"Received: {', '.join(unknown)}."
        )
    runs = (
        itertools.product(part.setups, range(part.seeds)[:most_seeds])
        for part in (PARTS[name] for name in parts)
    )
    return sorted(dict.fromkeys(itertools.chain(*runs)), key=lambda run: run[1])
