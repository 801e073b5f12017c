import errno
import os
import stat

import pytest

from awe_keras._utils import files
from awe_keras.cli import predict, result_files
from awe_keras.data.labels import TWO_WAY, Prediction
from awe_keras.data.pair_files import Row, iter_rows


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def predict_into(output, **options):
    row = Row(1, "Renée’s café", "A café", None, {})
    answer = Prediction.of(TWO_WAY, [0.9, 0.1], False)
    with result_files.writer(str(output), predict.FIELDS, **options) as write:
        write([predict.result_of(row, answer)])


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o444])
def test_a_replaced_file_keeps_its_mode_and_its_links(tmp_path, mode):
    path, link = tmp_path / "file", tmp_path / "link"
    path.touch()
    path.chmod(mode)
    link.symlink_to(path)
    with files.atomic_path(link) as partial:
        partial.write_text("new")
        assert mode_of(partial) == 0o600
    assert (path.read_text(), mode_of(path)) == ("new", mode)
    assert link.is_symlink()


def test_a_folder_is_no_file_name(tmp_path):
    with pytest.raises(ValueError, match="new/ names a folder"):
        predict_into(f"{tmp_path}/new/")
    assert not list(tmp_path.iterdir())
    with pytest.raises(IsADirectoryError, match=f"write {tmp_path}: Is a dir"):
        files.write_text(tmp_path, "text")


def test_missing_folders_are_made_unless_a_file_is_in_the_way(tmp_path):
    files.write_text(tmp_path / "a" / "b", "text")
    with pytest.raises(OSError, match="a/b/c: a file stands in the place"):
        files.write_text(tmp_path / "a" / "b" / "c", "text")


def test_a_full_disk_names_the_file_and_loses_nothing(tmp_path):
    path = tmp_path / "file"
    path.write_text("old")
    with (
        pytest.raises(OSError, match=f"{path}: No space") as error,
        files.atomic_path(path),
    ):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    assert error.value.errno == errno.ENOSPC
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_only_a_table_for_excel_has_a_byte_order_mark(tmp_path):
    plain, marked = tmp_path / "plain.csv", tmp_path / "marked.csv"
    predict_into(plain)
    predict_into(marked, excel=True)
    assert plain.read_bytes().startswith(b"premise")
    assert marked.read_bytes() == b"\xef\xbb\xbf" + plain.read_bytes()
    assert next(iter_rows(marked)).premise == "Renée’s café"
    with pytest.raises(ValueError, match=r"end in \.csv"):
        predict_into(tmp_path / "results.jsonl", excel=True)
