"""What to install, for the parts that `awe-keras-lite` cannot run."""

import importlib.util


class MissingPackageError(ModuleNotFoundError, ValueError):
    """It is also a `ValueError`, so that commands show it as one line."""


def require_full(purpose: str, module: str = "tensorflow") -> None:
    # Both packages install the same files, so the light one must be removed.
    require(
        [module],
        f"{purpose} needs the full package. In a checkout of awe_keras, run: "
        "pip uninstall -y awe-keras-lite && pip install .",
    )


def require_pictures() -> None:
    require(["matplotlib"], "A picture needs a package: pip install matplotlib")


def require(modules: list[str], message: str) -> None:
    for module in modules:
        if importlib.util.find_spec(module) is None:
            raise MissingPackageError(message, name=module)
