"""Package definition. BUILD.md covers building and releasing."""

import pathlib
import re

import setuptools

ROOT = pathlib.Path(__file__).parent
(VERSION,) = re.findall(
    r'__version__ = "(.+)"',
    (ROOT / "awe_keras" / "__init__.py").read_text(encoding="utf-8"),
)

ANSWERING = [
    "absl-py>=2.1",
    "google-re2>=1.1",
    "numpy>=2",
    "onnxruntime>=1.22",
    "sentencex>=1.0",
    "tqdm>=4.66",
    # tensorflow-text normalises by Unicode 16, which Python 3.11 lacks.
    "unicodedata2>=16",
    "urllib3>=2.3",
]
PICTURES = ["matplotlib>=3.8"]
TOOLKIT = [
    "filelock>=3.13",
    "grpcio",
    # tensorflow-datasets imports it without declaring it.
    "importlib_resources",
    # keras-hub 0.32 does not import on 3.16. .ci/run tests 3.15.1 as well.
    "keras>=3.15.1,<4",
    "onnx>=1.17",
    "pooch>=1.8",
    "scipy>=1.12",
    "tensorboard",
    "tensorflow>=2.22,<3",
    "tensorflow-datasets>=4.9.10,<5",
    "tensorflow-serving-api>=2.19",
    "tensorflow-text>=2.22,<3",
    "tf2onnx>=1.17",
]
TABLES = ["openpyxl>=3.1", "pyarrow>=15"]
VECTORS = ["huggingface_hub", "tokenizers", "wordfreq"]
SECOND_OPINION = ["huggingface_hub", "safetensors", "tokenizers"]
TEACHERS = ["huggingface_hub", "safetensors", "torch", "transformers"]
CHECKS = [
    "build",
    "fastapi",
    "gensim",
    "httpx",
    "hypothesis",
    "import-linter",
    "jax",
    "langchain-core",
    "mkdocs<2",
    "mkdocstrings[python]",
    "mypy",
    "pandas",
    "pytest",
    "pytest-timeout",
    "pytest-xdist",
    "pyyaml",
    "ruff",
    "scikit-learn",
    "uvicorn",
]

TOP_PACKAGES = ["awe_keras", "trainers"]
# What awe-keras-lite has in common with this package. See lite/setup.py.
SHARED = {
    "version": VERSION,
    "long_description": (ROOT / "README.md").read_text(encoding="utf-8"),
    "long_description_content_type": "text/markdown",
    "license": "Apache-2.0",
    "python_requires": ">=3.11",
    "packages": setuptools.find_packages(
        ROOT, include=[f"{name}*" for name in TOP_PACKAGES]
    ),
    "package_data": {
        "": ["py.typed", "*.json", "*.txt"],
        "awe_keras.presets": ["*.npz", "*.onnx", "*.md", "*.toml"],
    },
    "entry_points": {
        "console_scripts": ["awe-keras=awe_keras.cli.program:main"],
    },
}

if __name__ == "__main__":
    setuptools.setup(
        **SHARED,
        name="awe_keras",
        description="Small, fast textual entailment: Keras layers and models",
        install_requires=ANSWERING + PICTURES + TOOLKIT,
        extras_require={
            "second-opinion": SECOND_OPINION,
            "tables": TABLES,
            "vectors": VECTORS,
            "teachers": TEACHERS,
            "benchmarks": TEACHERS,
            "test": CHECKS + TABLES + SECOND_OPINION,
        },
    )
