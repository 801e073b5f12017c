"""One run's scores, and the interval of a difference between two arms."""

import dataclasses
import json
import pathlib
from collections.abc import Sequence

import numpy as np
import scipy.stats

from awe_keras._utils import files

_FORMAT_VERSION = 1


@dataclasses.dataclass(frozen=True)
class Result:
    """`is_correct` has one entry for each test pair."""

    dev_accuracy: float
    is_correct: np.ndarray

    @property
    def test_accuracy(self) -> float:
        return float(self.is_correct.mean())

    def save(self, path: pathlib.Path) -> None:
        files.write_json(
            path,
            {
                "format_version": _FORMAT_VERSION,
                "dev_accuracy": self.dev_accuracy,
                "is_correct": "".join(map(str, self.is_correct.astype(int))),
            },
        )

    @classmethod
    def load(cls, path: pathlib.Path) -> "Result":
        try:
            stored = json.loads(path.read_bytes())
            version, marks = stored["format_version"], stored["is_correct"]
            result = cls(stored["dev_accuracy"], np.array(list(marks)) == "1")
        except (KeyError, TypeError, ValueError) as error:
            raise ValueError(
                f"{path} is damaged. Delete it to repeat that run."
            ) from error
        files.check_format_version(version, _FORMAT_VERSION, path)
        return result


def paired_difference(
    first: Sequence[Result], second: Sequence[Result]
) -> tuple[float, float]:
    """Returns the mean gain of `first` on test, and its 95% margin.

    The two lists hold the same seeds in the same order. The margin adds the
    variance between test pairs to the variance between seeds, with Welch and
    Satterthwaite's degrees of freedom. With one seed, the second is missing.
    """
    gains = np.array(
        [
            one.is_correct.astype(float) - other.is_correct
            for one, other in zip(first, second, strict=True)
        ]
    )
    means = [each for each in (gains.mean(0), gains.mean(1)) if len(each) > 1]
    variances = np.array([each.var(ddof=1) / len(each) for each in means])
    if not variances.any():
        return float(gains.mean()), 0.0
    freedoms = np.array([len(each) - 1 for each in means])
    freedom = variances.sum() ** 2 / (variances**2 / freedoms).sum()
    margin = scipy.stats.t.ppf(0.975, freedom) * np.sqrt(variances.sum())
    return float(gains.mean()), float(margin)
