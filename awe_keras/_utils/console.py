"""What people see while a command runs. All of it goes to standard error."""

import contextlib
import logging
import os
import re
import sys
import tempfile
from collections.abc import Callable, Collection, Iterator
from typing import TYPE_CHECKING

from awe_keras._utils import cores, installs, terminal

if TYPE_CHECKING:
    import tqdm

_LOGGER = logging.getLogger("awe_keras")
_EXIT_INTERRUPTED = 130
_TRACEBACK = "AWE_KERAS_TRACEBACK"
_FLAG_OF_ARGUMENT = {"datasets": "dataset", "force": "force_export"}


def say(message: str) -> None:
    """Reports progress, at the INFO level of the `awe_keras` logger."""
    _LOGGER.info(message)


def warn(message: str) -> None:
    _LOGGER.warning(message)


def progress(
    description: str, total: int | None, unit: str, done: int = 0
) -> "tqdm.tqdm":
    """Returns a progress bar, which is drawn only on a terminal."""
    import tqdm  # It would add a tenth to the wait for a first answer.

    return tqdm.tqdm(
        desc=description,
        total=total,
        unit=unit,
        initial=done,
        leave=False,
        disable=None,
    )


def run_command(
    command: Callable[[], int | None], flags: Collection[str] = ()
) -> int:
    """Runs a command-line program's work, and returns its exit status.

    Messages are shown, and a failure becomes one line.

    Args:
        flags: The program's flags. Where a message names a Python argument
            that is among them, it is shown as the flag.
    """
    handler = _AboveProgressBars(flags)
    _LOGGER.addHandler(handler)
    _LOGGER.setLevel(logging.INFO)
    _LOGGER.propagate = False
    try:
        status = command()
        sys.stdout.flush()  # A full disk must be reported like other errors.
        return status or 0
    except BrokenPipeError:
        # The reader left, as `head` does. Keep the final flush from failing.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return _EXIT_INTERRUPTED
    except Exception as error:
        if os.environ.get(_TRACEBACK, "0") != "0":
            raise
        message = str(error)
        if not isinstance(error, ValueError | OSError | FloatingPointError):
            message = (
                f"unexpected {type(error).__name__}: {message.strip():.300} "
                f"Set {_TRACEBACK}=1 to see where."
            )
        _LOGGER.error("Error: %s", message)
        return 1
    finally:
        _LOGGER.removeHandler(handler)
        _LOGGER.setLevel(logging.NOTSET)
        _LOGGER.propagate = True


def worded_as_flags(message: str, flags: Collection[str]) -> str:
    """Turns `name` and `name=value` into flags, where there is such a flag."""

    def reword(match: re.Match[str]) -> str:
        name, value = match.groups()
        flag = name if name in flags else _FLAG_OF_ARGUMENT.get(name)
        if flag not in flags:
            return match[0]
        if value in (None, "True", "False"):
            return f"--{'no' * (value == 'False')}{flag}"
        value = value.replace('": ', "=").replace(", ", ",")
        return f"--{flag}=" + re.sub(r"""["'()\[\]{}]""", "", value)

    return re.sub(r"`(\w+)(?:=([^`]+))?`", reword, message)


def start_tensorflow() -> None:
    """Sets TensorFlow up for a command-line program, and imports it."""
    installs.require_full("This command")
    set_up_tensorflow()
    import_tensorflow()


def set_up_tensorflow() -> None:
    """Sets the variables that TensorFlow will read if a command imports it."""
    # This allocator keeps freed memory for the next step. Plain malloc gives it
    # back to the system, and getting it again is slow.
    os.environ.setdefault("TF_CPU_ALLOCATOR_USE_BFC", "true")
    # These models' ops are small: running several at once gains more than
    # splitting each over every core.
    half_the_cores = max(1, cores.usable_cores() // 2)
    os.environ.setdefault("TF_NUM_INTRAOP_THREADS", str(half_the_cores))
    # oneDNN, which is on by default on newer CPUs, prepares a kernel for each
    # new shape, and here nearly every batch has new shapes.
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
    # TensorFlow would take all of a GPU's memory, and leave none for a teacher.
    os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
    os.environ["KERAS_BACKEND"] = "tensorflow"


def import_tensorflow() -> None:
    """Imports TensorFlow quietly, unless TF_CPP_MIN_LOG_LEVEL is 0."""
    # TensorFlow counts the machine's cores, whatever a container's limit is.
    for pool in ("INTRAOP", "INTEROP"):
        os.environ.setdefault(
            f"TF_NUM_{pool}_THREADS", str(cores.usable_cores())
        )
    if os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3") == "0":
        return
    # Some notices are written by C++ before it reads that variable.
    with _held_back_stderr():
        import absl.logging
        import tensorflow as tf

        tf.config.list_physical_devices()
    tf.get_logger().setLevel(logging.ERROR)
    absl.logging.set_verbosity(absl.logging.ERROR)


@contextlib.contextmanager
def _held_back_stderr() -> Iterator[None]:
    """Hides what the block writes to file descriptor 2, unless it fails."""
    sys.stderr.flush()
    original = os.dup(2)
    with tempfile.TemporaryFile() as held:
        os.dup2(held.fileno(), 2)
        try:
            yield
        except Exception:
            held.seek(0)
            os.write(original, held.read())
            raise
        finally:
            os.dup2(original, 2)
            os.close(original)


class _AboveProgressBars(logging.Handler):
    def __init__(self, flags: Collection[str]) -> None:
        super().__init__()
        self._flags = flags

    def emit(self, record: logging.LogRecord) -> None:
        import tqdm

        # A message may quote a file's name or contents.
        message = terminal.printable(record.getMessage())
        tqdm.tqdm.write(worded_as_flags(message, self._flags), file=sys.stderr)
