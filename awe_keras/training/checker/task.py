"""The checker's network, its loss and its optimizer, for the training loop."""

from collections.abc import Callable, Sequence

import keras
import numpy as np
import scipy.special
import tensorflow as tf

from awe_keras import presets
from awe_keras.applications.check import network, signals
from awe_keras.models import checker_model, preset_files
from awe_keras.training import objective, recipes
from awe_keras.training.checker.examples import UNKNOWN, Example
from awe_keras.training.checker.settings import CheckerSettings
from awe_keras.training.loop import batching, steps, strategies, training_loop

# What each `network.Judgement` counts for in the loss, and what each word does.
_JUDGEMENT_WEIGHTS = (1.0, 0.2, 0.3)
_WORD_WEIGHT = 0.12
_DROPOUT, _VECTOR_DROPOUT = 0.1, 0.2
_AVERAGE_DECAY = 0.99
_IS_CONTEXT = signals.CLAIM_SIGNALS.index("is_context")
_FEWEST_STEPS_PER_CHECK = 200


class Task:
    """Holds the network under a strategy.

    Args:
        start: The learned weights of a checker. Without them, the network
            starts from `general-2` and a new head.
        longest: The most `claim_ids` of any example that it will score.
    """

    def __init__(
        self,
        settings: CheckerSettings,
        strategy: strategies.Strategy,
        start: dict[str, np.ndarray] | None,
        longest: int,
    ) -> None:
        self._settings, self._strategy = settings, strategy
        self._longest = longest
        self._forward_graph: Callable | None = None
        keras.utils.set_random_seed(settings.seed)
        self.model = build_model(start, strategy)

    def step_and_schedule(
        self, rows: int
    ) -> tuple[steps.TrainStep, training_loop.Schedule]:
        settings = self._settings
        schedule = training_loop.Schedule(
            settings.epochs,
            settings.batch_size,
            settings.seed,
            _FEWEST_STEPS_PER_CHECK,
        )
        recipe = recipes.recipe_for(
            "stacked", learning_rate=settings.learning_rate
        )
        with self._strategy.scope():
            optimizer = objective.optimizer_for(
                recipe, settings.epochs * schedule.steps_per_epoch(rows)
            )
        step = steps.TrainStep(
            self._strategy,
            self.model,
            optimizer,
            self._row_losses,
            settings.seed,
            _AVERAGE_DECAY,
        )
        return step, schedule

    def forward_pass(
        self, examples: Sequence[Example]
    ) -> Callable[[], list[network.Output]]:
        """Returns a function that scores with the weights of that moment."""
        run = steps.ForwardPass(
            self._strategy, self._logits, columns_of(examples)
        )
        # Tracing is slow, so all passes share the first one's graph.
        run.function = self._forward_graph = self._forward_graph or run.function
        return lambda: list(map(_output_of, examples, run()))

    def _logits(self, batch: batching.Batch) -> tf.Tensor:
        """Gives the claim's logits and then the words', padded to one width."""
        claim, words = self.model(_inputs(batch), training=False)
        padding = [[0, 0], [0, self._longest - tf.shape(words)[1]]]
        padded = tf.pad(words[..., 0], padding)
        padded = tf.ensure_shape(padded, [None, self._longest])
        return tf.concat([claim, padded], axis=1)

    def _row_losses(self, batch: batching.Batch) -> tf.Tensor:
        claim, words = self.model(_inputs(batch), training=True)
        # Padding is 0, so the targets of the words are stored plus 1.
        word_targets = tf.cast(batch["word_targets"], tf.float32) - 1
        by_judgement = _losses(batch["targets"], claim) * _JUDGEMENT_WEIGHTS
        by_word = _losses(word_targets, words[..., 0]) * _WORD_WEIGHT
        return tf.reduce_sum(by_judgement, 1) + tf.reduce_sum(by_word, 1)


def build_model(
    start: dict[str, np.ndarray] | None, strategy: strategies.Strategy
) -> keras.Model:
    base = presets.MODELS[network.BASE]
    given = start or learned_weights(preset_files.read(base)[0])
    vectors, awe = preset_files.tables_in(base)
    with strategies.model_scope(strategy):
        model = checker_model.checker(vectors, awe, _DROPOUT, _VECTOR_DROPOUT)
    for name, weight in preset_files.learned(model).items():
        if start or name in given:
            weight.assign(given[name].astype("float32"))
    return model


def learned_weights(model: keras.Model) -> dict[str, np.ndarray]:
    """Returns them in half precision, which is how they are stored."""
    return {
        name: np.asarray(weight.numpy(), "float16")
        for name, weight in preset_files.learned(model).items()
    }


def columns_of(examples: Sequence[Example]) -> batching.Examples:
    readings = [each.reading for each in examples]
    # The loop sorts rows by the lengths of the first and the last column.
    return batching.Examples(
        {
            "hypothesis": _ragged([each.claim_ids for each in readings]),
            "claim_signals": _ragged([each.claim_signals for each in readings]),
            "word_targets": _ragged(
                [each.word_targets + 1 for each in examples]
            ),
            "targets": tf.constant(
                [each.targets for each in examples], tf.float32
            ),
            "evidence_signals": _ragged([r.evidence_signals for r in readings]),
            "premise": _ragged([each.evidence_ids for each in readings]),
        }
    )


def _ragged(rows: Sequence[np.ndarray]) -> tf.RaggedTensor:
    values = np.concatenate([each.ravel() for each in rows])
    return tf.RaggedTensor.from_row_lengths(
        values, [each.size for each in rows]
    )


def _inputs(batch: batching.Batch) -> list[tf.Tensor]:
    """Gives the signals, which were stored flat, their last axis again."""
    ids = [batch[name] for name in network.INPUTS[:2]]
    widths = len(signals.EVIDENCE_SIGNALS), len(signals.CLAIM_SIGNALS)
    tables = []
    for own, name, width in zip(ids, network.INPUTS[2:], widths, strict=True):
        rows, length = tf.shape(own)[0], tf.shape(own)[1]
        flat = tf.cast(batch[name], tf.float32)
        # A batch without any evidence has one token of padding.
        flat = tf.pad(flat, [[0, 0], [0, length * width - tf.shape(flat)[1]]])
        tables.append(tf.reshape(flat, (rows, length, width)))
    return ids + tables


def _output_of(example: Example, logits: np.ndarray) -> network.Output:
    """Leaves out the context and the padding, as `Network.run` does."""
    claim, words = np.split(logits, [len(network.Judgement)])
    is_own = example.reading.claim_signals[:, _IS_CONTEXT] == 0
    chances = scipy.special.expit(words[np.flatnonzero(is_own)])
    return network.Output(claim.tolist(), chances)


def _losses(targets: tf.Tensor, logits: tf.Tensor) -> tf.Tensor:
    losses = tf.nn.sigmoid_cross_entropy_with_logits(targets, logits)
    return tf.where(targets == UNKNOWN, 0.0, losses)
