"""Speed and memory measurements. docs/speed.md has their results."""

import awe_keras  # noqa: F401  Turns off ONNX Runtime's telemetry.
