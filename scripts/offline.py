"""Runs a command as a new user would, and fails if it leaves any trace.

Usage, on Linux: python scripts/offline.py COMMAND...

The command gets empty home, temporary and working folders. The kernel kills it
at its first attempt to connect or send, so even a failure sends nothing.
"""

import ctypes
import os
import pathlib
import platform
import signal
import struct
import subprocess
import sys
import tempfile

# The numbers of the system calls connect, sendto, sendmsg and sendmmsg.
_NETWORK_CALLS = {"x86_64": (42, 44, 46, 307), "aarch64": (203, 206, 211, 269)}
IS_POSSIBLE = sys.platform == "linux" and platform.machine() in _NETWORK_CALLS
# Nothing else is passed on. `CI` alone would turn ONNX Runtime's telemetry off.
_KEPT_VARIABLES = ("PATH", "PYTHONPATH", "LD_LIBRARY_PATH")

# From Linux's filter.h, seccomp.h and prctl.h.
_LOAD, _JUMP_IF_EQUAL, _RETURN = 0x20, 0x15, 0x06
_KILL_PROCESS, _ALLOW = 0x80000000, 0x7FFF0000
_SET_NO_NEW_PRIVILEGES, _SET_SECCOMP, _FILTER_MODE = 38, 22, 2


def traces_of(command: list[str]) -> list[str]:
    """Returns what the command tried or left behind. It must succeed."""
    with tempfile.TemporaryDirectory() as folder:
        kept = {k: v for k, v in os.environ.items() if k in _KEPT_VARIABLES}
        own = {"HOME": folder, "TMPDIR": folder, "PYTHONDONTWRITEBYTECODE": "1"}
        result = subprocess.run(
            command, cwd=folder, env=kept | own, preexec_fn=_forbid_the_network
        )
        traces = [
            f"wrote {path.relative_to(folder)}"
            for path in sorted(pathlib.Path(folder).rglob("*"))
        ]
    if result.returncode == -signal.SIGSYS:
        return [*traces, "tried to use the network"]
    result.check_returncode()
    return traces


def _forbid_the_network() -> None:
    """Installs a seccomp filter, which threads and children inherit."""
    steps = [(_LOAD, 0, 0, 0)]  # The number of the call.
    for number in _NETWORK_CALLS[platform.machine()]:
        # Any other call skips the step that kills.
        steps += [
            (_JUMP_IF_EQUAL, 0, 1, number),
            (_RETURN, 0, 0, _KILL_PROCESS),
        ]
    steps.append((_RETURN, 0, 0, _ALLOW))
    code = ctypes.create_string_buffer(
        b"".join(struct.pack("HBBI", *step) for step in steps)
    )
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    prctl = ctypes.CDLL(None).prctl
    if prctl(_SET_NO_NEW_PRIVILEGES, 1, 0, 0, 0) or prctl(
        _SET_SECCOMP, _FILTER_MODE, program, 0, 0
    ):
        raise OSError("This kernel cannot keep a process off the network.")


if __name__ == "__main__":
    sys.exit("\n".join(traces_of(sys.argv[1:])) or None)
