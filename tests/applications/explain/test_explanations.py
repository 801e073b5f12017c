import re

import matplotlib.image
import numpy as np
import pytest

from awe_keras.applications.explain import explanations
from awe_keras.data.labels import TWO_WAY
from awe_keras.inference.engine import SCORES, Alignments


class DogModel:
    """Reads words up to a limit, matches equal ones, and likes dogs."""

    def __init__(self, shown=SCORES, limit=128, class_names=TWO_WAY):
        self.class_names = class_names
        self.shown, self.limit, self.batches = shown, limit, 0

    def score(self, premises, hypotheses):
        self.batches += 1
        read = [text.split()[: self.limit] for text in premises]
        entailed = np.array([0.9 if "dog" in each else 0.2 for each in read])
        entailed -= [0.1 * ("not" in text) for text in hypotheses]
        cut = np.array([len(text.split()) > self.limit for text in premises])
        return np.stack([entailed, 1 - entailed], axis=1), cut

    def alignments(self, premise, hypothesis):
        first, second = (t.split()[: self.limit] for t in (premise, hypothesis))
        same = np.equal.outer(np.array(first, str), np.array(second, str))
        scores = {"similarity": 0.5 * same + 0.5, "awe": -1.0 * same}
        return Alignments(first, second, {by: scores[by] for by in self.shown})


def explain(premise, hypothesis, **options):
    model = DogModel(**options)
    return explanations.explain(premise, hypothesis, model)


def test_effects_and_alignments_by_hand():
    model = DogModel()
    result = explanations.explain("a big dog", "dog not", model)
    assert model.batches == 1
    assert result.premise_effects == pytest.approx([0, 0, 0.7])
    assert result.hypothesis_effects == pytest.approx([0, -0.1])
    assert result.aligned()[0] == ("dog", "dog", 1)
    assert result.aligned("awe")[0] == ("dog", "a", 0)
    lines = [line.split() for line in str(result).splitlines()]
    assert ["dog", "dog", "1.00", "a", "0.00"] in lines
    assert re.search(
        r"dog +premise 3 +\+70.0\nnot +hypothesis 2 +-10.0", str(result)
    )


def test_leaving_a_word_out_lets_in_none_from_beyond_the_cut():
    result = explain("a big dog", "a", limit=2)
    assert result.prediction.truncated
    assert result.premise_effects.tolist() == [0, 0]


def test_a_model_without_awe_shows_similarity_alone():
    result = explain("a dog", "dog", shown=["similarity"])
    assert "Similarity" in str(result) and "AWE" not in str(result)
    with pytest.raises(ValueError, match="to be similarity for this model"):
        result.aligned("awe")


def test_a_model_without_attention_is_explained_by_leaving_words_out():
    result = explain("a big dog", "dog", shown=[])
    assert result.premise_effects == pytest.approx([0, 0, 0.7])
    assert "+70.0" in str(result) and "Hypothesis word" not in str(result)
    with pytest.raises(ValueError, match="no alignments"):
        result.aligned()


def test_a_word_whose_scores_are_all_zero_has_no_best_match():
    lines = str(explain("a dog", "dog cat")).splitlines()
    assert ["cat", "a", "0.50"] in [line.split() for line in lines]


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(
    ("premise", "hypothesis", "maps"),
    [
        (r"$\frac$ dog 犬 🐕 " + "w" * 500, "$5 or $6_ \x1b", 2),
        ("", "", 2),
        ("a dog", "", 1),
        ("dog " * 128, "a " * 128, 1),
        ("a big dog", "a dog", 0),
    ],
    ids=["odd", "empty", "half empty", "longest", "no maps"],
)
def test_any_text_can_be_drawn(tmp_path, premise, hypothesis, maps):
    result = explain(premise, hypothesis, shown=SCORES[:maps])
    result.save(tmp_path / "a.png")
    result.save(tmp_path / "a.html")
    pixels = matplotlib.image.imread(tmp_path / "a.png")
    assert 300 < min(pixels.shape[:2]) <= max(pixels.shape) < 5000
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert page.count('class="best"') == len(hypothesis.split()) * min(maps, 1)


def test_the_page_escapes_text_and_needs_no_other_file(tmp_path):
    result = explain("<script> dog", "<b>&", class_names=("<i>yes", "no"))
    result.save(tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;" in page and "&lt;b&gt;&amp;" in page
    assert not re.search(r"<script|<[bi]>|src=|href=|url\(", page)


def test_refusals_name_the_cause(tmp_path):
    with pytest.raises(ValueError, match=r"ends in \.png or \.html"):
        explain("a", "b").save(tmp_path / "a.txt")
    with pytest.raises(ValueError, match="Received: list and str"):
        explain(["a"], "b")
    with pytest.raises(ValueError, match="at most 512 tokens"):
        explain("a " * 512, "b", limit=4096)
