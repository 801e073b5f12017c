"""Functional models from token ids to class probabilities."""

from typing import Any

from awe_keras.models import registry

__all__ = sorted(registry.MODELS)


def __getattr__(name: str) -> Any:
    # A builder imports Keras, which `--help` should not wait for.
    if name in registry.MODELS:
        return registry.MODELS[name].builder
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*globals(), *__all__]
