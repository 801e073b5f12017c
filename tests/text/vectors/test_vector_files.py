import gzip
import io
import tracemalloc
import zipfile

import numpy as np
import pytest

from awe_keras.text.vectors.vector_files import read_vectors

WORDS = ["the", "été", "2", "dog"]
# The bytes of a float32 may spell a space or a newline.
AWKWARD = float(np.frombuffer(b" \n ?", "<f4")[0])
VECTORS = np.array([[AWKWARD, -2, 3], [0, 0, 0], [1e-5, 2e-5, 0], [9, 8, -7]])
ENTRIES = [(w.encode(), v) for w, v in zip(WORDS, VECTORS, strict=True)]
GLOVE = b"".join(b"%s %g %g %g\n" % (word, *row) for word, row in ENTRIES)


def binary(end=b"\n", entries=ENTRIES):
    return b"%d 3\n" % len(entries) + b"".join(
        word + b" " + np.array(row, "<f4").tobytes() + end
        for word, row in entries
    )


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


FORMATS = {
    "glove": GLOVE,
    "count line": b"4 3\n" + GLOVE,
    "trailing spaces": (b"4 3\n" + GLOVE).replace(b"\n", b" \n"),
    "crlf": (b"4 3\n" + GLOVE).replace(b"\n", b"\r\n"),
    "cr": (b"4 3\n" + GLOVE).replace(b"\n", b"\r"),
    "utf-16": (b"4 3\n" + GLOVE).decode().encode("utf-16"),
    "bom": b"\xef\xbb\xbf" + GLOVE,
    "bom and count line": b"\xef\xbb\xbf4 3\n" + GLOVE,
    "blank lines": b"\n" + GLOVE.replace(b"\n", b"\n \n"),
    "no last newline": GLOVE.rstrip(),
    "tabs": GLOVE.replace(b" ", b"\t"),
    "aligned columns": b"  " + GLOVE.replace(b" ", b"  "),
    "binary": binary(),
    "binary without newlines": binary(b""),
}
PACKINGS = {
    "plain": bytes,
    "gzip": gzip.compress,
    "zip": lambda data: zipped({"a/": "", "a/v": data, "__MACOSX/._v": "x"}),
}


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, **options):
        path = tmp_path / "vectors"
        path.write_bytes(content.encode() if type(content) is str else content)
        return read_vectors(path, **options)

    return write_and_read


def first_numbers(vectors):
    numbers = vectors.floats()[:, 0].round().tolist()
    return list(zip(vectors.words, numbers, strict=True))


def assert_is_the_sample(vectors):
    assert vectors.words == WORDS
    half_a_step = np.abs(VECTORS).max(axis=1, keepdims=True) / 250
    assert (np.abs(vectors.floats() - VECTORS) <= half_a_step).all()


@pytest.mark.parametrize("packing", PACKINGS)
@pytest.mark.parametrize("form", FORMATS)
def test_every_form_is_recognised_by_content(read, form, packing):
    assert_is_the_sample(read(PACKINGS[packing](FORMATS[form])))


@pytest.mark.parametrize("is_binary", [False, True])
def test_reads_what_gensim_writes(tmp_path, is_binary):
    models = pytest.importorskip("gensim.models")
    words = [f"wörd{number}" for number in range(5000)]
    rows = np.random.RandomState(0).uniform(-1, 1, (5000, 7)).astype("float32")
    written = models.KeyedVectors(7)
    written.add_vectors(words, rows)
    written.save_word2vec_format(str(tmp_path / "v"), binary=is_binary)
    vectors = read_vectors(tmp_path / "v")
    assert vectors.words == words
    np.testing.assert_allclose(vectors.floats(), rows, atol=0.004)


def test_keeps_the_commonest_usable_words_and_the_wanted_ones(read):
    text = "a 1 0\nA 2 0\n. . 3 0\nb 4 0\nc 5 0\nRare 6 0\nd 7 0\n"
    vectors = read(text, common=2, wanted=["rare", "a", "absent"])
    assert first_numbers(vectors) == [("a", 1), ("b", 4), ("rare", 6)]


def test_the_lower_case_spelling_wins_and_else_the_first(read):
    text = "The 1 0\nNASA 2 0\nÉTÉ 3 0\nx 4 0\nNasa 5 0\nthe 6 0\nthe 7 0\n"
    vectors = read(text, common=3)
    assert first_numbers(vectors) == [("the", 6), ("nasa", 2), ("été", 3)]


def test_other_spellings_rank_below_the_tokenizers_own(read):
    text = "ﬁne 1 0\nfine 2 0\nStraße 3 0\nstraße 4 0\nn’t 5 0\n"
    assert first_numbers(read(text)) == [
        ("fine", 2),
        ("strasse", 4),
        ("n't", 5),
    ]


