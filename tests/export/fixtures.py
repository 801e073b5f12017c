import functools

import pytest

from tests.export import exports
from tests.inference.serving import double


@pytest.fixture(scope="session")
def export_of(tmp_path_factory):
    """Exports each kind of model once."""
    return functools.cache(
        lambda kind: exports.make(kind, tmp_path_factory.mktemp(kind))
    )


@pytest.fixture(params=exports.KINDS)
def export(request, export_of):
    return export_of(request.param)


@pytest.fixture
def deiste(export_of):
    return export_of("deiste")


@pytest.fixture
def server(deiste):
    running = double.Double(deiste.loaded)
    yield running
    running.stop()


@pytest.fixture(params=["http", "grpc"])
def url(request, server):
    return server.urls[request.param]
