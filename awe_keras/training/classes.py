"""Which classes a model has, and how they match those of another model."""

import dataclasses

import numpy as np

from awe_keras.data import labels
from awe_keras.data.pairs import Splits

_MOST_CLASSES = 100


@dataclasses.dataclass(frozen=True)
class Classes:
    names: tuple[str, ...]
    entailment_label: str | None

    @classmethod
    def of(cls, splits: Splits, entailment_label: str | None) -> "Classes":
        """Returns the training classes, after checking every split."""
        names = labels.class_names_of(
            set(splits.train.labels).union(*splits.soft_labels.values())
        )
        if len(names) < 2:
            raise ValueError(
                "Training needs two classes or more, and the training data has "
                f"only: {', '.join(names) or 'none'}."
            )
        if len(names) > _MOST_CLASSES:
            raise ValueError(
                f"The training data has {len(names):,} different labels, and "
                f"the limit is {_MOST_CLASSES}. Is the label column the right "
                "one?"
            )
        tested = splits.test.labels if splits.test else []
        for label in dict.fromkeys(splits.dev.labels + tested):
            labels.classes_meant_by(label, names)  # Refuses an unknown label.
        return cls(names, labels.positive_class(names, entailment_label))

    def matched_with(self, new: "Classes") -> np.ndarray | None:
        """Returns a matrix that has 1 where two classes agree.

        It has a row for each of these classes, and a column for each new one.
        The result is None if a new class means none of these.
        """
        if new.names == self.names:
            return np.eye(len(new.names))
        try:
            columns = [
                labels.classes_meant_by(name, self._standard_names())
                for name in new._standard_names()
            ]
        except ValueError:
            return None
        return np.array(columns, float).T

    def _standard_names(self) -> tuple[str, ...]:
        """Gives two custom classes standard names, if one means entailment."""
        is_own = not set(self.names) <= set(labels.STANDARD)
        if not (is_own and len(self.names) == 2 and self.entailment_label):
            return self.names
        return tuple(
            labels.TWO_WAY[name != self.entailment_label] for name in self.names
        )
