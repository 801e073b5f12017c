"""What people see while a command runs. All of it goes to standard error."""

import logging
import os
import re
import sys
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

from awe_keras._utils import terminal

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


class _AboveProgressBars(logging.Handler):
    def __init__(self, flags: Collection[str]) -> None:
        super().__init__()
        self._flags = flags

    def emit(self, record: logging.LogRecord) -> None:
        import tqdm

        # A message may quote a file's name or contents.
        message = terminal.printable(record.getMessage())
        tqdm.tqdm.write(worded_as_flags(message, self._flags), file=sys.stderr)
