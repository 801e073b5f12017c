"""Runs an export in TensorFlow's C++ loader, the one that TF Serving uses.

The TensorFlow wheel holds that loader, and its C API is reached by ctypes.
Python's own loader forgives faults that this one does not.
"""

import contextlib
import ctypes
import functools
import importlib.util
import pathlib
from collections.abc import Iterator, Mapping
from ctypes import c_char_p, c_int, c_int64, c_size_t, c_void_p
from typing import Any, Self

import numpy as np
import tensorflow as tf
from tensorflow.core.protobuf import meta_graph_pb2

Arrays = dict[str, np.ndarray]

# Only libraries whose ops the server has too.
_TEXT_LIBRARIES = (
    "_fast_wordpiece_tokenizer",
    "_normalize_ops",
    "_regex_split_ops",
)
_STRING_BYTES = 24  # sizeof(TF_TString)


class _Buffer(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("length", c_size_t), ("free", c_void_p))


class _Output(ctypes.Structure):
    _fields_ = (("operation", c_void_p), ("index", c_int))


_P = c_void_p
# The result's type, then the arguments'.
_PROTOTYPES: dict[str, tuple[Any, ...]] = {
    "TF_AllocateTensor": (_P, c_int, _P, c_int, c_size_t),
    "TF_DeleteBuffer": (None, _P),
    "TF_DeleteGraph": (None, _P),
    "TF_DeleteSession": (None, _P, _P),
    "TF_DeleteSessionOptions": (None, _P),
    "TF_DeleteStatus": (None, _P),
    "TF_DeleteTensor": (None, _P),
    "TF_Dim": (c_int64, _P, c_int),
    "TF_GetAllOpList": (_P,),
    "TF_GetCode": (c_int, _P),
    "TF_GraphOperationByName": (_P, _P, c_char_p),
    "TF_LoadLibrary": (_P, c_char_p, _P),
    "TF_LoadSessionFromSavedModel": (
        *(_P, _P, _P, c_char_p),
        *(_P, c_int, _P, _P, _P),
    ),
    "TF_Message": (c_char_p, _P),
    "TF_NewBuffer": (_P,),
    "TF_NewGraph": (_P,),
    "TF_NewSessionOptions": (_P,),
    "TF_NewStatus": (_P,),
    "TF_NumDims": (c_int, _P),
    "TF_SessionRun": (
        *(None, _P, _P),
        *(_P, _P, c_int) * 2,
        *(_P, c_int, _P, _P),
    ),
    "TF_StringCopy": (None, _P, c_char_p, c_size_t),
    "TF_StringDealloc": (None, _P),
    "TF_StringGetDataPointer": (_P, _P),
    "TF_StringGetSize": (c_size_t, _P),
    "TF_StringInit": (None, _P),
    "TF_TensorByteSize": (c_size_t, _P),
    "TF_TensorData": (_P, _P),
    "TF_TensorType": (c_int, _P),
}


class CppModel:
    """One loaded version. Threads may share it.

    Attributes:
        signatures: The export's `SignatureDef`s, by name.
    """

    def __init__(self, folder: pathlib.Path, text_ops: bool = True) -> None:
        if text_ops:
            register_text_ops()
        api = _api()
        with contextlib.ExitStack() as cleanup:
            self._graph = api.TF_NewGraph()
            # A session keeps its graph alive, so this holder can let go.
            cleanup.callback(api.TF_DeleteGraph, self._graph)
            options, stored = api.TF_NewSessionOptions(), api.TF_NewBuffer()
            cleanup.callback(api.TF_DeleteSessionOptions, options)
            cleanup.callback(api.TF_DeleteBuffer, stored)
            tags = (c_char_p * 1)(b"serve")
            with _status() as status:
                self._session = api.TF_LoadSessionFromSavedModel(
                    *(options, None, bytes(folder), tags, len(tags)),
                    *(self._graph, stored, status),
                )
            graph = meta_graph_pb2.MetaGraphDef.FromString(_contents(stored))
        self.signatures = {
            name: signature
            for name, signature in graph.signature_def.items()
            if not name.startswith("__")
        }

    def run(self, signature_name: str, inputs: Mapping[str, Any]) -> Arrays:
        """Runs a signature on arrays or lists. Strings come back as bytes."""
        if signature_name not in self.signatures:
            raise ValueError(f"The export has no signature {signature_name}.")
        signature = self.signatures[signature_name]
        feeds, fetches = dict(signature.inputs), dict(signature.outputs)
        if set(inputs) != set(feeds):
            raise ValueError(
                f"Expected the inputs {', '.join(sorted(feeds))}. "
                f"Received: {', '.join(inputs)}."
            )
        api = _api()
        with contextlib.ExitStack() as cleanup:
            values = [
                cleanup.enter_context(_tensor(inputs[name], info.dtype))
                for name, info in feeds.items()
            ]
            results = (_P * len(fetches))()
            with _status() as status:
                api.TF_SessionRun(
                    *(self._session, None),
                    *(self._ports(feeds), (_P * len(feeds))(*values)),
                    *(len(feeds), self._ports(fetches), results, len(fetches)),
                    *(None, 0, None, status),
                )
            for result in results:
                cleanup.callback(api.TF_DeleteTensor, result)
            return dict(zip(fetches, map(_array, results), strict=True))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with _status() as status:
            _api().TF_DeleteSession(self._session, status)

    def _ports(self, tensors: Mapping[str, Any]) -> ctypes.Array:
        ports = []
        for info in tensors.values():
            name, index = info.name.encode().split(b":")
            operation = _api().TF_GraphOperationByName(self._graph, name)
            ports.append(_Output(operation, int(index)))
        return (_Output * len(ports))(*ports)


