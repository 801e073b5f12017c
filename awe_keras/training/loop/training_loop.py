"""The training loop, which all of the package's training uses.

A few times an epoch it makes a check: it scores dev and writes a checkpoint.
"""

import dataclasses
import itertools
import math
import pathlib
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import tensorflow as tf

from awe_keras._utils import console, precision
from awe_keras.training.loop import batching, strategies
from awe_keras.training.loop.callbacks import Callbacks
from awe_keras.training.loop.checkpoints import Checkpoint
from awe_keras.training.loop.steps import TrainStep

Figures = dict[str, float]

# Reading a loss waits for the device, so it is done only now and then.
_STEPS_PER_LOOK = 10
_MOST_CHECKS_PER_EPOCH = 4


@dataclasses.dataclass(frozen=True)
class Schedule:
    """How long to train, and how often to check and save.

    Attributes:
        fewest_steps_per_check: A long epoch gets several checks, at least this
            far apart. Without it, only the end of an epoch gets one.
    """

    epochs: int
    batch_size: int
    seed: int = 0
    fewest_steps_per_check: int | None = None
    fixed_shapes: bool = False

    def steps_per_epoch(self, rows: int) -> int:
        return math.ceil(rows / self.batch_size)

    def steps_per_check(self, rows: int) -> int:
        steps = self.steps_per_epoch(rows)
        checks = steps // (self.fewest_steps_per_check or steps)
        return math.ceil(steps / np.clip(checks, 1, _MOST_CHECKS_PER_EPOCH))


@dataclasses.dataclass(frozen=True)
class Outcome:
    """How training went.

    Attributes:
        kept: The figures of the weights that the model was left with. Their
            `step` is 0 if no check did as well as the start.
    """

    history: list[Figures]
    resumed_from_step: int
    kept: Figures


def train(
    train_step: TrainStep,
    examples: batching.Examples,
    schedule: Schedule,
    score_dev: Callable[[], Figures] | None = None,
    checkpoint_path: pathlib.Path | None = None,
    log_dir: pathlib.Path | None = None,
    description: str = "Training",
    callbacks: Callbacks | None = None,
    choose_by: str = "dev_accuracy",
    may_keep_start: bool = False,
    noise: float = 0.0,
) -> Outcome:
    """Trains, and leaves the model with the weights that did best on dev.

    Args:
        score_dev: Scores the model as it is. Without it, the last weights are
            kept.
        checkpoint_path: Written at each check, and resumed from if it exists.
        log_dir: Where each checkpoint's figures go, for TensorBoard.
        choose_by: The figure of `score_dev` to maximise.
        may_keep_start: For fine-tuning. Also scores the weights that the model
            starts with, and keeps them if no check does as well.
        noise: A later check is chosen if it is at most this far below the best.

    Raises:
        FloatingPointError: The loss or the weights stopped being finite.
    """
    learned = train_step.weights + train_step.statistics
    start: Figures = {}
    if may_keep_start and score_dev:
        start, start_weights = {"step": 0} | score_dev(), _read(learned)
    state = _resume(train_step, checkpoint_path)
    first_step = state.step
    epoch_steps = schedule.steps_per_epoch(len(examples))
    last_step = schedule.epochs * epoch_steps
    check_steps = schedule.steps_per_check(len(examples))
    losses: list[tf.Tensor] = []
    steps = take_steps(train_step, examples, schedule, first_step)
    with console.progress(description, last_step, "step", first_step) as bar:
        for loss in callbacks.around(steps, first_step) if callbacks else steps:
            state.step += 1
            losses.append(loss)
            bar.update()
            if state.step % _STEPS_PER_LOOK == 0:
                _require_finite([loss], state.step)
            is_last = callbacks is not None and callbacks.is_stopping
            if state.step % epoch_steps % check_steps and not is_last:
                continue
            figures = {
                "step": state.step,
                "epoch": state.step / epoch_steps,
                "loss": float(np.mean([each.numpy() for each in losses])),
            }
            _require_finite(losses + _read(train_step.weights), state.step)
            losses.clear()
            weights = _check(train_step, state, figures, score_dev, callbacks)
            if score_dev:
                console.say(_described(figures, choose_by))
            if _best(state.history, choose_by, noise) is figures:
                state.best_weights = weights
            if checkpoint_path and strategies.is_chief(train_step.strategy):
                state.save(checkpoint_path)
                if log_dir:
                    _log_to_tensorboard(figures, log_dir)
    kept, weights = _best(state.history, choose_by, noise), state.best_weights
    if start and _best([start, kept], choose_by) is start:
        kept, weights = start, start_weights
    _write(learned, weights)
    if callbacks:
        callbacks.on_end()
    return Outcome(state.history, first_step, kept)


