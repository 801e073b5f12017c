import pytest
import tensorflow as tf

from awe_keras.data.pair_files import FileOptions
from awe_keras.data.tables import pairs_from

PREMISES = ["Un élève lit.", "A dog runs.", "A cat eats."]
HYPOTHESES = ["Il lit.", "A cat runs.", "A cat."]
LABELS = ["entailment", "neutral", "entailment"]
ROWS = list(zip(PREMISES, HYPOTHESES, LABELS, strict=True))
NAMED = {"hypothesis": HYPOTHESES, "premise": PREMISES}


def _rows(pairs):
    return list(
        zip(pairs.premises, pairs.hypotheses, pairs.labels, strict=True)
    )


@pytest.mark.parametrize("batch_size", [None, 2, 3])
@pytest.mark.parametrize(
    "columns",
    [
        ROWS,
        (PREMISES, HYPOTHESES, LABELS),
        ((PREMISES, HYPOTHESES), [0, 1, 0]),
        NAMED | {"label": LABELS},
        (NAMED, LABELS),
    ],
)
def test_every_usual_layout_gives_the_rows(columns, batch_size):
    dataset = tf.data.Dataset.from_tensor_slices(columns)
    if batch_size:
        dataset = dataset.batch(batch_size)
    options = FileOptions(label_names=("entailment", "neutral"))
    assert _rows(pairs_from(dataset, options)) == ROWS


def test_an_endless_data_set_is_refused():
    with pytest.raises(ValueError, match="never ends"):
        pairs_from(tf.data.Dataset.from_tensor_slices(ROWS).repeat())


def test_bytes_are_texts_or_a_whole_file():
    encoded = [[cell.encode() for cell in row] for row in ROWS]
    assert _rows(pairs_from(encoded)) == ROWS
    assert _rows(pairs_from(b"\n".join(map(b"\t".join, encoded)))) == ROWS
    with pytest.raises(ValueError, match=r"row 1 .*utf-8"):
        pairs_from([(b"\xff", b"a", b"neutral")])


def test_a_score_is_not_taken_for_a_numbered_class():
    with pytest.raises(ValueError, match=r"3\.6 is a score"):
        pairs_from([("A dog runs.", "A cat runs.", 3.6)])
