import numpy as np
import pytest
import tensorflow as tf

from awe_keras.training.loop import batching


def _examples(count):
    lengths = np.random.default_rng(0).integers(0, 40, (2, count))
    columns = {
        name: tf.RaggedTensor.from_row_lengths(
            np.ones(each.sum(), "int32"), each
        )
        for name, each in zip(("premise", "hypothesis"), lengths, strict=True)
    }
    return batching.Examples(columns | {"row": tf.range(count)})


@pytest.mark.parametrize("count", [1, 65, 1000])
def test_a_plan_holds_each_row_once_and_one_short_batch(count):
    plan = batching.plan_batches(_examples(count), 16, (0, 0))
    assert sorted(np.concatenate(plan)) == list(range(count))
    assert sum(len(rows) < 16 for rows in plan) == 1


def test_a_plan_depends_on_the_seed_and_the_epoch():
    def order(seed):
        plan = batching.plan_batches(_examples(200), 16, seed)
        return np.concatenate(plan).tolist()

    assert order((0, 0)) == order((0, 0))
    assert order((0, 1)) != order((0, 0)) != order((1, 0))


def test_batches_hold_little_padding():
    examples = _examples(2000)
    plan = batching.plan_batches(examples, 16, (0, 0))
    lengths = examples.sentence_lengths()
    padded = sum(len(r) * each[r].max() for r in plan for each in lengths)
    assert padded < 1.3 * np.sum(lengths)  # Unsorted batches give 1.9.


def test_shares_count_each_real_row_once_over_all_workers():
    examples = _examples(17)
    rows = batching.replica_rows([np.arange(16), np.array([16])], 16, 3)
    totals = np.zeros(17)
    for worker in (slice(0, 1), slice(1, 3)):
        for batch in batching.as_dataset(examples, rows, worker, False):
            np.add.at(totals, batch["row"], batch["share"])
    np.testing.assert_allclose(totals, [1 / 16] * 16 + [1])


def test_fixed_shapes_are_few():
    examples = _examples(500)
    plan = batching.plan_batches(examples, 8, (0, 0))
    rows = batching.replica_rows(plan, 8, 1)
    shapes = {
        tuple(batch["premise"].shape)
        for batch in batching.as_dataset(examples, rows, slice(0, 1), True)
    }
    assert shapes == {(8, 16), (8, 32), (8, 64)}


def test_no_tuner_runs_that_the_end_of_an_epoch_would_wait_for():
    rows = batching.replica_rows([np.arange(4)], 4, 1)
    dataset = batching.as_dataset(_examples(4), rows, slice(0, 1), False)
    assert dataset.options().autotune.enabled is False
