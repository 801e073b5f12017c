import errno

import keras
import numpy as np
import pytest
import tensorflow as tf

from awe_keras.training.loop import batching, steps, strategies, training_loop
from awe_keras.training.loop.checkpoints import Checkpoint
from tests import tiny

ROWS = 65  # With batches of 16, the last has one row.
INPUTS = np.random.default_rng(0).normal(size=(ROWS, 3)).astype("float32")
TARGETS = INPUTS @ np.float32([1, -2, 3])
EXAMPLES = batching.Examples({"inputs": INPUTS, "target": TARGETS})
SCHEDULE = training_loop.Schedule(3, 16, fewest_steps_per_check=2)


def _regression(strategy, dropout=0.0, rate=0.1, optimizer="Adam"):
    keras.utils.set_random_seed(0)
    with strategy.scope():
        model = keras.Sequential(
            [
                keras.Input((3,)),
                keras.layers.Dropout(dropout),
                keras.layers.Dense(1),
            ]
        )
        optimizer = getattr(keras.optimizers, optimizer)(rate)

    def row_losses(batch):
        outputs = model(batch["inputs"], training=True)[:, 0]
        return (outputs - batch["target"]) ** 2

    decay = 0.9 if dropout else 0.0
    step = steps.TrainStep(strategy, model, optimizer, row_losses, 0, decay)
    return model, step


def _after_each_checkpoint(monkeypatch, action):
    save = Checkpoint.save

    def save_and_act(state, path):
        save(state, path)
        action(state)

    monkeypatch.setattr(Checkpoint, "save", save_and_act)


@pytest.mark.parametrize(
    ("steps_per_epoch", "expected"),
    [(7, 7), (199, 199), (201, 101), (900, 225)],
)
def test_a_long_epoch_gets_up_to_four_checks(steps_per_epoch, expected):
    schedule = training_loop.Schedule(1, 1, fewest_steps_per_check=100)
    assert schedule.steps_per_check(steps_per_epoch) == expected


@pytest.mark.parametrize("replicas", [1, 3])
def test_training_is_plain_gradient_descent_on_any_replicas(replicas):
    model, step = _regression(strategies.on_cpus(replicas), optimizer="SGD")
    kernel, bias = model.get_weights()
    for epoch in range(3):
        for rows in batching.plan_batches(EXAMPLES, 16, (0, epoch)):
            errors = INPUTS[rows] @ kernel + bias - TARGETS[rows, None]
            kernel = kernel - 0.2 * INPUTS[rows].T @ errors / len(rows)
            bias = bias - 0.2 * errors.mean()
    training_loop.train(step, EXAMPLES, SCHEDULE)
    for found, expected in zip(model.weights, (kernel, bias), strict=True):
        np.testing.assert_allclose(found.numpy(), expected, atol=1e-5)


def test_a_forward_pass_gives_each_row_once_in_order():
    forward = steps.ForwardPass(
        strategies.on_cpus(3), lambda b: b["target"], EXAMPLES
    )
    np.testing.assert_array_equal(forward(), TARGETS)


def test_replicas_draw_their_own_dropout(two_cpus):
    model, step = _regression(two_cpus, dropout=0.5)
    next(training_loop.take_steps(step, EXAMPLES, SCHEDULE))
    state = model.layers[0].seed_generator.state.value
    first, second = two_cpus.experimental_local_results(state)
    assert first[0] != second[0]


def test_the_weights_that_did_best_on_dev_are_kept():
    model, step = _regression(strategies.on_cpus(1))
    accuracies, seen = iter([0.1, 0.9, 0.5, 0.4, 0.3, 0.2]), []

    def score_dev():
        seen.append(model.get_weights()[0])
        return {"dev_accuracy": next(accuracies)}

    training_loop.train(step, EXAMPLES, SCHEDULE, score_dev)
    np.testing.assert_array_equal(model.get_weights()[0], seen[1])


@pytest.mark.parametrize(("start", "step_kept"), [(0.95, 0), (0.9, 5)])
def test_the_start_is_kept_if_no_check_matches_it(start, step_kept):
    model, step = _regression(strategies.on_cpus(1))
    scores, seen = iter([start, 0.1, 0.9, 0.5, 0.4, 0.3, 0.2]), []

    def score_dev():
        seen.append(model.get_weights()[0])
        return {"dev_auc": next(scores)}

    outcome = training_loop.train(
        *(step, EXAMPLES, SCHEDULE, score_dev),
        choose_by="dev_auc",
        may_keep_start=True,
    )
    assert outcome.kept["step"] == step_kept
    expected = seen[2 if step_kept else 0]
    np.testing.assert_array_equal(model.get_weights()[0], expected)


