"""Fits the weights that join `check`'s signals.

It is a logistic regression in which a row scores as its weakest sentence.
Every weight is held at 0 or above, and each set has its own bias while the
weights are fitted. Without either, they learn how the sets differ.
"""

from collections.abc import Sequence

import numpy as np
from scipy import optimize, special

from awe_keras.applications.check import scoring, signals
from awe_keras.data import labels
from benchmarks.grounding_sets import Examined

CLAIM_PENALTY = 5e-3
WORD_PENALTY = 2e-3
# These sets have few short claims that flatly contradict their source or have
# nothing to do with it, so they give these too little weight to block one.
LEAST_WEIGHTS = {
    "conflict": 4.0,
    "other_name": 1.5,
    "unrelated": 2.0,
    "short_contradiction": 1.0,
}
# How close the smooth maximum over a row's sentences is to the true one.
_SHARPNESS = 3.0
_SPREAD_OF_A_FLAG = 0.3


class Table:
    """The signals of rows that assert something, as arrays."""

    def __init__(self, examined: Sequence[Examined]) -> None:
        kept = [each for each in examined if each.findings]
        self.is_unsupported = np.array(
            [not each.row.supported for each in kept]
        )
        self.sets = np.unique(
            [each.row.set_name for each in kept], return_inverse=True
        )[1]
        # Each class of each set counts the same.
        groups = 2 * self.sets + self.is_unsupported
        self.shares = 1 / np.bincount(groups)[groups]
        self.shares /= self.shares.sum()
        findings = [each.findings for each in kept]
        self.row_of = np.repeat(range(len(kept)), list(map(len, findings)))
        self._firsts = np.searchsorted(self.row_of, range(len(kept)))
        flat = [each for own in findings for each in own]
        self.claims = np.array(
            [
                scoring.model_signals(
                    each.reading, each.answers, labels.ENTAILMENT
                )
                + each.reading.signals
                for each in flat
            ]
        )
        words = [each.reading.word_signals for each in flat]
        self.words = np.concatenate(words)
        self.claim_of = np.repeat(range(len(flat)), list(map(len, words)))

    def worst(self, against: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(against, self._firsts)

    def total_risks(self, risks: np.ndarray) -> np.ndarray:
        return np.bincount(self.claim_of, risks, len(self.claims))

    def loss(self, against: np.ndarray) -> tuple[float, np.ndarray]:
        """Returns the log loss of the rows' log odds, and its gradient."""
        signed = np.where(self.is_unsupported, -against, against)
        slopes = self.shares * (special.expit(against) - self.is_unsupported)
        return self.shares @ np.logaddexp(0, signed), slopes


def fit(examined: Sequence[Examined]) -> scoring.Weights:
    table = Table(examined)
    claim_spreads, word_spreads = _spreads(table.claims), _spreads(table.words)
    centre = table.words.mean(axis=0)
    least = [LEAST_WEIGHTS.get(name, 0) for name in scoring.NAMES]
    claim, word_bias, word = _fit_weights(
        table,
        np.append(claim_spreads, 1) * least,
        table.claims / claim_spreads,
        (table.words - centre) / word_spreads,
    )
    word = word / word_spreads
    unscaled = scoring.Weights(
        0.0, claim / [*claim_spreads, 1], word_bias - centre @ word, word
    )
    return _calibrated(unscaled, table)


def _spreads(columns: np.ndarray) -> np.ndarray:
    """A rare flag's own spread is tiny, which would free it of the penalty."""
    return np.maximum(columns.std(axis=0), _SPREAD_OF_A_FLAG)


def _fit_weights(
    table: Table, least: np.ndarray, claims: np.ndarray, words: np.ndarray
) -> tuple[np.ndarray, float, np.ndarray]:
    counts = len(scoring.NAMES), len(signals.WORD_SIGNALS), 1
    sizes = [*counts, table.sets.max() + 1]
    penalties = np.repeat([CLAIM_PENALTY, WORD_PENALTY, WORD_PENALTY, 0], sizes)
    row_of = table.row_of

    def objective(values: np.ndarray) -> tuple[float, np.ndarray]:
        claim, word, word_bias, biases = np.split(values, np.cumsum(counts))
        risks = np.exp(word_bias + words @ word)
        totals = 1 + table.total_risks(risks)
        columns = np.column_stack([claims, np.log(totals)])
        against = columns @ claim
        parts = np.exp(_SHARPNESS * (against - table.worst(against)[row_of]))
        parts /= np.bincount(row_of, parts)[row_of]
        rows = np.bincount(row_of, parts * against)
        loss, slopes = table.loss(rows + biases[table.sets])
        by_claim = slopes[row_of] * parts
        by_claim *= 1 + _SHARPNESS * (against - rows[row_of])
        by_word = risks * (claim[-1] * by_claim / totals)[table.claim_of]
        gradient = np.concatenate(
            [
                by_claim @ columns,
                by_word @ words,
                [by_word.sum()],
                np.bincount(table.sets, slopes),
            ]
        )
        return loss + penalties @ values**2, gradient + 2 * penalties * values

    lowest = np.repeat([0, 0, -np.inf, -np.inf], sizes)
    lowest[: len(least)] = least
    found = optimize.minimize(
        objective,
        np.maximum(np.repeat([0.3, 0, 0, 0], sizes), lowest),
        jac=True,
        method="L-BFGS-B",
        bounds=optimize.Bounds(lowest),
    ).x
    claim, word, word_bias, _ = np.split(found, np.cumsum(counts))
    return claim, float(word_bias[0]), word


def _calibrated(weights: scoring.Weights, table: Table) -> scoring.Weights:
    """One scale and one bias for all sets, as if half of all claims held."""
    risks = np.exp(weights.word_bias + table.words @ weights.word)
    missing = np.log1p(table.total_risks(risks))
    rows = table.worst(np.column_stack([table.claims, missing]) @ weights.claim)
    scale, bias = optimize.minimize(
        lambda values: table.loss(values[0] * rows + values[1])[0], [1, 0]
    ).x
    return weights._replace(bias=bias, claim=scale * weights.claim)
