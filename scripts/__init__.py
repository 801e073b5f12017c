"""Maintenance scripts. Run them from a checkout: `python -m scripts.NAME`."""

import os

# As awe_keras does. Importing it for that would spoil `cpp_loader`, which shows
# that an export runs without the package.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
