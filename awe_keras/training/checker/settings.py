"""The settings of a checker's training. It needs no TensorFlow."""

import dataclasses
from typing import Any

from awe_keras._utils.settings import POSITIVE, setting, settings_of, whole


@dataclasses.dataclass(frozen=True)
class CheckerSettings:
    """The defaults suit fine-tuning on a few hundred to a few thousand rows."""

    epochs: int = setting(
        4, "Passes over the rows. Default: 4.", whole(1, 1000)
    )
    batch_size: int = setting(
        32, "Sentences in a step, on all devices. Default: 32.", whole(1, 65536)
    )
    learning_rate: float = setting(
        0.001, "The highest learning rate. Default: 0.001.", POSITIVE
    )
    seed: int = setting(
        0, "Decides the dev rows, the order and dropout.", whole(0, 2**31 - 1)
    )

    @classmethod
    def of(cls, **given: Any) -> "CheckerSettings":
        """A setting that is None gets its default."""
        return cls(**{k: v for k, v in given.items() if v is not None})

    def __post_init__(self) -> None:
        for name, each in SETTINGS.items():
            object.__setattr__(
                self, name, each.checked(name, getattr(self, name))
            )


SETTINGS = settings_of(CheckerSettings)
