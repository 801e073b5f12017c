"""A tiny, random DeBERTa in a folder or on a local hub, and the real one."""

import hashlib
import http.server
import json
import multiprocessing
import os
import pickle
import sys
import threading

import huggingface_hub.constants
import numpy as np
import pytest
import safetensors.numpy
from scipy import special

from awe_keras.applications.check import judges
from awe_keras.inference import hub_files, hub_model
from awe_keras.inference.onnx import deberta
from scripts import build_second_opinion_graph, offline

WIDTH, HEADS, LAYERS, INNER, BUCKETS, LONGEST = 24, 2, 3, 40, 16, 35
TINY = deberta.ARCHITECTURE | {
    "num_hidden_layers": LAYERS,
    "num_attention_heads": HEADS,
    "hidden_size": WIDTH,
    "attention_head_size": WIDTH // HEADS,
    "intermediate_size": INNER,
    "position_buckets": BUCKETS,
    "max_position_embeddings": LONGEST,
}
WORDS = ["[PAD]", "[CLS]", "[SEP]", "[UNK]", "a", "dog", "cat", "runs", "sits"]
PAIRS = [
    ("a dog runs", "a cat"),
    ("", ""),
    ("a cat sits " * 4 + "dog runs " * 6, "dog sits a cat"),
]
SIDES = list(zip(*PAIRS, strict=True))
FILES = ("tokenizer.json", "model.safetensors")


def random_weights():
    generator = np.random.default_rng(0)
    matrices = {"pooler.dense": (WIDTH, WIDTH), "classifier": (3, WIDTH)}
    norms = ["deberta.embeddings", "deberta.encoder"]
    for layer in (f"deberta.encoder.layer.{n}" for n in range(LAYERS)):
        for part in ("query", "key", "value"):
            matrices[f"{layer}.attention.self.{part}_proj"] = WIDTH, WIDTH
        matrices[f"{layer}.attention.output.dense"] = WIDTH, WIDTH
        matrices[f"{layer}.intermediate.dense"] = INNER, WIDTH
        matrices[f"{layer}.output.dense"] = WIDTH, INNER
        norms += [f"{layer}.attention.output", f"{layer}.output"]
    draws = {
        "deberta.embeddings.word_embeddings.weight": (0, 1, (9, WIDTH)),
        "deberta.encoder.rel_embeddings.weight": (0, 1, (2 * BUCKETS, WIDTH)),
    }
    for name, shape in matrices.items():
        draws[f"{name}.weight"] = 0, shape[1] ** -0.5, shape
        draws[f"{name}.bias"] = 0, 0.1, shape[0]
    for name in norms:
        draws[f"{name}.LayerNorm.weight"] = 1, 0.3, WIDTH
        draws[f"{name}.LayerNorm.bias"] = 0, 0.1, WIDTH
    return {k: generator.normal(*v).astype("float16") for k, v in draws.items()}


def save(folder):
    folder.mkdir()
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "WhitespaceSplit"},
        "post_processor": {
            "type": "BertProcessing",
            "cls": ["[CLS]", 1],
            "sep": ["[SEP]", 2],
        },
        "model": {
            "type": "WordLevel",
            "vocab": {word: place for place, word in enumerate(WORDS)},
            "unk_token": "[UNK]",
        },
    }
    (folder / FILES[0]).write_text(json.dumps(tokenizer))
    safetensors.numpy.save_file(random_weights(), folder / FILES[1])
    return folder


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Holds the tiny model, and makes it the default."""
    monkeypatch.setattr(deberta, "ARCHITECTURE", TINY)
    monkeypatch.setattr(deberta, "GRAPH", tmp_path / "graph.onnx")
    deberta.GRAPH.write_bytes(build_second_opinion_graph.graph())
    folder = save(tmp_path / "model")
    checksums = {
        name: hashlib.sha256((folder / name).read_bytes()).hexdigest()
        for name in FILES
    }
    monkeypatch.setattr(hub_files, "CHECKSUMS", checksums)
    return folder


def plain_logits(premise, hypothesis):
    """The paper's equations, one pair of tokens at a time, in float64."""
    weights = {k: v.astype(float) for k, v in random_weights().items()}

    def dense(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)
        name += ".LayerNorm"
        return x * weights[f"{name}.weight"] + weights[f"{name}.bias"]

    def gelu(x):
        return x * special.ndtr(x)

    def bucket(distance):
        size, near = abs(distance), BUCKETS // 2
        if size > near:
            share = np.log(size / near) / np.log((LONGEST - 1) / near)
            size = near + int(np.ceil(share * (near - 1)))
        return BUCKETS + np.sign(distance) * size

    text = f"[CLS] {premise} [SEP] {hypothesis} [SEP]"
    ids = [WORDS.index(word) for word in text.split()]
    x = weights["deberta.embeddings.word_embeddings.weight"][ids]
    x = norm(x, "deberta.embeddings")
    table = weights["deberta.encoder.rel_embeddings.weight"]
    table = norm(table, "deberta.encoder")
    for layer in (f"deberta.encoder.layer.{n}" for n in range(LAYERS)):
        (q, far_q), (k, far_k), (v, _) = (
            [
                dense(each, f"{layer}.attention.self.{part}_proj").reshape(
                    len(each), HEADS, -1
                )
                for each in (x, table)
            ]
            for part in ("query", "key", "value")
        )
        scores = np.zeros((len(x), len(x), HEADS))
        for i, j in np.ndindex(len(x), len(x)):
            row = bucket(i - j)
            terms = q[i] * k[j] + q[i] * far_k[row] + far_q[row] * k[j]
            scores[i, j] = terms.sum(1) / np.sqrt(3 * WIDTH / HEADS)
        mixed = np.einsum("ijh,jhd->ihd", special.softmax(scores, 1), v)
        name = f"{layer}.attention.output"
        x = norm(x + dense(mixed.reshape(x.shape), f"{name}.dense"), name)
        wide = gelu(dense(x, f"{layer}.intermediate.dense"))
        x = norm(x + dense(wide, f"{layer}.output.dense"), f"{layer}.output")
    return dense(gelu(dense(x[0], "pooler.dense")), "classifier")


