"""Keras callbacks, called from our loop as `fit` would call them."""

from collections.abc import Iterator, Sequence

import keras
import tensorflow as tf

_SETTERS_OF_THE_RATE = (
    keras.callbacks.LearningRateScheduler,
    keras.callbacks.ReduceLROnPlateau,
)


def checked(callbacks: object) -> list[keras.callbacks.Callback]:
    given = list(callbacks) if isinstance(callbacks, Sequence) else [callbacks]
    for each in given:
        if not isinstance(each, keras.callbacks.Callback):
            raise ValueError(
                "Expected `callbacks` to be a list of Keras callbacks. "
                f"Received: {each!r:.60}."
            )
    return given


def set_the_rate(callbacks: Sequence[keras.callbacks.Callback]) -> bool:
    """Whether one of the callbacks sets the learning rate."""
    return any(isinstance(each, _SETTERS_OF_THE_RATE) for each in callbacks)


class Callbacks:
    """Tells the user's callbacks of each step and epoch.

    The logs of an epoch are `loss`, `val_loss` and `val_accuracy`.
    """

    def __init__(
        self,
        callbacks: Sequence[keras.callbacks.Callback],
        model: keras.Model,
        optimizer: keras.Optimizer,
        epochs: int,
        epoch_steps: int,
    ) -> None:
        for each in callbacks:
            # Keras resolves "auto" from the compiled metrics, and this model is
            # not compiled.
            if getattr(each, "monitor", "") == "val_accuracy":
                each.mode = "max" if each.mode == "auto" else each.mode
        model.optimizer, model.stop_training = optimizer, False
        self._model, self._epoch_steps = model, epoch_steps
        self._last_step = epochs * epoch_steps
        self._list = keras.callbacks.CallbackList(
            list(callbacks),
            model=model,
            epochs=epochs,
            steps=epoch_steps,
            verbose=1,
        )
        self._epoch = self._batch = 0
        self._logs: dict[str, float] = {}

    @property
    def is_stopping(self) -> bool:
        return self._model.stop_training

    def around(
        self, losses: Iterator[tf.Tensor], first_step: int
    ) -> Iterator[tf.Tensor]:
        """Passes on the loss of each step, until a callback stops training."""
        self._list.on_train_begin()
        total = count = 0.0
        for step in range(first_step, self._last_step):
            self._epoch, self._batch = divmod(step, self._epoch_steps)
            if self._batch == 0 or step == first_step:
                self._list.on_epoch_begin(self._epoch)
                total = count = 0.0
            self._list.on_train_batch_begin(self._batch)
            loss = next(losses)
            total, count = total + float(loss), count + 1
            self._logs = {"loss": total / count}
            self._list.on_train_batch_end(self._batch, self._logs)
            yield loss
            if self.is_stopping:
                return

    def on_check(self, figures: dict[str, float]) -> None:
        """Ends the epoch if it is over. Call it right after scoring dev."""
        if self._batch + 1 == self._epoch_steps or self.is_stopping:
            self._logs = self._logs | {
                "val_loss": figures["dev_loss"],
                "val_accuracy": figures["dev_accuracy"],
            }
            self._list.on_epoch_end(self._epoch, self._logs)

    def on_end(self) -> None:
        self._list.on_train_end(self._logs)
