"""Maintenance scripts. Run them from a checkout: `python -m scripts.NAME`."""

import awe_keras  # noqa: F401  Turns off ONNX Runtime's telemetry.
