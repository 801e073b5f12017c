"""The named data sets: their files, and where their makers publish them."""

import dataclasses
import pathlib
from collections.abc import Mapping

# A train file with this name is only a part of the published split.
PARTIAL_TRAIN = "train_part"
SUFFIXES = (".jsonl", ".tsv", ".txt", ".csv")


@dataclasses.dataclass(frozen=True)
class Archive:
    """A download, with its size in bytes and SHA-256 where they are known."""

    url: str
    size: int | None = None
    sha256: str | None = None


@dataclasses.dataclass(frozen=True)
class NamedSet:
    """How to find one data set.

    Attributes:
        folders: The folders in the makers' archives that hold the files.
        stems: For each split, its file names without suffix, best first.
        file_sha256: Checksums by file name, for archives that have none.
            Carriage returns do not count.
        renamed: Labels that mean something else in this set.
    """

    folders: tuple[str, ...]
    stems: Mapping[str, tuple[str, ...]]
    archives: tuple[Archive, ...]
    file_sha256: Mapping[str, str] = dataclasses.field(default_factory=dict)
    renamed: Mapping[str, str] = dataclasses.field(default_factory=dict)


_SICK_URL = "http://alt.qcri.org/semeval2014/task1/data/uploads"

NAMED_SETS = {
    "scitail": NamedSet(
        folders=(
            "SciTailV1.1/tsv_format",
            "SciTailV1/tsv_format",
            "tsv_format",
        ),
        stems={
            "train": ("scitail_1.0_train", "train", PARTIAL_TRAIN),
            "dev": ("scitail_1.0_dev", "dev"),
            "test": ("scitail_1.0_test", "test"),
        },
        archives=(
            Archive(
                "http://data.allenai.org.s3.amazonaws.com/downloads/SciTailV1.1.zip",
                14174621,
                "3fccd37350a94ca280b75998568df85fc2fc62843a3198d644fcbf858e6943d5",
            ),
        ),
        renamed={"neutral": "not_entailment"},
    ),
    "snli": NamedSet(
        folders=("snli_1.0",),
        stems={
            "train": ("snli_1.0_train", "train", PARTIAL_TRAIN),
            "dev": ("snli_1.0_dev", "dev"),
            "test": ("snli_1.0_test", "test"),
        },
        archives=(
            Archive(
                "https://nlp.stanford.edu/projects/snli/snli_1.0.zip",
                94550081,
                "afb3d70a5af5d8de0d9d81e2637e0fb8c22d1235c2749d83125ca43dab0dbd3e",
            ),
        ),
    ),
    # The test labels are not public, so the matched dev set stands in.
    "multinli": NamedSet(
        folders=("multinli_1.0",),
        stems={
            "train": ("multinli_1.0_train", "train", PARTIAL_TRAIN),
            "test": ("multinli_1.0_dev_matched", "dev_matched"),
        },
        archives=(
            Archive(
                "https://cims.nyu.edu/~sbowman/multinli/multinli_1.0.zip",
                226850426,
                "049f507b9e36b1fcb756cfd5aeb3b7a0cfcb84bf023793652987f7e7e0957822",
            ),
        ),
    ),
    "sick": NamedSet(
        folders=(),
        stems={
            "train": ("SICK_train", "train", PARTIAL_TRAIN),
            "dev": ("SICK_trial", "dev"),
            "test": ("SICK_test_annotated", "test"),
        },
        archives=(
            Archive(f"{_SICK_URL}/sick_train.zip"),
            Archive(f"{_SICK_URL}/sick_trial.zip"),
            Archive(f"{_SICK_URL}/sick_test_annotated.zip"),
        ),
        file_sha256={
            "SICK_train.txt": "266cf8047149bd1d68138dd30439f3122bff30069740ac6705bb6197d9f1b48e",  # noqa: E501
            "SICK_trial.txt": "5a88cfb62f8c6bd2a3cce0f2421ba2cb8c2be5ab4a800f6f01e2c64aafb7db56",  # noqa: E501
            "SICK_test_annotated.txt": "4e313cdff4143122ee30541df2821f87f57c85d2763ab1a436fdb9863e34c1cc",  # noqa: E501
        },
    ),
}


def find_files(name: str, data_dir: pathlib.Path) -> dict[str, pathlib.Path]:
    """Returns the file of each split that is on disk."""
    named = NAMED_SETS[name]
    folders = [data_dir / name]
    for root in (data_dir / name, data_dir):
        folders += [root / folder for folder in named.folders]
    found = {}
    for split, stems in named.stems.items():
        paths = [
            folder / f"{stem}{suffix}{zipped}"
            for stem in stems
            for folder in folders
            for suffix in SUFFIXES
            for zipped in ("", ".gz")
        ]
        # The makers' names are safe anywhere; "train.tsv" could be any set's.
        paths += [data_dir / f"{stems[0]}{suffix}" for suffix in SUFFIXES]
        if path := next(filter(pathlib.Path.is_file, paths), None):
            found[split] = path
    return found
