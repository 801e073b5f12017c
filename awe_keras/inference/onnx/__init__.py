"""Answering with ONNX Runtime, and without TensorFlow."""