def take_steps(
    train_step: TrainStep,
    examples: batching.Examples,
    schedule: Schedule,
    first_step: int = 0,
) -> Iterator[tf.Tensor]:
    """Yields the loss of each step from `first_step` to the last."""
    strategy = train_step.strategy
    size = schedule.batch_size
    first_epoch, done = divmod(
        first_step, schedule.steps_per_epoch(len(examples))
    )
    steps = itertools.count(first_step)
    function = None
    for epoch in range(first_epoch, schedule.epochs):
        plan = batching.plan_batches(examples, size, (schedule.seed, epoch))
        plan, done = plan[done:], 0
        rows = batching.replica_rows(plan, size, strategy.num_replicas_in_sync)
        dataset = strategies.distribute(
            strategy, examples, rows, schedule.fixed_shapes
        )
        if function is None:
            # Calling the traced graph itself saves a millisecond a step.
            traceable = train_step.function(dataset.element_spec)
            function = traceable.get_concrete_function()
        batches = iter(dataset)
        for _ in plan:
            step = tf.constant(next(steps), tf.int64)
            with precision.full_float32():
                loss = function(next(batches), step)
            yield loss


def _resume(train_step: TrainStep, path: pathlib.Path | None) -> Checkpoint:
    state = Checkpoint.load(path)
    steps = strategies.from_each_replica(train_step.strategy, state.step)
    if len(set(steps)) > 1:
        raise ValueError(
            f"The workers found checkpoints at different steps ({steps}). To "
            "resume, all of them must see the same run folder."
        )
    if state.step:
        console.say(f"Resuming from step {state.step}.")
        _write(train_step.variables, state.variables)
    return state


def _check(
    train_step: TrainStep,
    state: Checkpoint,
    figures: Figures,
    score_dev: Callable[[], Figures] | None,
    callbacks: Callbacks | None,
) -> list[np.ndarray]:
    """Scores the averaged weights, and returns them."""
    state.variables = _read(train_step.variables)
    candidate = _read(train_step.averages or train_step.weights)
    statistics = _read(train_step.statistics)
    if score_dev is not None:
        _write(train_step.weights, candidate)
        figures |= score_dev()
        if callbacks:
            callbacks.on_check(figures)
        _write(train_step.weights, state.variables[: len(candidate)])
    state.history.append(figures)
    return candidate + statistics


def _described(figures: Figures, name: str) -> str:
    return (
        f"Epoch {figures['epoch']:.2f}: loss {figures['loss']:.4f}, "
        f"{name.replace('_', ' ')} {figures[name]:.2%}"
    )


def _best(checks: list[Figures], name: str, noise: float = 0.0) -> Figures:
    """Returns the best check. Among checks that tie, the latest wins."""
    scores = np.array([check.get(name, -math.inf) for check in checks])
    return checks[np.flatnonzero(scores >= scores.max() - noise)[-1]]


def _require_finite(values: Sequence[np.ndarray], step: int) -> None:
    if not all(np.isfinite(value).all() for value in values):
        raise FloatingPointError(
            f"The loss became NaN or infinite by step {step}. Any earlier "
            "checkpoint is intact. Try a lower `learning_rate`, or "
            "`precision='float32'`."
        )


def _read(variables: Sequence[tf.Variable]) -> list[np.ndarray]:
    return [np.array(variable.numpy()) for variable in variables]


def _write(
    variables: Sequence[tf.Variable], values: Sequence[np.ndarray]
) -> None:
    for variable, value in zip(variables, values, strict=True):
        variable.assign(value)


def _log_to_tensorboard(figures: Figures, folder: pathlib.Path) -> None:
    try:
        writer = tf.summary.create_file_writer(str(folder))
        with writer.as_default(step=int(figures["step"])):
            for name in sorted(figures.keys() - {"step"}):
                tf.summary.scalar(name, figures[name])
        writer.close()
    except tf.errors.OpError as error:
        raise OSError(f"Could not write to {folder}.") from error
