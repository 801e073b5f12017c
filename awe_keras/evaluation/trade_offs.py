"""What a cascade gains in accuracy for each pair that it passes on."""

import dataclasses
import pathlib

import numpy as np

from awe_keras._utils import files, installs


@dataclasses.dataclass(frozen=True, eq=False)
class TradeOff:
    """A cascade's results at each threshold that matters, lowest first.

    Attributes:
        shares: The share of pairs that are passed on, as the fast model's
            confidence in them is below the threshold.
        accuracies: The accuracy of the whole cascade.
    """

    thresholds: np.ndarray
    shares: np.ndarray
    accuracies: np.ndarray

    @classmethod
    def of(
        cls,
        confidences: np.ndarray,
        is_correct: np.ndarray,
        fallback_is_correct: np.ndarray,
    ) -> "TradeOff":
        levels, level_of = np.unique(confidences, return_inverse=True)
        gains = fallback_is_correct.astype(int) - is_correct
        passed, gained = (
            np.append(0, np.bincount(level_of, weights).cumsum())
            for weights in (None, gains)
        )
        return cls(
            np.append(levels.astype(float), np.inf),
            passed / len(confidences),
            (is_correct.sum() + gained) / len(confidences),
        )

    def threshold_for(self, accuracy: float) -> float:
        """Returns the lowest threshold that reaches `accuracy`."""
        reaches = self.accuracies >= accuracy
        if not reaches.any():
            raise ValueError(
                f"No threshold reaches an accuracy of {accuracy}. The highest "
                f"is {self.accuracies.max():.4f}."
            )
        # If the fast model is accurate enough alone, nothing is passed on.
        return 0.0 if reaches[0] else float(self.thresholds[reaches.argmax()])

    def at(self, threshold: float) -> tuple[float, float]:
        """Returns the share passed on and the accuracy."""
        place = np.searchsorted(self.thresholds, threshold)
        return float(self.shares[place]), float(self.accuracies[place])

    def plot(
        self, path: files.PathLike, threshold: float | None = None
    ) -> None:
        """Draws accuracy against the share passed on, and marks a threshold."""
        installs.require_pictures()
        import matplotlib.figure

        figure = matplotlib.figure.Figure((5.5, 3.4), layout="constrained")
        axes = figure.subplots()
        axes.plot(100 * self.shares, 100 * self.accuracies, label="cascade")
        axes.axhline(
            100 * self.accuracies[-1], color="grey", ls=":", label="all passed"
        )
        if threshold is not None:
            point = 100 * np.array(self.at(threshold))
            axes.plot(*point, "o", label=f"threshold {threshold:.2f}")
        axes.set(xlabel="Pairs passed on, %", ylabel="Accuracy, %")
        axes.legend(loc="lower right")
        with files.atomic_path(path) as partial:
            # Left to itself, matplotlib adds a suffix to a name without one.
            kind = pathlib.Path(path).suffix[1:] or "png"
            figure.savefig(partial, format=kind, dpi=100)