def test_the_shipped_graph_is_what_the_script_builds():
    assert deberta.GRAPH.read_bytes() == build_second_opinion_graph.graph()


@pytest.mark.parametrize("pair", PAIRS)
def test_answers_follow_the_papers_equations(folder, pair):
    (answer,) = hub_model.load(folder).predict([pair[0]], [pair[1]])
    names = ["entailment", "neutral", "contradiction"]
    row = special.softmax(plain_logits(*pair))
    expected = dict(zip(names, row, strict=True))
    assert answer.probabilities == pytest.approx(expected, abs=0.006)
    assert not answer.truncated


def test_an_answer_does_not_depend_on_the_call_or_the_threads(folder):
    one, many = (hub_model.load(folder, threads) for threads in (1, 3))
    alone = [one.predict([first], [second])[0] for first, second in PAIRS]
    assert many.predict(*SIDES) == one.predict(*SIDES) == alone
    assert many.predict([], []) == []


@pytest.mark.parametrize(
    ("given", "read"),
    [((40, 20), (12, 20)), ((40, 40), (8, 24)), ((2, 10**5), (2, 30))],
)
def test_the_premise_is_cut_first(folder, given, read):
    model = hub_model.load(folder)
    cut, whole = (
        model.predict(["a " + "dog " * (first - 1)], ["cat " * second])[0]
        for first, second in (given, read)
    )
    assert cut.probabilities == whole.probabilities
    assert (cut.truncated, whole.truncated) == (True, False)


@pytest.mark.parametrize("odd", ["[SEP]", "[CLS]", "\ud800"])
def test_marks_and_broken_characters_are_unknown_words(folder, odd):
    premises = [f"a {word} dog" for word in (odd, "zebra")]
    first, second = hub_model.load(folder).predict(premises, ["cat"] * 2)
    assert first == second


def test_a_pickle_holds_the_name_alone(folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    model = hub_model.load(folder.name)
    stored = pickle.dumps(model)
    monkeypatch.chdir(folder)
    assert len(stored) < 500
    assert pickle.loads(stored).predict(*SIDES) == model.predict(*SIDES)


@pytest.mark.skipif(sys.platform != "linux", reason="It forks.")
def test_a_forked_process_answers(folder):
    model = hub_model.load(folder, threads=2)
    expected = model.predict(*SIDES)
    child = multiprocessing.get_context("fork").Process(
        target=lambda: sys.exit(model.predict(*SIDES) != expected), daemon=True
    )
    child.start()
    child.join(60)
    assert child.exitcode == 0


@pytest.mark.parametrize("name", FILES)
def test_a_cut_file_is_not_used(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:-20])
    with pytest.raises(ValueError, match="nor a folder with an undamaged copy"):
        hub_model.load(folder)


