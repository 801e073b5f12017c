"""The client, over both protocols, against a stand-in server."""

import concurrent.futures
import socket
import subprocess
import sys
import time
import types

import pytest

from awe_keras import Prediction, ServingClient
from awe_keras import client as client_module
from awe_keras.text import tokenizer
from tests import tiny
from tests.export import exports
from tests.inference.serving.double import HANG, Code, Refusal


def ask(url, premise="A dog runs.", hypothesis="An animal runs.", **options):
    with ServingClient(url, **{"backoff": 0} | options) as client:
        return client.predict(premise, hypothesis)


def request_rows(server):
    return [len(each.inputs["premise"].string_val) for each in server.requests]


def assert_answers(found, export, *texts):
    outputs = export.run(*texts)
    assert {tuple(p.probabilities) for p in found} == {
        export.bundle.class_names
    }
    columns = {
        "label": [p.label.encode() for p in found],
        "probabilities": [[*p.probabilities.values()] for p in found],
        "truncated": [p.truncated for p in found],
    }
    exports.assert_same(columns, {name: outputs[name] for name in columns})


@pytest.fixture
def waits(monkeypatch):
    """Records the client's waits, which then take no time."""
    recorded = []
    clock = types.SimpleNamespace(
        sleep=recorded.append,
        monotonic=lambda: time.monotonic() + sum(recorded),
    )
    monkeypatch.setattr(client_module, "time", clock)
    return recorded


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def test_two_strings_give_one_prediction(url, deiste):
    found = ask(url, "A dog.", "A cat.")
    assert isinstance(found, Prediction)
    assert_answers([found], deiste, ["A dog."], ["A cat."])


def test_lists_go_in_batches_and_keep_their_order(url, server, deiste):
    texts = exports.random_pairs(11)
    assert_answers(ask(url, *texts, batch_size=4), deiste, *texts)
    assert request_rows(server) == [4, 4, 3]


def roll_out(server, *versions):
    """Returns a step that changes the versions once it has been answered."""

    def step(outputs):
        server.versions = versions
        return outputs

    return step


@pytest.mark.parametrize("ending", ["", "/labels/stable"])
def test_one_version_answers_a_whole_list(url, server, ending):
    server.script = [roll_out(server, 1, 2)]
    ask(url + ending, [*"abc"], [*"abc"], batch_size=1)
    assert server.answered == [1, 1, 1]


def test_a_list_starts_again_if_its_version_is_unloaded(url, server):
    server.script = [roll_out(server, 2)]
    assert len(ask(url, [*"abc"], [*"abc"], batch_size=1)) == 3
    assert server.answered == [1, 2, 2, 2]
    server.script = [roll_out(server, 3)]
    with pytest.raises(ValueError, match="No version 2"):
        ask(url, [*"abc"], [*"abc"], batch_size=1, retries=0)


def test_a_gateway_that_hides_the_version_gets_a_warning(url, server, caplog):
    def refuse(spec):
        raise Refusal(Code.UNAUTHENTICATED, "Only predictions")

    server.metadata = refuse
    assert len(ask(url, [*"ab"], [*"ab"], batch_size=1)) == 2
    assert "Name a version in the URL" in caplog.text


def test_batches_are_bounded_in_bytes(url, server):
    premises = ["é" * 20, "é" * 20, "é" * 20, "x" * 500, "a", "b"]
    assert len(ask(url, premises, ["ab"] * 6, batch_bytes=100)) == 6
    assert request_rows(server) == [2, 1, 1, 2]


def test_odd_and_huge_texts_get_the_exports_answers(url, deiste):
    texts = ["", 'a\0"\\\n', "dog \ud800", "猫" * 3_400_000], ["dog"] * 4
    assert_answers(ask(url, *texts), deiste, *texts)


def test_the_client_cuts_only_what_no_tokenizer_reads():
    most = tokenizer.LONGEST_MAX_LENGTH * tokenizer.BYTES_PER_TOKEN
    assert most < client_module.LONGEST_TEXT_BYTES


def test_empty_or_unequal_lists_send_nothing(url, server):
    assert ask(url, [], []) == []
    with pytest.raises(ValueError, match="as many premises as hypotheses"):
        ask(url, ["a"], ["a", "b", "c"])
    assert server.requests == []


def test_threads_may_share_a_client(url, deiste):
    texts = exports.random_pairs(16)
    with (
        ServingClient(url) as client,
        concurrent.futures.ThreadPoolExecutor(4) as pool,
    ):
        assert_answers(list(pool.map(client.predict, *texts)), deiste, *texts)


def test_a_version_a_label_and_headers_reach_the_server(url, server):
    ask(url)
    ask(url, version=0)
    ask(f"{url}/labels/stable", headers={"X-Team": "search"})
    newest, numbered, labelled = (each.model_spec for each in server.requests)
    assert newest.WhichOneof("version_choice") is None
    assert numbered.HasField("version") and numbered.version.value == 0
    assert labelled.version_label == "stable"
    assert server.headers[-1]["x-team"] == "search"


