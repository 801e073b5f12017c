"""Uses awe-keras-lite from Python. `check_lite.py` runs it where that is."""

import http.server
import json
import tempfile
import threading
from collections.abc import Callable

import awe_keras
from awe_keras import Cascade, Checker, EntailmentClassifier, ServingClient

PAIR = "A dog runs in the park.", "An animal runs."
ROW = {"source": PAIR[0], "claim": PAIR[1], "supported": True}


class _TfServing(http.server.BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        outputs = {
            "class_names": [["yes", "no"]],
            "probabilities": [[0.1, 0.9]],
            "truncated": [False],
        }
        self.send_response(http.HTTPStatus.OK)
        self.end_headers()
        self.wfile.write(json.dumps({"outputs": outputs}).encode())


def _says_what_to_install(action: Callable[[], object]) -> bool:
    try:
        action()
    except (ImportError, ValueError) as error:
        return "pip install" in str(error) and "\n" not in str(error)
    return False


def main() -> None:
    classifier = EntailmentClassifier.load("general-1")
    assert classifier.predict(*PAIR).label == "entailment"
    assert classifier.evaluate([(*PAIR, "entailment")]).accuracy == 1
    assert classifier.check(PAIR[0], PAIR[0]).supported
    with tempfile.TemporaryDirectory() as folder:
        Checker.load().save(folder)
        assert not Checker.load(folder).check(
            {"in_stock": False}, "It is in stock."
        )
    assert classifier.rank(PAIR[0], ["A cat sleeps.", PAIR[1]])[0].index == 1
    assert classifier.explain(*PAIR).aligned()[2][:2] == ("runs", "runs")
    cascade = Cascade(classifier, lambda *_: ["neutral"], threshold=1)
    assert cascade.predict(*PAIR).label == "neutral"

    with http.server.HTTPServer(("127.0.0.1", 0), _TfServing) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/v1/models/a"
        assert ServingClient(address).predict(*PAIR).label == "no"

    actions: list[Callable[[], object]] = [
        lambda: EntailmentClassifier.train("pairs.csv"),
        lambda: EntailmentClassifier.load(engine="tensorflow"),
        lambda: classifier.fine_tune("pairs.csv"),
        lambda: Checker.load(second_opinion=True),
        lambda: Checker.load().fine_tune([ROW]),
        lambda: classifier.model,
        lambda: classifier.save("a.keras"),
        lambda: classifier.export("out"),
        lambda: classifier.explain(*PAIR).save("a.png"),
        lambda: Cascade(classifier, "a/teacher", 1).predict(*PAIR),
        lambda: awe_keras.AsymmetricVectors.train("pairs.csv"),
        lambda: awe_keras.export_model,
        lambda: awe_keras.layers,
        lambda: awe_keras.models.deiste,
        lambda: awe_keras.text.Tokenizer,
    ]
    for number, action in enumerate(actions):
        assert _says_what_to_install(action), number


if __name__ == "__main__":
    main()
