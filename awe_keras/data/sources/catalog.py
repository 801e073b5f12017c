"""The named data sets: their files, and where their makers publish them."""

import dataclasses
import pathlib
from collections.abc import Mapping

# A train file with this name is only a part of the published split.
PARTIAL_TRAIN = "train_part"
SUFFIXES = (".jsonl", ".tsv", ".txt", ".csv")


@dataclasses.dataclass(frozen=True)
class NamedSet:
    """How to find one data set.

    Attributes:
        folders: The folders in the makers' archives that hold the files.
        stems: The makers' file name for each split, without its suffix.
        archives: The SHA-256 of each download by its URL, where it is known.
        file_sha256: Checksums by file name, for archives that have none. They
            are taken without carriage returns.
        renamed: Labels that mean something else in this set.
    """

    folders: tuple[str, ...]
    stems: Mapping[str, str]
    archives: Mapping[str, str | None]
    file_sha256: Mapping[str, str] = dataclasses.field(default_factory=dict)
    renamed: Mapping[str, str] = dataclasses.field(default_factory=dict)


_SPLITS = ("train", "dev", "test")
_SICK_URL = "http://alt.qcri.org/semeval2014/task1/data/uploads"

NAMED_SETS = {
    "scitail": NamedSet(
        folders=(
            "SciTailV1.1/tsv_format",
            "SciTailV1/tsv_format",
            "tsv_format",
        ),
        stems={split: f"scitail_1.0_{split}" for split in _SPLITS},
        archives={
            "http://data.allenai.org.s3.amazonaws.com/downloads/SciTailV1.1.zip": "3fccd37350a94ca280b75998568df85fc2fc62843a3198d644fcbf858e6943d5",  # noqa: E501
        },
        renamed={"neutral": "not_entailment"},
    ),
    "snli": NamedSet(
        folders=("snli_1.0",),
        stems={split: f"snli_1.0_{split}" for split in _SPLITS},
        archives={
            "https://nlp.stanford.edu/projects/snli/snli_1.0.zip": "afb3d70a5af5d8de0d9d81e2637e0fb8c22d1235c2749d83125ca43dab0dbd3e",  # noqa: E501
        },
    ),
    # The test labels are not public, so the matched dev set stands in.
    "multinli": NamedSet(
        folders=("multinli_1.0",),
        stems={
            "train": "multinli_1.0_train",
            "test": "multinli_1.0_dev_matched",
        },
        archives={
            "https://cims.nyu.edu/~sbowman/multinli/multinli_1.0.zip": "049f507b9e36b1fcb756cfd5aeb3b7a0cfcb84bf023793652987f7e7e0957822",  # noqa: E501
        },
    ),
    "sick": NamedSet(
        folders=(),
        stems={
            "train": "SICK_train",
            "dev": "SICK_trial",
            "test": "SICK_test_annotated",
        },
        archives={
            f"{_SICK_URL}/sick_{part}.zip": None
            for part in ("train", "trial", "test_annotated")
        },
        file_sha256={
            "SICK_train.txt": "266cf8047149bd1d68138dd30439f3122bff30069740ac6705bb6197d9f1b48e",  # noqa: E501
            "SICK_trial.txt": "5a88cfb62f8c6bd2a3cce0f2421ba2cb8c2be5ab4a800f6f01e2c64aafb7db56",  # noqa: E501
            "SICK_test_annotated.txt": "4e313cdff4143122ee30541df2821f87f57c85d2763ab1a436fdb9863e34c1cc",  # noqa: E501
        },
    ),
}


def stems_of(name: str, split: str) -> list[str]:
    """Returns the names that a split's file may have, the best first."""
    makers = NAMED_SETS[name].stems[split]
    short = "dev_matched" if makers.endswith("dev_matched") else split
    return (
        [makers, short, PARTIAL_TRAIN] if split == "train" else [makers, short]
    )


def find_files(name: str, data_dir: pathlib.Path) -> dict[str, pathlib.Path]:
    """Returns the file of each split that is on disk."""
    named = NAMED_SETS[name]
    folders = [data_dir / name]
    for root in (data_dir / name, data_dir):
        folders += [root / folder for folder in named.folders]
    found = {}
    for split, makers_stem in named.stems.items():
        paths = [
            folder / f"{stem}{suffix}{zipped}"
            for stem in stems_of(name, split)
            for folder in folders
            for suffix in SUFFIXES
            for zipped in ("", ".gz")
        ]
        # Outside the set's folders, "train.tsv" could belong to any set.
        paths += [data_dir / f"{makers_stem}{suffix}" for suffix in SUFFIXES]
        if path := next(filter(pathlib.Path.is_file, paths), None):
            found[split] = path
    return found
