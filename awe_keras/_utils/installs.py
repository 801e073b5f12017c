"""What to install, for the parts that `awe-keras-lite` cannot run."""

import importlib.util


class MissingPackageError(ModuleNotFoundError, ValueError):
    """A fault that the user can mend, so commands show it in one line."""


def require_full(purpose: str, module: str = "tensorflow") -> None:
    # Both distributions own the same files, so the light one must go first.
    _require(
        module,
        f"{purpose} needs the full package. In a checkout of awe_keras, run: "
        "pip uninstall -y awe-keras-lite && pip install .",
    )


def require_pictures() -> None:
    _require("matplotlib", "A picture needs a package: pip install matplotlib")


def _require(module: str, message: str) -> None:
    if importlib.util.find_spec(module) is None:
        raise MissingPackageError(message, name=module)
