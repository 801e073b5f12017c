import http.server
import io
import sys
import threading
import zipfile

import pytest

from awe_keras._utils import downloads, files
from awe_keras.text.vectors.vector_downloads import PUBLISHED, locate
from awe_keras.text.vectors.vector_files import read_vectors


def glove_archive(dims):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for dim in dims:
            archive.writestr(f"glove.6B.{dim}d.txt", "dog" + " 0.5" * dim)
    return buffer.getvalue()


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append(self.path)
        self.send_response(server.status)
        self.send_header("Content-Length", len(server.body) + server.missing)
        self.end_headers()
        self.wfile.write(server.body)

    def log_message(self, *args):
        pass


@pytest.fixture(autouse=True)
def port(monkeypatch):
    """A loopback socket that every URL leads to. It is not yet listening."""
    monkeypatch.setenv("no_proxy", "*")
    server = http.server.HTTPServer(("127.0.0.1", 0), Handler, False)
    with server:
        server.server_bind()
        for name, (url, member) in PUBLISHED.items():
            url = f"http://127.0.0.1:{server.server_port}/{url.split('/')[-1]}"
            monkeypatch.setitem(PUBLISHED, name, (url, member))
        yield server


@pytest.fixture
def server(port):
    port.requests, port.status, port.missing = [], 200, 0
    port.body = glove_archive([300])
    port.server_activate()
    thread = threading.Thread(target=port.serve_forever, args=[0.01])
    thread.start()
    yield port
    port.shutdown()
    thread.join()


def cached():
    return [path.name for path in (files.cache_dir() / "vectors").iterdir()]


def assert_fails_cleanly(cause):
    with pytest.raises(OSError, match=cause) as error:
        locate("glove.840B.300d")
    target = files.cache_dir() / "vectors" / "glove.840B.300d.zip"
    assert f"save it as {target}." in str(error.value)
    assert "\n" not in str(error.value)
    assert cached() == []
    return target


@pytest.mark.parametrize("name", [n for n in PUBLISHED if "6B" not in n])
def test_a_name_is_downloaded_once_with_a_progress_bar(
    server, name, capsys, monkeypatch
):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert read_vectors(locate(name)).words == ["dog"]
    assert locate(name).read_bytes() == server.body
    assert len(server.requests) == len(cached()) == 1
    assert server.requests[0].startswith(f"/{name}.")
    assert "100%" in capsys.readouterr().err


def test_the_four_widths_of_glove_6b_share_one_archive(server):
    dims = [50, 100, 200, 300]
    server.body = glove_archive(dims)
    paths = [locate(f"glove.6B.{dim}d") for dim in dims]
    assert [read_vectors(path).dim for path in paths] == dims
    assert server.requests == ["/glove.6B.zip"]
    assert locate(paths[0]) == paths[0]


def test_a_file_wins_over_a_published_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "glove.42B.300d").write_text("cat 1 2")
    assert read_vectors(locate("glove.42B.300d")).words == ["cat"]


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(FileNotFoundError, match="file glove-7B") as error:
        locate("glove-7B")
    assert all(name in str(error.value) for name in PUBLISHED)


def test_a_closed_port_says_where_to_put_the_file_and_that_works():
    target = assert_fails_cleanly("refused|timed out")
    target.write_bytes(glove_archive([300]))
    assert locate("glove.840B.300d") == target


def test_a_silent_server_is_given_up_on(port, monkeypatch):
    monkeypatch.setattr(downloads, "TIMEOUTS", (1, 0.05))
    port.server_activate()
    assert_fails_cleanly("timed out")


@pytest.mark.parametrize(
    ("setting", "value", "cause"),
    [
        ("status", 404, "Not Found"),
        ("missing", 10, "Connection broken"),
        ("body", b"<html>Log in</html>", "not a whole zip archive"),
    ],
)
def test_a_bad_reply_leaves_nothing_behind(server, setting, value, cause):
    setattr(server, setting, value)
    assert_fails_cleanly(cause)
