"""The examples that put the checker into a chatbot."""

import asyncio
import contextlib
import http.server
import json
import runpy
import socket
import threading

import httpx
import pytest
import uvicorn

from tests import tiny

EXAMPLES = tiny.ROOT / "examples"
SOURCE = "Shipping is free for orders over $50."


@contextlib.contextmanager
def in_a_thread(run, stop):
    thread = threading.Thread(target=run)
    thread.start()
    try:
        yield
    finally:
        stop()
        thread.join()


def test_the_sidecar_answers_requests_that_arrive_together():
    app = runpy.run_path(str(EXAMPLES / "sidecar.py"))["app"]
    server = uvicorn.Server(uvicorn.Config(app, log_level="error"))
    answers = [SOURCE, SOURCE.replace("50", "20"), " "]

    async def ask(url):
        async with httpx.AsyncClient(trust_env=False, timeout=120) as client:
            return await asyncio.gather(
                *(
                    client.post(url, json={"source": [SOURCE], "answer": each})
                    for each in answers
                )
            )

    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        in_a_thread(
            lambda: server.run([listener]),
            lambda: setattr(server, "should_exit", True),
        ),
    ):
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/check"
        right, wrong, empty = asyncio.run(ask(url))
    assert right.json()["supported"] and not wrong.json()["supported"]
    assert empty.status_code == 422 and "no sentence" in empty.text


def test_the_chain_asks_again_and_at_last_refuses(capsys):
    from langchain_core.documents import Document
    from langchain_core.language_models import FakeListChatModel

    names = runpy.run_path(
        str(EXAMPLES / "langchain_guard.py"), run_name="__main__"
    )
    assert capsys.readouterr().out == f"{SOURCE}\n"
    stubborn = FakeListChatModel(responses=[SOURCE.replace("50", "20")])
    asked = {"documents": [Document(SOURCE)], "question": "Is it free?"}
    assert names["guarded_chain"](stubborn).invoke(asked) == names["REFUSAL"]


class StandIn(http.server.BaseHTTPRequestHandler):
    """A language model that doubts whatever is said of guests."""

    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        case = json.loads(asked["messages"][1]["content"])
        reply = "No." if "Guests" in case["claim"] else "Yes"
        self.send_response(200 if asked["model"] == "small" else 404)
        self.end_headers()
        self.wfile.write(
            json.dumps({"choices": [{"message": {"content": reply}}]}).encode()
        )

    def log_message(self, *arguments):
        pass


def test_a_language_model_blocks_a_claim_and_its_failure_passes_none(
    monkeypatch, capsys
):
    def run(model):
        url = f"http://127.0.0.1:{server.server_port}/v1"
        monkeypatch.setattr("sys.argv", ["judge", url, model])
        runpy.run_path(
            str(EXAMPLES / "language_model_judge.py"), run_name="__main__"
        )

    with (
        http.server.HTTPServer(("127.0.0.1", 0), StandIn) as server,
        in_a_thread(server.serve_forever, server.shutdown),
    ):
        run("small")
        with pytest.raises(ConnectionError, match="404"):
            run("missing")
    assert capsys.readouterr().out.splitlines() == [
        "supported Members get free shipping.",
        "second_opinion Guests get a discount code.",
    ]