def test_a_missing_package_names_the_extra(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    with pytest.raises(ValueError, match=r'install "./lite\[second-opinion]"'):
        hub_model.load(folder)


@pytest.mark.parametrize("name", ["", "."])
def test_a_folder_without_a_model_is_refused(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match=r"folder with a config\.json"):
        hub_model.load(name)


@pytest.mark.parametrize("name", ["some/other", "."])
def test_another_model_needs_pytorch(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "config.json").write_text("{}")
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(ValueError, match="pip install torch transformers"):
        hub_model.load(name)


class Hub(http.server.BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(self.path)
        content = (self.server.folder / self.path.split("/")[-1]).read_bytes()
        self.send_response(200)
        self.send_header("X-Repo-Commit", hub_files.REVISION)
        self.send_header("ETag", hashlib.sha256(content).hexdigest())
        if self.command == "GET" and self.path.endswith(".safetensors"):
            content = self.server.in_transit(content)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        return content

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(folder, tmp_path, monkeypatch):
    """Serves the tiny model."""
    with http.server.HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.folder, server.requests, server.in_transit = folder, [], bytes
        address = f"http://127.0.0.1:{server.server_port}"
        for name, value in {
            "ENDPOINT": address,
            "HUGGINGFACE_CO_URL_TEMPLATE": address
            + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DISABLE_TELEMETRY": False,
            "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
        }.items():
            monkeypatch.setattr(huggingface_hub.constants, name, value)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_the_default_is_downloaded_once_and_nothing_else(hub):
    name = hub_files.DEFAULT
    answers = hub_model.load(name).predict(*SIDES)
    pinned = f"/{name}/resolve/{hub_files.REVISION}"
    assert set(hub.requests) == {f"{pinned}/{file}" for file in FILES}
    hub.requests.clear()
    assert hub_model.load(name).predict(*SIDES) == answers
    assert not hub.requests


def test_the_default_is_known_by_its_name_or_its_files(hub, folder):
    assert judges.of_hub_model(hub_files.DEFAULT).is_default
    assert judges.of_hub_model(folder).is_default


def test_a_cut_download_is_not_kept(hub):
    hub.in_transit = lambda content: content[:-20]
    with pytest.raises(OSError, match="Could not download"):
        hub_model.load(hub_files.DEFAULT)
    hub.in_transit = bytes
    assert hub_model.load(hub_files.DEFAULT).predict(*SIDES)


def test_a_changed_download_is_refused(hub):
    hub.in_transit = lambda content: content[:-20] + bytes(20)
    with pytest.raises(OSError, match=r"checksum is wrong\. Delete .*models--"):
        hub_model.load(hub_files.DEFAULT)


def test_without_a_network_the_error_says_what_to_get(hub, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(OSError, match="put them in one folder") as caught:
        hub_model.load(hub_files.DEFAULT)
    for part in (*FILES, f"{hub_files.DEFAULT}/tree/{hub_files.REVISION}"):
        assert part in str(caught.value)


_ANSWER_FROM_THE_CACHE = """
import os, sys
os.environ["HF_HUB_CACHE"] = sys.argv[1]
from awe_keras.inference import hub_files, hub_model
model = hub_model.load(hub_files.DEFAULT)
(answer,) = model.predict(["A dog runs."], ["An animal moves."])
assert answer.label == "entailment"
assert not {"torch", "transformers", "onnx", "tensorflow"} & set(sys.modules)
"""


@pytest.mark.slow
def test_the_real_model_answers_as_its_original_does():
    try:
        import torch
        import transformers

        model = hub_model.load(hub_files.DEFAULT)
    except (ImportError, OSError) as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))
    # This is long enough for distances that share a bucket.
    source = "The café opens at 9:30.\n\n" + "Parking is free on Sundays. " * 25
    claims = ["The café opens at 9:30.", "It opens at noon.", "It sells tea."]
    answers = model.predict([source] * 3, claims)
    folder = hub_files.cached_default()
    huggingface_hub.hf_hub_download(
        hub_files.DEFAULT, "config.json", revision=hub_files.REVISION
    )
    original = transformers.AutoModelForSequenceClassification.from_pretrained(
        folder, dtype=torch.float32
    )
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    for claim, answer in zip(claims, answers, strict=True):
        inputs = tokenizer(source, claim, return_tensors="pt")
        row = original(**inputs).logits[0].softmax(0).tolist()
        expected = dict(
            zip(original.config.id2label.values(), row, strict=True)
        )
        assert answer.probabilities == pytest.approx(expected, abs=0.05)
    if offline.IS_POSSIBLE:
        cache = huggingface_hub.constants.HF_HUB_CACHE
        command = [sys.executable, "-c", _ANSWER_FROM_THE_CACHE, cache]
        assert offline.traces_of(command) == []