@functools.cache
def register_text_ops() -> None:
    package = importlib.util.find_spec("tensorflow_text")
    if package is None or package.origin is None:
        raise FileNotFoundError("tensorflow-text is not installed.")
    folder = pathlib.Path(package.origin).parent / "python" / "ops"
    for name in _TEXT_LIBRARIES:
        with _status() as status:
            _api().TF_LoadLibrary(bytes(next(folder.glob(f"{name}.*"))), status)


def registered_ops() -> bytes:
    """Returns the serialised `OpList` of this process."""
    buffer = _api().TF_GetAllOpList()
    ops = _contents(buffer)
    _api().TF_DeleteBuffer(buffer)
    return ops


@functools.cache
def _api() -> ctypes.CDLL:
    folder = pathlib.Path(tf.__file__).parent
    paths = sorted(folder.glob("libtensorflow_cc.*"))
    if not paths:
        raise FileNotFoundError(f"{folder} holds no libtensorflow_cc.")
    api = ctypes.CDLL(str(paths[0]))
    for name, (result, *arguments) in _PROTOTYPES.items():
        function = getattr(api, name)
        function.restype, function.argtypes = result, arguments
    return api


@contextlib.contextmanager
def _status() -> Iterator[int]:
    api = _api()
    status = api.TF_NewStatus()
    try:
        yield status
        if api.TF_GetCode(status):
            message = api.TF_Message(status).decode(errors="replace")
            raise ValueError(" ".join(message.split()))
    finally:
        api.TF_DeleteStatus(status)


def _contents(pointer: int) -> bytes:
    buffer = _Buffer.from_address(pointer)
    return ctypes.string_at(buffer.data, buffer.length)


@contextlib.contextmanager
def _tensor(values: Any, type_number: int) -> Iterator[int]:
    api = _api()
    array = np.asarray(values, tf.as_dtype(type_number).as_numpy_dtype)
    is_text = array.dtype == object
    size = array.size * (_STRING_BYTES if is_text else array.itemsize)
    shape = (c_int64 * array.ndim)(*array.shape)
    tensor = api.TF_AllocateTensor(type_number, shape, array.ndim, size)
    start = api.TF_TensorData(tensor) or 0
    with contextlib.ExitStack() as cleanup:
        cleanup.callback(api.TF_DeleteTensor, tensor)
        if is_text:
            for place, text in enumerate(array.flat):
                if isinstance(text, str):
                    text = text.encode("utf-8", "surrogatepass")
                slot = start + place * _STRING_BYTES
                api.TF_StringInit(slot)
                api.TF_StringCopy(slot, text, len(text))
                cleanup.callback(api.TF_StringDealloc, slot)
        else:
            ctypes.memmove(start, array.tobytes(), size)
        yield tensor


def _array(tensor: int) -> np.ndarray:
    api = _api()
    shape = [api.TF_Dim(tensor, axis) for axis in range(api.TF_NumDims(tensor))]
    dtype = tf.as_dtype(api.TF_TensorType(tensor))
    start = api.TF_TensorData(tensor) or 0
    if dtype != tf.string:
        data = ctypes.string_at(start, api.TF_TensorByteSize(tensor))
        return np.frombuffer(data, dtype.as_numpy_dtype).reshape(shape)
    texts = np.empty(shape, object)
    for place in range(texts.size):
        slot = start + place * _STRING_BYTES
        texts.flat[place] = ctypes.string_at(
            api.TF_StringGetDataPointer(slot), api.TF_StringGetSize(slot)
        )
    return texts
