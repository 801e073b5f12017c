import pytest

from awe_keras.inference.serving import addresses


@pytest.mark.parametrize(
    ("url", "server", "path"),
    [
        ("http://h:8501/v1/models/m:predict", "h:8501", "/v1/models/m"),
        ("https://h/ml/v1/models/m/", "h:443", "/ml/v1/models/m"),
        ("http://[::1]:9/v1/models/é", "[::1]:9", "/v1/models/%C3%A9"),
        ("grpc://h/m/versions/3", "h:8500", "/v1/models/m/versions/3"),
        ("grpcs://h:1/v1/models/m/labels/x", "h:1", "/v1/models/m/labels/x"),
    ],
)
def test_a_url_names_a_server_and_a_model(url, server, path):
    address = addresses.parse(url)
    assert (address.server, address.rest_path) == (server, path)


@pytest.mark.parametrize(
    ("url", "options", "message"),
    [
        ("localhost:8501", {}, "Expected a URL like"),
        ("ftp://h/m", {}, "Expected a URL like"),
        ("http://h:port/v1/models/m", {}, "Expected a URL like"),
        ("http:///v1/models/m", {}, "Expected a URL like"),
        ("grpc://h/m/versions/new", {}, "Expected a URL like"),
        ("http://h:8501", {}, "names no model"),
        ("http://me:word@h/v1/models/m", {}, "without a user name"),
        ("grpc://h/m", {"model": "n"}, "names the model m, but `model` is n"),
        ("grpc://h/m", {"version": -1}, "whole number"),
        ("grpc://h/m/labels/x", {"version": 1}, "not both"),
    ],
)
def test_a_bad_address_is_explained(url, options, message):
    with pytest.raises(ValueError, match=message):
        addresses.parse(url, **options)
