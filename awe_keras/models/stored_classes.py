"""Which classes a `.keras` file may name."""

import contextlib
import importlib
from collections.abc import Iterator
from typing import Any

import keras

# Keras imports whatever a file names, and some of its own layers run code from
# the file. So an untrusted file may name only our layers and these.
_STOCK_CLASSES = frozenset(
    """
    Activation Add Average Cast Concatenate Constant Conv1D Dense Dropout
    DTypePolicy Embedding Functional GlobalAveragePooling1D GlobalMaxPooling1D
    GlorotUniform InputLayer LayerNormalization Log Maximum Minimum Multiply
    NotEqual Ones RandomUniform Rescaling Softmax Subtract Zeros
    """.split()
    # Keras 3.15 also stores the steps by which it merges two masks.
    + "Any ExpandDims LogicalOr OnesLike ZerosLike".split()
)


def refuse_foreign_code(config: Any) -> None:
    for entry in _serialised_objects(config):
        name = entry["class_name"]
        module = str(entry.get("module") or "__main__")
        package = module.partition(".")[0]
        registered = entry.get("registered_name")
        is_ours = (
            module.startswith("awe_keras.layers")
            and registered == f"awe_keras>{name}"
            and keras.saving.get_registered_object(registered) is not None
        )
        is_stock = package == "keras" and str(name) in _STOCK_CLASSES
        if not (
            is_ours or is_stock or name in ("__keras_tensor__", "__tuple__")
        ):
            raise ValueError(
                f"The model file names {module}.{name}, which is no part of an "
                "awe_keras model. It was not loaded, as that could run code. "
                "If you trust the file, pass `trusted=True`."
            )


def own_layers(config: Any) -> dict[str, type]:
    """Finds the user's layer classes, importing the modules that are named."""
    found = {}
    for entry in _serialised_objects(config):
        name, module = entry["class_name"], entry.get("module", "")
        module = "__main__" if module is None else module  # As Keras stores it.
        registered = entry.get("registered_name") or name
        is_known = keras.saving.get_registered_object(registered) is not None
        is_stock = module.partition(".")[0] in ("", "keras")
        if is_known or is_stock or name == "function":
            continue
        with contextlib.suppress(ImportError):
            importlib.import_module(module)
        # The class may now be in another module than when it was saved, such
        # as a script that has since been imported. So we search by its name.
        named = [
            each
            for each in _subclasses()
            if each.__name__ == name
            and not each.__module__.startswith("keras.")
        ]
        named.sort(key=lambda each: each.__module__ == module)
        if named:
            found[registered] = named[-1]
        elif keras.saving.get_registered_object(registered) is None:
            raise ValueError(
                f"The model needs the class {name}, from {module}. Define or "
                "import it before you load the model."
            )
    return found


def _subclasses(base: type = keras.Operation) -> Iterator[type]:
    each: type
    for each in base.__subclasses__():
        yield each
        yield from _subclasses(each)


def _serialised_objects(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        if "class_name" in value:
            yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _serialised_objects(item)