@pytest.mark.parametrize(
    "word",
    [
        ". . .",
        "at name@domain.com",
        "at\xa0name",
        "\xa0",
        " ",
        "a\x85b",
        "a\u2028",
    ],
)
def test_entries_with_spaces_are_dropped(read, word):
    vectors = read(f"at 2 0\n{word} 3 0\nroute 66 4 0\n. 5 0\n")
    assert first_numbers(vectors) == [("at", 2), (".", 5)]


def test_words_that_are_not_utf8_are_counted(read, caplog):
    vectors = read(binary(entries=[(b"\xc3", [1, 0, 0]), (b"a", [2, 0, 0])]))
    assert first_numbers(vectors) == [("a", 2)]
    assert "not UTF-8: 1" in caplog.text


def test_numbers_of_skipped_words_are_not_parsed(read):
    assert read("a 1 2\nb x y\n", common=1).words == ["a"]


def test_a_large_file_is_not_held_in_memory(tmp_path):
    with open(tmp_path / "v", "wb") as file:
        for number in range(10_000):
            file.write(b"w%d%s\n" % (number, b" 0.123456" * 300))
    tracemalloc.start()
    try:
        vectors = read_vectors(tmp_path / "v", wanted={"w9999"}, common=1)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert vectors.words == ["w0", "w9999"]
    assert peak < (tmp_path / "v").stat().st_size / 5


BAD_FILES = [
    (b"", "holds no word vectors"),
    (b"0 300\n", "holds no word vectors"),
    (b"a\xc2\xa0b 1 2\n", "no word vectors that can be used"),
    (b"a 1 2\n\nb 1\n", "line 3: expected 2 numbers after the word, found 1"),
    (b"a 1 2\nb  1\n", "line 2: expected 2 numbers after the word, found 1"),
    (b"a 1 2\nb .1 .2 .3\n", "line 2: expected 2 numbers .* found 3"),
    (b"1 3\na 1 2\n", "line 2: expected 3 numbers after the word, found 2"),
    (b"a 1 2\nb 1 two\n", "line 2: could not convert .* 'two'"),
    (b"a 0,5 1,5\n", "line 1: could not convert .* '0,5'"),
    (b"a 0,5 1 2\nb 0,5 1 2\n", "line 1: could not convert"),
    (b"a 1 2\nb nan 2\n", "line 2: the vector holds NaN"),
    (b"a 1e99 2\n", "line 1: .* infinity"),
    (b"<!DOCTYPE html>\n", "line 1: could not convert .* 'html>'"),
    (b"a" * 2**21, "line 1: the line is too long"),
    (b"5 3\n" + GLOVE, "cut short: .* announces 5 vectors, and it holds 4"),
    (binary()[:-3], "cut short: .* announces 4 vectors, and it holds 3"),
    (binary() + b"more", "goes on after the 4 vectors"),
    (b"2 3\na " + b"\0" * 9000, "vector 2: found no word"),
    (binary(entries=[(b"a", [1, np.nan, 0])]), "vector 1: .* NaN"),
    (b"\xba\x16\x4f\x2f\x0c\0\0\0", "fastText .bin model. Use the .vec file"),
    (b". . . 1 0\na 2 0\n", "line 1: could not convert .* '.'"),
    (b"\x93NUMPY\x01\0", "is not plain text"),
    (gzip.compress(GLOVE)[:-12], "cut-off gzip"),
    (zipped({"v": GLOVE})[:-12], "Cannot unpack"),
    (zipped({"a/": ""}), "holds no files"),
    (zipped({"a": GLOVE, "b": GLOVE}), "holds a, b. Name one of them"),
]


@pytest.mark.parametrize(
    ("content", "message"), BAD_FILES, ids=[text for _, text in BAD_FILES]
)
def test_a_bad_file_gets_one_line_that_names_it(
    read, tmp_path, content, message
):
    with pytest.raises(ValueError, match=message) as error:
        read(content)
    assert str(tmp_path / "vectors") in str(error.value)
    assert "\n" not in str(error.value)


def test_a_file_cut_after_the_kept_words_is_still_refused(read):
    with pytest.raises(ValueError, match="line 3: expected 2 numbers"):
        read("a 1 2\nb 1 2\nc 1", common=1)


def test_a_path_may_go_on_into_a_zip_archive(tmp_path):
    (tmp_path / "v.zip").write_bytes(zipped({"a": "x 1", "b/c": GLOVE}))
    assert_is_the_sample(read_vectors(tmp_path / "v.zip" / "b" / "c"))
    with pytest.raises(ValueError, match="holds a, b/c"):
        read_vectors(tmp_path / "v.zip" / "d")


def test_wrong_paths(tmp_path):
    with pytest.raises(FileNotFoundError, match="no file"):
        read_vectors(tmp_path / "absent")
    with pytest.raises(ValueError, match="is a folder"):
        read_vectors(tmp_path)
