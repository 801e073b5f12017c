import subprocess
import sys

import pytest

from awe_keras.data.datasets import is_on_disk, load_splits

TSV = "".join(
    f"Premise {row}.\tHypothesis {row}.\t{('entails', 'neutral')[row % 2]}\n"
    for row in range(20)
)


def sizes(splits):
    return len(splits.train), len(splits.dev), len(splits.test or [])


def test_sample_is_fixed_balanced_and_disjoint():
    splits = load_splits(["sample"])
    assert splits == load_splits(["sample"], seed=1)
    assert sizes(splits) == (1200, 200, 200)
    assert splits.train.labels.count("entailment") == 600
    assert "synthetic" in splits.notes[0]
    pairs = {
        pair
        for part in (splits.train, splits.dev, splits.test)
        for pair in zip(part.premises, part.hypotheses, strict=True)
    }
    assert len(pairs) == 1600


@pytest.mark.parametrize(
    "pattern",
    [
        "scitail/{}.tsv",
        "SciTailV1.1/tsv_format/scitail_1.0_{}.tsv",
        "scitail/SciTailV1.1/tsv_format/scitail_1.0_{}.tsv",
    ],
)
def test_layouts(write, tmp_path, monkeypatch, pattern):
    monkeypatch.setenv("AWE_KERAS_DATA", str(tmp_path))
    assert not is_on_disk("scitail")
    for split in ("train", "dev", "test"):
        write(TSV, pattern.format(split))
    assert is_on_disk("scitail")
    splits = load_splits(["scitail"])
    assert splits.dev.labels[:2] == ["entailment", "not_entailment"]


def test_partial_train_joined_with_another_set(write, tmp_path):
    write(TSV + "a\tb\t-\n", "multinli/train_part.tsv")
    write(TSV, "multinli/dev_matched.tsv")
    splits = load_splits(["multinli", "sample"], data_dir=tmp_path)
    assert sizes(splits) == (1218, 202, 220)
    assert splits.partial_train
    for words in ("only a part", "1 (no gold label)", "2 of the 20"):
        assert words in " ".join(splits.notes)


def test_files_add_to_train_and_replace_dev(write):
    path = write(TSV)
    splits = load_splits(["sample"], train_file=path, dev_file=path)
    assert sizes(splits) == (1220, 20, 200)
    assert sizes(load_splits(train_file=path)) == (18, 2, 0)


def test_labels_share_one_spelling_across_files(write):
    splits = load_splits(
        train_file=write("a,b,Yes\nc,d,No\n", "train"),
        dev_file=write("a,b,NO\n", "dev"),
    )
    assert splits.dev.labels == ["No"]


def test_a_misspelt_label_gets_a_note(write):
    splits = load_splits(train_file=write(TSV + "a\tb\tnuetral\n"))
    assert "'nuetral'" in splits.notes[0]
    assert "label from 'label (column 3)'" in splits.notes[-1]


def test_errors(write, tmp_path):
    with pytest.raises(ValueError, match="nothing to train on"):
        load_splits()
    with pytest.raises(ValueError, match="Unknown data set 'scitale'"):
        load_splits(["scitale"])
    with pytest.raises(ValueError, match="Expected tfds:NAME"):
        load_splits(["tfds:kaggle:pairs"])
    write(TSV, "scitail/train.tsv")
    with pytest.raises(FileNotFoundError, match="dev file of scitail"):
        load_splits(["scitail"], data_dir=tmp_path)


def test_local_data_imports_no_tensorflow(write, tmp_path):
    for split in ("train", "dev", "test"):
        write(TSV, f"snli/{split}.tsv")
    code = (
        "import sys; from awe_keras.data.datasets import load_splits;"
        "load_splits(['snli', 'sample'], data_dir=sys.argv[1]);"
        "assert not any(name.startswith('tensorflow') for name in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path], check=True)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("scitail", (23596, 1304, 2126)),
        ("snli", (160847, 9842, 9824)),
        ("multinli", (46502, 5000, 9815)),
        ("sick", (4500, 500, 4927)),
    ],
)
def test_public_sets_read_whole(shared_data, name, expected):
    assert sizes(load_splits([name], data_dir=shared_data)) == expected
