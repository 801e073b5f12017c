"""What only a raw socket can show of the REST protocol."""

import contextlib
import socket
import threading
import time

import pytest

from awe_keras import ServingClient


@contextlib.contextmanager
def answering(start, trickle=0):
    """Yields the port of a server that sends `start`, then byte after byte."""

    def serve():
        with contextlib.suppress(OSError), server.accept()[0] as connection:
            connection.recv(1 << 16)
            connection.sendall(start)
            for _ in range(trickle):
                time.sleep(0.02)
                connection.sendall(b" ")

    with socket.create_server(("127.0.0.1", 0)) as server:
        thread = threading.Thread(target=serve)
        thread.start()
        yield server.getsockname()[1]
        thread.join()


@pytest.mark.parametrize("length", [b"Content-Length: 999\r\n", b""])
def test_a_trickling_answer_meets_the_deadline(length):
    with answering(b"HTTP/1.1 200 OK\r\n%s\r\n" % length, 999) as port:
        client = ServingClient(f"http://127.0.0.1:{port}", "nli", timeout=0.3)
        with pytest.raises(TimeoutError, match="deadline"):
            client.predict("a", "b")


def test_a_tls_failure_is_not_retried():
    with answering(b"HTTP/1.1 400 Bad Request\r\n\r\n", 5) as port:
        client = ServingClient(f"https://127.0.0.1:{port}", "nli")
        with pytest.raises(ConnectionError, match="SSL") as error:
            client.predict("a", "b")
    assert "attempts" not in str(error.value)
