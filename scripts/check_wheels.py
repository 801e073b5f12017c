"""Checks that the light install needs no compiler on any usual platform.

It asks `pip download` for wheels alone, and so needs the package index.
"""

import argparse
import itertools
import pathlib
import runpy
import subprocess
import sys
import tempfile

_SETUP = runpy.run_path(str(pathlib.Path(__file__).parents[1] / "setup.py"))
_PYTHONS = ("3.11", "3.12", "3.13", "3.14")
# pip takes each tag of a Linux as it is, so all up to Ubuntu 22.04's are named.
_LINUXES = ["manylinux2014", *(f"manylinux_2_{n}" for n in range(17, 36))]
_PLATFORMS = {
    "Linux on x86-64": [f"{linux}_x86_64" for linux in _LINUXES],
    "Linux on Arm": [f"{linux}_aarch64" for linux in _LINUXES],
    "macOS on Apple silicon": ["macosx_15_0_arm64"],
    "Windows on x86-64": ["win_amd64"],
}


def fault(requirements: list[str], python: str, tags: list[str]) -> str | None:
    """Returns pip's complaint, if a package or one that it needs has none."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "pip", "download", "--quiet"]
        command += ["--disable-pip-version-check", "--only-binary=:all:"]
        command += [f"--dest={folder}", f"--python-version={python}"]
        command += [f"--platform={tag}" for tag in tags]
        result = subprocess.run(
            command + requirements, capture_output=True, text=True
        )
    return result.stderr.strip().splitlines()[-1] if result.returncode else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "requirements",
        nargs="*",
        default=_SETUP["ANSWERING"] + _SETUP["SECOND_OPINION"],
        help="Default: the light install's, with its second opinion.",
    )
    requirements = parser.parse_args().requirements
    faults = []
    for platform, python in itertools.product(_PLATFORMS, _PYTHONS):
        faults.append(fault(requirements, python, _PLATFORMS[platform]))
        result = faults[-1] or "all have wheels"
        print(f"{platform}, Python {python}: {result}", flush=True)
    return int(any(faults))


if __name__ == "__main__":
    sys.exit(main())
