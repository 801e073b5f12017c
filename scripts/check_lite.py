"""Installs awe-keras-lite into clean environments, and uses it as users do.

It installs the last commit, from a wheel and from a git URL, and then switches
to the full package. That last step downloads TensorFlow.
"""

import argparse
import os
import pathlib
import subprocess
import sys
import tempfile

ROOT = pathlib.Path(__file__).parents[1]
_LARGEST_MEGABYTES = 300
_PAIR = '--premise="A dog runs in the park." --hypothesis="An animal runs."'
_ANSWERS = (
    f"awe-keras predict {_PAIR} | grep probabilities",
    f"awe-keras predict {_PAIR} --model=checkout/tests/golden/onnx_v1",
    f"awe-keras explain {_PAIR} --output=why.html",
    "awe-keras evaluate --input=pairs.csv --model=scitail",
    "awe-keras check --source=source.txt --claims=source.txt",
    "awe-keras rank --hypothesis='An animal runs.' --input=source.txt",
    "awe-keras words dog | grep entails",
    "awe-keras words dog --model=general | grep entails",
    "python checkout/scripts/use_lite.py",
    f"python checkout/scripts/offline.py awe-keras predict {_PAIR}",
    "python checkout/scripts/offline.py awe-keras check "
    "--source=$PWD/source.txt --claims=$PWD/source.txt",
)
_NEED_THE_FULL_PACKAGE = (
    "awe-keras train --dataset=sample",
    "python -m trainers.deiste --dataset=sample",
    "awe-keras export --export_dir=out --format=onnx",
    f"awe-keras predict {_PAIR} --model=checkout/tests/golden/v1/deiste",
    f"awe-keras predict {_PAIR} --server=grpc://localhost:1/model",
)


class Environment:
    """A new virtual environment, used from the folder that holds it."""

    def __init__(self, folder: pathlib.Path, requirement: str) -> None:
        self._folder = folder
        subprocess.check_call([sys.executable, "-m", "venv", folder])
        self.run(f"pip install --quiet '{requirement}'")

    def megabytes(self) -> float:
        return int(self.run(f"du -sk {self._folder}").split()[0]) * 1024 / 1e6

    def run(self, command: str, status: int = 0) -> str:
        """Returns the output, or for an expected failure its message."""
        path = f"{self._folder / 'bin'}{os.pathsep}{os.environ['PATH']}"
        result = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            cwd=self._folder.parent,
            env=os.environ | {"PATH": path, "PYTHONPATH": ""},
            capture_output=True,
            text=True,
        )
        if result.returncode != status:
            sys.exit(f"{command}\ngave {result.returncode}:\n{result.stderr}")
        return result.stderr if status else result.stdout


def check(environment: Environment) -> str:
    """Returns the command that the package gives for switching."""
    size = environment.megabytes()
    print(f"A clean environment takes {size:.0f} MB.", flush=True)
    if size > _LARGEST_MEGABYTES:
        sys.exit(f"That is more than {_LARGEST_MEGABYTES} MB.")
    for command in _ANSWERS:
        environment.run(command)
    for command in _NEED_THE_FULL_PACKAGE:
        message = environment.run(command, status=1)
        if message.count("\n") != 1 or "pip uninstall" not in message:
            sys.exit(f"{command}\ndoes not say what to install:\n{message}")
    return message[message.index("pip uninstall") :]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--noswitch", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        checkout = folder / "checkout"
        subprocess.check_call(["git", "clone", "--quiet", ROOT, checkout])
        (folder / "source.txt").write_text("A dog runs.\nA cat sleeps.\n")
        (folder / "pairs.csv").write_text(
            "premise,hypothesis,label\nA dog runs.,A dog moves.,entailment\n"
        )
        # This builds an sdist, and then the wheel from that alone.
        build = [sys.executable, "-m", "build", f"{checkout}/lite", "-o", name]
        subprocess.run(build, check=True, stdout=subprocess.DEVNULL)
        (wheel,) = folder.glob("*.whl")
        check(Environment(folder / "from_wheel", str(wheel)))
        url = f"git+{checkout.as_uri()}#subdirectory=lite"
        environment = Environment(folder / "from_git", url)
        advice = check(environment)
        if not options.noswitch:
            # Compiling all of TensorFlow would add minutes.
            environment.run(f"export PIP_COMPILE=0; cd checkout && {advice}")
            environment.run("awe-keras export --export_dir=out --format=onnx")
            environment.run(f"awe-keras predict {_PAIR} --model=out")
            print("After the switch, the full package works.")


if __name__ == "__main__":
    main()
