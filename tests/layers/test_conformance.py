"""What every exported layer owes, in one process.

`test_saving.py` has the rest: files, exports and the other backends.
"""

import dataclasses
import inspect
import json

import keras
import numpy as np
import pytest
import tensorflow as tf

from awe_keras import layers
from awe_keras.layers import masking
from tests import gpu_kernels
from tests.layers import harness
from tests.layers.batches import Batch
from tests.layers.cases import CASES
from tests.layers.harness import assert_close, run

BATCH = Batch()
EMPTY_ROWS = Batch((0, 3, 0, 2), (0, 0, 4, 1))


@pytest.fixture(params=CASES, scope="module")
def case(request):
    return CASES[request.param]


@pytest.fixture(scope="module")
def layer(case):
    return case.layer()


def real_outputs(case, layer, batch, masks=True):
    outputs = run(layer, case.inputs(batch, masks))
    return [
        output[batch.real_part(row, axes)]
        for row in range(len(batch))
        for output, axes in zip(outputs, case.outputs, strict=True)
    ]


def test_every_exported_layer_has_a_case():
    exported = {name: getattr(layers, name) for name in dir(layers)}
    classes = {name for name, x in exported.items() if inspect.isclass(x)}
    assert classes == set(CASES) == set(layers.__all__) - {"reusing_words"}


def test_options_survive_json(case):
    parameters = inspect.signature(case.layer_class).parameters
    if case.options:
        assert set(case.options) == set(parameters) - {"kwargs"}
    for name, value in case.options.items():
        assert value != parameters[name].default
    layer = case.layer_class(**case.options, name="mine", dtype="mixed_float16")
    text = json.dumps(keras.saving.serialize_keras_object(layer))
    copy = keras.saving.deserialize_keras_object(json.loads(text))
    assert copy.get_config() == layer.get_config()
    assert case.options.items() <= copy.get_config().items()


@pytest.mark.parametrize("batch", [BATCH, Batch((1,), (1,))])
def test_symbolic_and_eager_shapes_agree(case, layer, batch):
    inputs = case.inputs(batch)
    shapes = [output.shape for output in run(layer, inputs)]
    fixed = {k: keras.KerasTensor(x.shape, x.dtype) for k, x in inputs.items()}
    assert [x.shape for x in tf.nest.flatten(layer(**fixed))] == shapes
    assert [x.shape for x in tf.nest.flatten(layer(**case.symbols()))] == [
        (None,) * len(axes) + shape[len(axes) :]
        for axes, shape in zip(case.outputs, shapes, strict=True)
    ]


def test_a_subclassed_models_summary_has_the_output_shapes(case):
    class Mine(keras.Model):
        def __init__(self):
            super().__init__()
            self.part = case.layer_class(**case.options)

        def call(self, inputs):
            return self.part(**inputs)

    model, lines, inputs = Mine(), [], case.inputs()
    outputs = model(harness.tensors(inputs))
    model.summary(print_fn=lambda line, **_: lines.append(line))
    assert "Output Shape" in "".join(lines) and "?" not in "".join(lines)
    names = inspect.signature(case.layer_class.build).parameters
    shapes = {f"{name}_shape": x.shape for name, x in inputs.items()}
    assert model.part.compute_output_shape(
        **{name: shapes[name] for name in names if name in shapes}
    ) == tf.nest.map_structure(lambda x: tuple(x.shape), outputs)


def test_ragged_ids_are_padded_and_ragged_floats_are_refused(case, layer):
    inputs = case.inputs()
    expected = run(layer, inputs)
    for name, kind in case.arguments.items():
        padding = 0 if kind.startswith("ids:") else None
        ragged = tf.RaggedTensor.from_tensor(inputs[name], padding=padding)
        arguments = harness.tensors(inputs) | {name: ragged}
        if kind.startswith("ids:"):
            assert_close(harness.arrays(layer(**arguments)), expected)
        else:
            with pytest.raises(ValueError, match="Pad the ids with 0"):
                layer(**arguments)


def test_implicit_masks_act_like_explicit_ones_and_travel_on(case, layer):
    explicit = harness.tensors(case.inputs())
    implicit = harness.tensors(case.inputs(masks=False))
    for name in explicit.keys() - implicit.keys():
        owner = name.removesuffix("_mask")
        owner = next(iter(implicit)) if name == "mask" else owner
        implicit[owner] = masking.with_mask(implicit[owner], explicit[name])
    results = [tf.nest.flatten(layer(**each)) for each in (explicit, implicit)]
    assert_close(*map(harness.arrays, results))
    for outputs in results:
        for output, axes in zip(outputs, case.outputs, strict=True):
            # Importance scores have no feature axis for a mask to cover.
            is_sequence = output.ndim == 3
            np.testing.assert_equal(
                harness.mask_of(output),
                BATCH.mask(axes) if is_sequence else None,
            )


def test_a_row_is_the_same_alone_without_a_mask(case, layer):
    alone = [
        output
        for row in range(len(BATCH))
        for output in real_outputs(case, layer, BATCH.alone(row), masks=False)
    ]
    assert_close(alone, real_outputs(case, layer, BATCH))