def test_proxy_variables_are_ignored(url, server, closed_port, monkeypatch):
    for name in ("no_proxy", "NO_PROXY", "no_grpc_proxy"):
        monkeypatch.delenv(name, raising=False)
    for name in ("http_proxy", "https_proxy", "grpc_proxy"):
        monkeypatch.setenv(name, f"http://127.0.0.1:{closed_port}")
    ask(url)
    assert len(server.requests) == 1


def test_a_busy_server_is_retried_after_growing_waits(url, server, waits):
    server.script = [Code.UNAVAILABLE, Code.RESOURCE_EXHAUSTED] * 2
    assert isinstance(ask(url, backoff=1), Prediction)
    for wait, longest in zip(waits, [1, 2, 4, 5], strict=True):
        assert longest / 2 <= wait <= longest


def test_retries_are_bounded(url, server):
    server.script = [Code.UNAVAILABLE] * 9
    with pytest.raises(ConnectionError, match=r"Scripted.*attempts: 3"):
        ask(url, retries=2)
    assert len(server.requests) == 3


def test_retries_end_at_the_deadline(url, server, waits):
    server.script = [Code.UNAVAILABLE] * 99
    with pytest.raises(ConnectionError, match="attempts"):
        ask(url, retries=99, backoff=5, timeout=30)
    assert 0 < sum(waits) < 30


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        (Code.INVALID_ARGUMENT, ValueError),
        (Code.NOT_FOUND, ValueError),
        (Code.UNAUTHENTICATED, PermissionError),
        (Code.DEADLINE_EXCEEDED, TimeoutError),
        (Code.INTERNAL, OSError),
    ],
)
def test_a_lasting_failure_is_one_line_and_not_retried(url, server, code, kind):
    server.script = [code]
    with pytest.raises(kind, match=r"127.0.0.1.* Scripted \[\[node failure"):
        ask(url)
    assert len(server.requests) == 1


def test_the_servers_own_rest_limit_is_named(server):
    server.script = [Code.DEADLINE_EXCEEDED]
    with pytest.raises(TimeoutError, match="rest_api_timeout_in_ms"):
        ask(server.urls["http"], timeout=120)


def test_a_silent_server_meets_the_deadline(url, server):
    server.script = [HANG]
    with pytest.raises(TimeoutError, match=r"(?i)deadline"):
        ask(url, timeout=0.2)


@pytest.mark.parametrize("scheme", ["http", "https", "grpc", "grpcs"])
def test_an_absent_server_is_named(scheme, closed_port):
    with pytest.raises(ConnectionError, match=f"{closed_port}.*attempts: 2"):
        ask(f"{scheme}://127.0.0.1:{closed_port}", model="nli", retries=1)


@pytest.mark.parametrize(
    "change",
    [
        lambda outputs: {"scores": outputs["probabilities"]},
        lambda outputs: {name: each[:1] for name, each in outputs.items()},
        lambda outputs: outputs | {"probabilities": outputs["truncated"]},
    ],
)
def test_another_kind_of_model_is_recognised(url, server, change):
    server.script = [change]
    with pytest.raises(ValueError, match="not that of an awe_keras export"):
        ask(url, ["a", "b"], ["a", "b"])


@pytest.mark.parametrize(
    ("answer", "kind", "message"),
    [
        (b"", ConnectionError, "attempts: 2"),
        (
            b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n{",
            ConnectionError,
            "cut short.*attempts: 2",
        ),
        (b"\0\0\x12\x04\0", ConnectionError, r"the gRPC port\?$"),
        (b"HTTP/1.1 200 OK\r\n\r\n<html>", ValueError, "awe_keras export"),
        (b"HTTP/1.1 302 Found\r\n\r\nMoved", OSError, "HTTP 302. Moved"),
    ],
)
def test_a_broken_http_answer_is_explained(server, answer, kind, message):
    server.script = [answer] * 2
    with pytest.raises(kind, match=message):
        ask(server.urls["http"], retries=1)


@pytest.mark.parametrize(
    "options",
    [{"batch_size": 0}, {"timeout": 0}, {"timeout": None}, {"retries": -1}],
)
def test_a_bad_setting_is_named(options):
    with pytest.raises(ValueError, match=f"`{next(iter(options))}`"):
        ServingClient("http://127.0.0.1:1/v1/models/nli", **options)


def test_rest_does_not_import_tensorflow(server):
    program = (
        "import sys, awe_keras;"
        "print(awe_keras.ServingClient(sys.argv[1]).predict('a', 'b').label);"
        "print({'tensorflow', 'keras', 'grpc'} & set(sys.modules))"
    )
    output = subprocess.check_output(
        [sys.executable, "-c", program, server.urls["http"]],
        cwd=tiny.ROOT,
        text=True,
    )
    assert output.split() == [ask(server.urls["http"], "a", "b").label, "set()"]
