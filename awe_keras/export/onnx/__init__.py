"""From a Keras model to an ONNX graph, and to a folder with one."""
