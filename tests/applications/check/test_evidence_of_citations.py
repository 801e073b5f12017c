import numpy as np

from awe_keras.applications.check import checking, network


def signals_of(sources):
    request = checking.Request(network.shipped(), None, sources, 0.5, None)
    (claim,) = request.examined("The reset link lasts 60 minutes [1].")
    return claim.findings[0].reading.claim_signals


def test_a_source_that_is_not_cited_tells_the_network_nothing():
    cited = "Gift cards never expire."
    np.testing.assert_allclose(
        signals_of([cited, "The reset link lasts 60 minutes."]),
        signals_of([cited]),
        atol=1e-6,
    )