@pytest.mark.parametrize(
    "change", [{"after": 3}, {"before": 2}, {"noise": 1e4}]
)
def test_padding_does_not_change_real_outputs(case, layer, change):
    padded = dataclasses.replace(BATCH, **change)
    assert_close(
        real_outputs(case, layer, padded), real_outputs(case, layer, BATCH)
    )


def test_all_padding_rows_give_zeros_and_finite_gradients(case, layer):
    inputs = case.inputs(EMPTY_ROWS)
    outputs = run(layer, inputs)
    gradients = harness.gradients(layer, inputs, of_inputs=True)
    assert all(np.isfinite(x).all() for x in outputs + gradients)
    if not case.float32:  # A loss and probabilities are never zero.
        assert not any(output[0].any() for output in outputs)


@pytest.mark.parametrize("lengths", [(0, 0), (0, 3), (3, 0)])
def test_length_zero_acts_like_all_padding(case, layer, lengths):
    # Tokenizers give this for a batch of empty strings.
    empty = Batch((lengths[0],) * 2, (lengths[1],) * 2)
    padded = dataclasses.replace(empty, after=1)
    assert_close(
        real_outputs(case, layer, empty), real_outputs(case, layer, padded)
    )


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_mixed_precision(case, layer, dtype):
    mixed = case.layer(dtype=f"mixed_{dtype}")
    assert {w.dtype for w in mixed.weights} <= {"float32", "int8", "int64"}
    inputs = case.inputs(EMPTY_ROWS)
    outputs = tf.nest.flatten(mixed(**harness.tensors(inputs)))
    symbols = tf.nest.flatten(mixed(**case.symbols()))
    assert {
        keras.backend.standardize_dtype(x.dtype) for x in outputs + symbols
    } == {"float32" if case.float32 else dtype}
    assert_close(harness.arrays(outputs), run(layer, inputs), 0.05)
    gradients = harness.gradients(mixed, inputs, of_inputs=True)
    assert all(np.isfinite(gradient).all() for gradient in gradients)


@pytest.mark.slow
def test_xla_matches_eager(case, layer):
    inputs = case.inputs(EMPTY_ROWS)
    compiled = tf.function(
        lambda inputs: layer(**inputs), jit_compile=True, autograph=False
    )
    outputs = compiled(harness.tensors(inputs))
    assert_close(harness.arrays(outputs), run(layer, inputs))


@pytest.mark.slow
@gpu_kernels.needs_gpu_build
def test_a_gpu_has_every_op_forwards_and_backwards(case, layer):
    @tf.function(autograph=False)
    def step(inputs):
        sources = [x for x in inputs.values() if x.dtype.is_floating]
        sources += [weight.value for weight in layer.trainable_weights]
        with tf.GradientTape() as tape:
            tape.watch(sources)
            loss = harness.loss_of(layer(**inputs))
        return loss, tape.gradient(loss, sources)

    assert gpu_kernels.faults_of(step, harness.tensors(case.inputs())) == []


def test_only_trainable_weights_learn(case, layer):
    frozen = {
        "codes",
        "rows",
        "scales",
        "signs",
        "temperature",
        "unknown_scale",
    }
    for weight in layer.weights:
        assert weight.trainable == (weight.name not in frozen)
    for gradient in harness.gradients(layer, case.inputs()):
        assert np.isfinite(gradient).all() and gradient.any()
    assert not case.model(case.layer(trainable=False)).trainable_weights


@pytest.mark.slow
def test_a_step_on_two_replicas_matches_one_device(case, two_cpus):
    inputs = case.inputs(Batch((5, 2, 4, 1), (2, 4, 1, 3)))
    single = case.layer()
    with two_cpus.scope():
        mirrored = case.layer()
        optimizer = keras.optimizers.SGD(1.0)
        optimizer.build(mirrored.trainable_weights)

    def step(inputs):
        with tf.GradientTape() as tape:
            outputs = mirrored(**inputs)
            loss = harness.loss_of(outputs)
        if weights := mirrored.trainable_weights:
            optimizer.apply(tape.gradient(loss, weights), weights)
        return outputs

    halves = two_cpus.experimental_distribute_values_from_function(
        lambda context: harness.tensors(
            {
                k: x[context.replica_id_in_sync_group :: 2]
                for k, x in inputs.items()
            }
        )
    )
    outputs = tf.function(
        lambda halves: two_cpus.run(step, (halves,)), autograph=False
    )(halves)

    expected = run(single, inputs)
    for i, half in enumerate(two_cpus.experimental_local_results(outputs)):
        assert_close(harness.arrays(half), [x[i::2] for x in expected])
    gradients = harness.gradients(single, inputs)
    for weight, change in zip(single.trainable_weights, gradients, strict=True):
        weight.assign_sub(change)
    assert_close(mirrored.get_weights(), single.get_weights())


def test_inference_is_deterministic_and_training_follows_the_seed(case, layer):
    inputs = case.inputs()
    assert_close(run(layer, inputs), run(layer, inputs), 0)

    def two_training_calls(seed):
        keras.utils.set_random_seed(seed)
        fresh = case.layer_class(**case.options)
        return [run(fresh, inputs, training=True)[0] for _ in range(2)]

    first, second = two_training_calls(3)
    assert_close(two_training_calls(3), [first, second], 0)
    assert np.array_equal(first, second) == ("dropout" not in case.options)
