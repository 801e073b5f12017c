"""awe-keras-lite: the files of awe_keras, with only what answering needs."""

import os
import pathlib
import runpy
import shutil

import setuptools
from setuptools.command.sdist import sdist

HERE = pathlib.Path(__file__).resolve().parent
# An sdist cannot reach above its own folder, so it carries a copy.
COPY = "source"
ROOT = HERE / COPY if (HERE / COPY).is_dir() else HERE.parent
FULL = runpy.run_path(str(ROOT / "setup.py"))


class SdistWithSource(sdist):
    def check_readme(self):
        """It is in the copy."""

    def make_release_tree(self, base_dir, files):
        own = [name for name in files if not name.startswith(("..", COPY))]
        super().make_release_tree(base_dir, own)
        copy = pathlib.Path(base_dir, COPY)
        for name in FULL["TOP_PACKAGES"]:
            ignore = shutil.ignore_patterns("__pycache__")
            shutil.copytree(ROOT / name, copy / name, ignore=ignore)
        for name in ("setup.py", "README.md", "LICENSE"):
            shutil.copy(ROOT / name, copy)


setuptools.setup(
    **FULL["SHARED"],
    name="awe-keras-lite",
    description="Small, fast textual entailment, without TensorFlow",
    package_dir={
        name: os.path.relpath(ROOT / name, HERE)
        for name in FULL["TOP_PACKAGES"]
    },
    install_requires=FULL["ANSWERING"],
    extras_require={
        "pictures": FULL["PICTURES"],
        "second-opinion": FULL["SECOND_OPINION"],
        "tables": FULL["TABLES"],
    },
    cmdclass={"sdist": SdistWithSource},
)
