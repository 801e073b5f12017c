"""Everything that an interrupted run needs to go on, in one file."""

import dataclasses
import json
import pathlib

import numpy as np

from awe_keras._utils import array_files

_FORMAT_VERSION = 1


@dataclasses.dataclass
class Checkpoint:
    """A run's state after `step` steps.

    The place in the data and the dropout seeds are computed from the step, so
    they are not stored.

    Attributes:
        variables: The weights, their averages and the optimizer's state.
        best_weights: The trainable weights that scored best on dev.
        history: The figures of each check so far.
    """

    step: int = 0
    variables: list[np.ndarray] = dataclasses.field(default_factory=list)
    best_weights: list[np.ndarray] = dataclasses.field(default_factory=list)
    history: list[dict[str, float]] = dataclasses.field(default_factory=list)

    def save(self, path: pathlib.Path) -> None:
        summary = {
            "step": self.step,
            "history": self.history,
            "variables": len(self.variables),
        }
        arrays = [*self.variables, *self.best_weights]
        try:
            array_files.write(
                path,
                _FORMAT_VERSION,
                {str(place): array for place, array in enumerate(arrays)}
                | {"summary": [json.dumps(summary)]},
            )
        except OSError as error:
            raise OSError(
                f"Could not write {path}: {error.strerror or error}. Any "
                "earlier checkpoint is intact, and the same command goes on "
                "from it."
            ) from error

    @classmethod
    def load(cls, path: pathlib.Path | None) -> "Checkpoint":
        """Returns the stored state, or that of a new run if there is none."""
        if path is None or not path.exists():
            return cls()
        contents = array_files.read(path, _FORMAT_VERSION)
        summary = json.loads(contents.pop("summary")[0])
        arrays = [contents[str(place)] for place in range(len(contents))]
        count = summary["variables"]
        return cls(
            summary["step"], arrays[:count], arrays[count:], summary["history"]
        )
