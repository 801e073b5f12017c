"""Package definition. BUILD.md covers building and releasing."""

import pathlib
import re

import setuptools

ROOT = pathlib.Path(__file__).parent
(VERSION,) = re.findall(
    r'__version__ = "(.+)"',
    (ROOT / "awe_keras" / "__init__.py").read_text(encoding="utf-8"),
)

TABLES = ["openpyxl>=3.1", "pyarrow>=15"]
VECTORS = ["huggingface_hub", "onnxruntime", "tokenizers", "wordfreq"]
TEACHERS = ["safetensors", "torch", "transformers"]
BENCHMARKS = ["onnx", "onnxruntime", *TEACHERS]
CHECKS = [
    "build",
    "gensim",
    "hypothesis",
    "import-linter",
    "jax",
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
]

setuptools.setup(
    name="awe_keras",
    version=VERSION,
    description="Small, fast textual entailment: Keras layers and models",
    long_description=(ROOT / "README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="Apache-2.0",
    python_requires=">=3.11",
    packages=setuptools.find_packages(include=["awe_keras*", "trainers*"]),
    package_data={
        "awe_keras": ["py.typed"],
        "awe_keras.training.distillation.made_pairs": ["*.txt"],
        "awe_keras.presets": ["*.npz", "*.md", "*.toml", "*.json"],
    },
    entry_points={
        "console_scripts": ["awe-keras=awe_keras.cli.program:main"],
    },
    install_requires=[
        "absl-py>=2.1",
        "charset-normalizer>=3.4",
        "grpcio",
        # tensorflow-datasets imports it without declaring it.
        "importlib_resources",
        "keras>=3.16,<4",
        "matplotlib>=3.8",
        "numpy>=2",
        "pooch>=1.8",
        "scipy>=1.12",
        "tensorboard",
        "tensorflow>=2.22,<3",
        "tensorflow-datasets>=4.9.10,<5",
        "tensorflow-serving-api>=2.19",
        "tensorflow-text>=2.22,<3",
        "tqdm>=4.66",
        "urllib3>=2.3",
    ],
    extras_require={
        "tables": TABLES,
        "vectors": VECTORS,
        "teachers": TEACHERS,
        "benchmarks": BENCHMARKS,
        "test": CHECKS + TABLES,
    },
)