def test_a_later_check_within_the_noise_is_chosen():
    _, step = _regression(strategies.on_cpus(1))
    scores = ({"dev_accuracy": x} for x in [0.1, 0.9, 0.85, 0.7, 0.82, 0.79])
    outcome = training_loop.train(
        step, EXAMPLES, SCHEDULE, lambda: next(scores), noise=0.1
    )
    assert outcome.kept["dev_accuracy"] == 0.82


def test_replicas_start_no_tuner_for_an_epoch_to_wait_on(two_cpus, monkeypatch):
    rows = batching.replica_rows([np.arange(4)], 4, 2)
    shares = batching.as_dataset(EXAMPLES, rows, slice(2), False)
    assert not shares.options().autotune.enabled
    tuned = type(two_cpus.distribute_datasets_from_function(lambda _: shares))
    monkeypatch.setattr(tuned, "__iter__", lambda _: pytest.fail("A tuner."))
    _, step = _regression(two_cpus)
    assert len(list(training_loop.take_steps(step, EXAMPLES, SCHEDULE))) == 15
    steps.ForwardPass(two_cpus, lambda batch: batch["target"], EXAMPLES)()


@pytest.mark.parametrize("stop_at", [3, 5, 15])
def test_a_resumed_run_ends_like_an_unbroken_one(
    tmp_path, monkeypatch, stop_at
):
    unbroken, step = _regression(strategies.on_cpus(1), dropout=0.3)
    expected = training_loop.train(step, EXAMPLES, SCHEDULE)

    def interrupt(state):
        if state.step == stop_at:
            raise KeyboardInterrupt

    path = tmp_path / "state.npz"
    _, step = _regression(strategies.on_cpus(1), dropout=0.3)
    _after_each_checkpoint(monkeypatch, interrupt)
    with pytest.raises(KeyboardInterrupt):
        training_loop.train(step, EXAMPLES, SCHEDULE, None, path)
    resumed, step = _regression(strategies.on_cpus(1), dropout=0.3)
    outcome = training_loop.train(step, EXAMPLES, SCHEDULE, None, path)
    assert outcome.resumed_from_step == stop_at
    assert outcome.history == expected.history
    tiny.assert_same_weights(unbroken, resumed)


def test_a_nan_loss_stops_and_leaves_the_last_checkpoint(tmp_path, monkeypatch):
    model, step = _regression(strategies.on_cpus(1))
    path = tmp_path / "state.npz"

    def poison(_):
        model.weights[1].assign([np.nan])

    _after_each_checkpoint(monkeypatch, poison)
    with pytest.raises(FloatingPointError, match="NaN or infinite by step 5"):
        training_loop.train(step, EXAMPLES, SCHEDULE, None, path)
    state = Checkpoint.load(path)
    assert state.step == 3
    assert all(np.isfinite(value).all() for value in state.variables)


def test_a_full_disk_stops_and_leaves_the_last_checkpoint(
    tmp_path, monkeypatch
):
    def write_a_little(path, **_):
        path.write_bytes(b"PK")
        raise OSError(errno.ENOSPC, "No space left on device")

    def fill_disk(_):
        monkeypatch.setattr(np, "savez", write_a_little)

    path = tmp_path / "state.npz"
    _, step = _regression(strategies.on_cpus(1))
    _after_each_checkpoint(monkeypatch, fill_disk)
    with pytest.raises(OSError, match=r"No space left.*checkpoint is intact"):
        training_loop.train(step, EXAMPLES, SCHEDULE, None, path)
    assert Checkpoint.load(path).step == 3
    assert list(tmp_path.iterdir()) == [path]


def test_mirrored_uses_every_device():
    assert strategies.create("mirrored").num_replicas_in_sync == 4


@pytest.mark.parametrize(
    ("config", "message"),
    [("", "needs a cluster"), ("{", "not valid JSON"), ("[]", "must hold")],
)
def test_a_bad_cluster_is_named(monkeypatch, config, message):
    monkeypatch.setenv("TF_CONFIG", config)
    with pytest.raises(ValueError, match=message):
        strategies.create("multi_worker")


def test_steps_and_forward_passes_run_without_tf32(one_cpu):
    seen = []

    def row_outputs(batch):
        enabled = tf.config.experimental.tensor_float_32_execution_enabled
        tf.py_function(lambda: seen.append(enabled()), [], [])
        return model(batch["inputs"])[:, 0]

    model, _ = _regression(one_cpu)
    with one_cpu.scope():
        optimizer = keras.optimizers.SGD()
    step = steps.TrainStep(one_cpu, model, optimizer, row_outputs)
    next(training_loop.take_steps(step, EXAMPLES, SCHEDULE))
    steps.ForwardPass(one_cpu, row_outputs, EXAMPLES)()
    assert seen == [False] * 3
