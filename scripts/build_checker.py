"""Makes the ONNX graph of the checker's network, which holds no weights.

Run it after making a layer quicker. Every checker's folder uses this graph.
"""

import sys

from awe_keras._utils import console, files, tensorflow_start
from awe_keras.applications.check import network
from scripts import word_graphs


def main() -> None:
    tensorflow_start.for_command()
    import tensorflow as tf

    from awe_keras.export.onnx import converting
    from awe_keras.training.checker import task
    from awe_keras.training.loop import strategies

    model = task.build_model(None, strategies.on_cpus(1))
    specs = [
        tf.TensorSpec(each.shape, each.dtype, name)
        for each, name in zip(model.inputs, network.INPUTS, strict=True)
    ]
    graph = converting.graph_of(
        model,
        specs,
        lambda given: dict(
            zip(network.OUTPUTS, model(given, training=False), strict=True)
        ),
    )
    word_graphs.make_inputs(graph.graph, network.frozen_tables())
    learned = task.learned_weights(model)
    bare, _ = converting.detached(graph, lambda each: each.name in learned)
    with files.atomic_path(network.GRAPH) as partial:
        partial.write_bytes(bare)


if __name__ == "__main__":
    sys.exit(console.run_command(main))
