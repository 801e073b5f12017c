import collections
import dataclasses
import functools
import hashlib
import http.server
import socket
import threading
import zipfile

import pytest

from awe_keras._utils import downloads
from awe_keras.data.datasets import is_on_disk, load_splits
from awe_keras.data.pair_files import FileOptions
from awe_keras.data.sources import catalog, tfds_sets
from awe_keras.data.tables import pairs_from

TSV = '"An open quote\tOne.\tentails\nNo quote.\tTwo.\tneutral\n'
Archive = collections.namedtuple("Archive", "url sha256", defaults=[None])


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@pytest.fixture
def archive(tmp_path):
    """Serves a small archive in SciTail's layout."""
    path = tmp_path / "SciTailV1.1.zip"
    with zipfile.ZipFile(path, "w") as file:
        for split in ("train", "dev", "test"):
            name = f"scitail_1.0_{split}"
            file.writestr(f"SciTailV1.1/snli_format/{name}.txt", "other")
            file.writestr(f"SciTailV1.1/tsv_format/{name}.tsv", TSV)
    handler = functools.partial(QuietHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield Archive(
            f"http://127.0.0.1:{server.server_port}/{path.name}",
            hashlib.sha256(path.read_bytes()).hexdigest(),
        )
        server.shutdown()


@pytest.fixture
def load_from(monkeypatch, tmp_path):
    def load(archive, **changes):
        named = dataclasses.replace(
            catalog.NAMED_SETS["scitail"], archives=dict([archive]), **changes
        )
        monkeypatch.setitem(catalog.NAMED_SETS, "scitail", named)
        return load_splits(["scitail"], data_dir=tmp_path / "data")

    return load


def test_download_keeps_every_row(load_from, archive, tmp_path, capfd):
    splits = load_from(archive)
    assert splits.train.premises == ['"An open quote', "No quote."]
    assert is_on_disk("scitail", tmp_path / "data")
    assert [path.name for path in (tmp_path / "data").iterdir()] == ["scitail"]
    assert capfd.readouterr().out == ""


def test_wrong_checksum_leaves_nothing(load_from, archive, tmp_path):
    with pytest.raises(ValueError, match="checksum is wrong"):
        load_from(archive._replace(sha256="0" * 64))
    with pytest.raises(ValueError, match=r"checksum of scitail_1\.0_test"):
        load_from(
            Archive(archive.url + "?unlisted"),
            file_sha256={"scitail_1.0_test.tsv": "0" * 64},
        )
    assert not list((tmp_path / "data").iterdir())


def test_missing_archive(load_from, archive):
    with pytest.raises(ValueError, match="404 Client Error"):
        load_from(Archive(archive.url + ".gone"))


@pytest.mark.parametrize(
    ("listens", "cause"), [(False, "refused"), (True, "timed out")]
)
def test_dead_host_says_where_to_put_the_files(
    load_from, tmp_path, monkeypatch, listens, cause
):
    monkeypatch.setattr(downloads, "TIMEOUTS", (1, 0.1))
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listens:
            port.listen()
        url = f"http://127.0.0.1:{port.getsockname()[1]}/a.zip"
        with pytest.raises(ValueError, match=cause) as error:
            load_from(Archive(url))
    assert str(tmp_path / "data" / "scitail") in str(error.value)
    assert "\n" not in str(error.value)


@pytest.mark.slow
def test_any_tfds_set_of_pairs(archive, tmp_path):
    with tfds_sets.guarded_tfds() as tfds:

        class TinyPairs(tfds.core.GeneratorBasedBuilder):
            VERSION = tfds.core.Version("1.0.0")
            code_path = pkg_dir_path = tmp_path

            def _info(self):
                features = {
                    "sentence1": tfds.features.Text(),
                    "sentence2": tfds.features.Text(),
                    "label": tfds.features.ClassLabel(
                        names=["not_entailment", "entailment"]
                    ),
                }
                return tfds.core.DatasetInfo(
                    builder=self, features=tfds.features.FeaturesDict(features)
                )

            def _split_generators(self, manager):
                manager.download(archive.url)
                return {
                    "train": self._generate_examples([1, 1, -1]),
                    "validation": self._generate_examples([0]),
                    "test": self._generate_examples([-1]),
                }

            def _generate_examples(self, labels):
                for key, label in enumerate(labels):
                    text = {"sentence1": "café", "sentence2": "b"}
                    yield key, {**text, "label": label}

    splits = load_splits(["tfds:tiny_pairs"], data_dir=tmp_path)
    assert splits.train.premises == ["café"] * 2
    assert splits.train.labels == ["entailment"] * 2
    assert splits.train.skipped == {"no gold label": 1}
    assert splits.dev.labels == ["not_entailment"]
    assert splits.test is None


@pytest.mark.slow
def test_tfds_labels_and_features_are_understood_before_a_download(tmp_path):
    with pytest.raises(
        ValueError, match=r"xnli: its feature .* several values"
    ):
        load_splits(["tfds:xnli"], data_dir=tmp_path)
    with tfds_sets.guarded_tfds() as tfds:
        anli = tfds.builder("anli", data_dir=tmp_path, try_gcs=False)
    keys, options = tfds_sets._choose_features(
        anli.info.features, FileOptions()
    )
    assert keys == ["context", "hypothesis", "label"]
    pairs = pairs_from([("a", "b", number) for number in range(3)], options)
    assert pairs.labels == ["entailment", "neutral", "contradiction"]
