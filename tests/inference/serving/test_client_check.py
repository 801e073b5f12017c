import pytest

from awe_keras import EntailmentClassifier, ServingClient
from tests.applications.check.documents import HOTEL, PLAIN

pytestmark = pytest.mark.slow


def test_a_served_model_checks_like_a_local_one(url, deiste):
    sources = {"hotel": HOTEL, "plain": PLAIN}
    answer = "Hi! Parking costs $19 a day. The shop is closed."
    expected = EntailmentClassifier(deiste.bundle).check(sources, answer, 0.4)
    with ServingClient(url) as client:
        found = client.check(sources, answer, 0.4)
        with pytest.raises(ValueError, match="`entailment_label`"):
            client.check(sources, answer, entailment_label="yes")
    for served, local in zip(found, expected, strict=True):
        assert served.score == pytest.approx(local.score, abs=1e-4)
        assert served.passages == local.passages
        assert served.unsupported == local.unsupported
