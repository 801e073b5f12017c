"""A tiny, real transformer in a folder, whole and damaged."""

import pickle

import pytest

from awe_keras.applications.check import judges
from awe_keras.inference import hub_model
from awe_keras.inference.teacher import Teacher

pytestmark = pytest.mark.slow

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "dog", "runs"]
CLASSES = ["contradiction", "entailment", "neutral"]


@pytest.fixture
def saved(tmp_path):
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(WORDS),
        hidden_size=8,
        num_hidden_layers=1,
        num_attention_heads=1,
        intermediate_size=8,
        initializer_range=0.5,
        id2label=dict(enumerate(CLASSES)),
    )
    model = transformers.BertForSequenceClassification(config).eval()
    tokenizer = transformers.BertTokenizer(
        {word: index for index, word in enumerate(WORDS)}
    )
    model.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    return model, tokenizer


def test_padded_batches_get_the_models_own_answers(saved, tmp_path):
    model, tokenizer = saved
    pairs = [("a dog runs", "a dog"), ("dog", "runs"), ("a " * 300, "dog")]
    answers = Teacher(tmp_path).predict(*zip(*pairs, strict=True))
    assert [each.truncated for each in answers] == [False, False, True]
    for pair, answer in zip(pairs[:2], answers, strict=False):
        logits = model(**tokenizer(*pair, return_tensors="pt")).logits[0]
        expected = dict(zip(CLASSES, logits.softmax(0).tolist(), strict=True))
        assert answer.probabilities == pytest.approx(expected, abs=1e-5)


def test_it_can_be_a_second_opinion(saved, tmp_path):
    judge = judges.of_hub_model(tmp_path)
    assert not judge.is_default
    stored = pickle.dumps(judge.function)
    assert len(stored) < 500
    pair = ["a dog"], ["runs"]
    assert pickle.loads(stored)(*pair) == Teacher(tmp_path).predict(*pair)
    with pytest.raises(OSError, match=r"absent.*no such folder"):
        hub_model.load(tmp_path / "absent")


def lose_the_tokenizer(folder, _):
    for path in folder.glob("tokenizer*"):
        path.unlink()


def lose_the_head(folder, model):
    model.bert.save_pretrained(folder)


def cut_the_weights(folder, _):
    path = folder / "model.safetensors"
    path.write_bytes(path.read_bytes()[:-100])


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lose_the_tokenizer, "tokenizer's files are missing"),
        (lose_the_head, "no weights for classifier"),
        (cut_the_weights, "Could not load the teacher"),
    ],
)
def test_a_damaged_teacher_is_refused(saved, tmp_path, damage, message):
    damage(tmp_path, saved[0])
    with pytest.raises(OSError, match=message):
        Teacher(tmp_path).predict(["a dog"], ["runs"])


def test_float16_weights_run_as_float32(saved, tmp_path):
    saved[0].half().save_pretrained(tmp_path)
    assert Teacher(tmp_path)._loaded[1].dtype == torch.float32


def test_a_special_token_in_the_text_stays_text(saved, tmp_path):
    # Neither text has a known word, so both are three unknown tokens.
    first, second = Teacher(tmp_path).predict(["[SEP]", "[XYZ]"], ["dog"] * 2)
    assert first.probabilities == pytest.approx(second.probabilities)


def test_int8_gives_nearly_the_same_answers(saved, tmp_path):
    pairs = ["a dog runs", "dog", "a " * 30], ["a dog", "runs", "dog runs"]
    exact, rounded = (Teacher(tmp_path, int8) for int8 in (False, True))
    assert exact.fingerprint != rounded.fingerprint
    for first, second in zip(
        exact.predict(*pairs), rounded.predict(*pairs), strict=True
    ):
        assert first.probabilities != second.probabilities
        assert first.probabilities == pytest.approx(
            second.probabilities, abs=0.05
        )
