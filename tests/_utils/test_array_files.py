"""Files of arrays."""

import numpy as np
import pytest

from awe_keras._utils import array_files


@pytest.fixture
def contents():
    codes = np.random.default_rng(0).integers(-9, 9, (9000, 128), "int8")
    return {
        "words": ["a"],
        "codes": codes,
        "turned": codes.T,
        "wide": codes / 2,
    }


def test_a_mapped_file_gives_what_was_written(contents, tmp_path):
    array_files.write(tmp_path / "a.npz", 1, contents)
    found = array_files.read(tmp_path / "a.npz", 1, mapped=True)
    np.testing.assert_equal(found, contents)
    assert isinstance(found["codes"].base, np.memmap)


def test_a_mapped_file_that_is_cut_short_is_refused(contents, tmp_path):
    path = tmp_path / "a.npz"
    array_files.write(path, 1, contents)
    path.write_bytes(path.read_bytes()[:500_000])
    with pytest.raises(ValueError, match="damaged"):
        array_files.read(path, 1, mapped=True)
