"""Every graph that answers can run on a GPU, by TensorFlow's own registry."""

import pytest
import tensorflow as tf

from awe_keras.export.signatures import Signatures
from awe_keras.models.bundle import Bundle
from scripts import server_ops
from tests import gpu_kernels
from tests.compatibility import write_version_2

pytestmark = gpu_kernels.needs_gpu_build


@pytest.mark.slow
def test_prediction_in_python_and_the_loading_of_weights(export):
    bundle = export.bundle
    graphs = Signatures(bundle.model, bundle.tokenizer, bundle.class_names)
    found = {k: gpu_kernels.faults_of(f) for k, f in graphs.by_name().items()}
    assert found == {"serving_default": [], "token_ids": [], "alignments": []}

    @tf.function(autograph=False)
    def assign():
        for weight in bundle.model.variables:
            weight.assign(tf.zeros_like(weight))

    assert gpu_kernels.faults_of(assign) == []


@pytest.mark.slow
def test_each_signature_of_an_export(export):
    stored = server_ops.read_graph(export.folder)
    found = {
        name: gpu_kernels.faults(
            stored.graph_def, [each.name for each in signature.outputs.values()]
        )
        for name, signature in export.loaded.signatures.items()
    }
    assert found == {"serving_default": [], "token_ids": [], "alignments": []}


@pytest.mark.slow
def test_a_model_that_reads_numbers():
    bundle = Bundle.load(write_version_2.FOLDER / "model.keras")
    graphs = Signatures(bundle.model, bundle.tokenizer, bundle.class_names)
    found = {k: gpu_kernels.faults_of(f) for k, f in graphs.by_name().items()}
    assert found == {"serving_default": [], "token_ids": [], "alignments": []}


def _whole_if(values):
    with tf.experimental.function_executor_type("SINGLE_THREADED_EXECUTOR"):
        return tf.cond(values[0] > 0, lambda: values + 1, lambda: values * 2)


def _on_host(values):
    with tf.device("/CPU:0"):
        return values + 1


@pytest.mark.parametrize(
    ("function", "dtype", "expected"),
    [
        (tf.strings.lower, tf.string, "StringLower has no kernel for string"),
        (lambda x: tf.gather(x, [0]), tf.int8, "GatherV2 has no kernel"),
        (_whole_if, tf.int32, "If and its _Arg disagree on int32"),
        (_whole_if, tf.int64, None),
        (_on_host, tf.float32, "keeps the model on the host"),
        (
            tf.function(tf.strings.as_string, jit_compile=True),
            tf.float32,
            "AsString has no XLA kernel",
        ),
    ],
)
def test_the_check_sees_each_kind_of_fault(function, dtype, expected):
    traced = tf.function(lambda x: function(x), autograph=False)
    found = gpu_kernels.faults_of(traced, tf.TensorSpec([2], dtype))
    assert expected in "; ".join(found) if expected else found == []
