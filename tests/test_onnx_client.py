"""The JavaScript example gives Python's ids and answers."""

import json
import shutil
import subprocess
import unicodedata

import pytest

from awe_keras import EntailmentClassifier
from awe_keras.text.plain_tokenizer import PlainTokenizer
from scripts import offline
from tests import tiny

EXAMPLE = tiny.ROOT / "examples" / "onnx_client.mjs"
NODE = shutil.which("node")
TEXTS = [
    "Die STRAẞE, die Straße: ΟΔΟΣ, οδός, İstanbul ılık",
    "It can’t cost $1,200.50 on March 3rd, 2020 at 3:00 p.m., or minus five %",
    "犬が走る 😀 2½ ﬁnal\u00adly e\u0301 \u0378",
    "a" * 4095 + "犬",
    "",
]
# Takes the place of the example's last step.
_PRINT_IDS = """
const texts = JSON.parse(readFileSync(0, "utf8"));
console.log(JSON.stringify(texts.map((text) => [...idsOf(text).data])));
"""

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not (NODE and (EXAMPLE.parent / "node_modules").exists()),
        reason="Needs Node.js, and the packages that .ci/run installs.",
    ),
]


@pytest.fixture(scope="module", params=["general-1", "general-2"])
def folder(request, tmp_path_factory):
    classifier = EntailmentClassifier.load(request.param)
    return classifier.export(tmp_path_factory.mktemp("onnx"), format="onnx")


def test_it_prints_pythons_probabilities(folder):
    pair = "Die Straße kostet $1,200.", "Die STRASSE kostet 1200 dollars."
    lines = subprocess.check_output([NODE, EXAMPLE, folder, *pair], text=True)
    found = {k: float(v) for k, v in map(str.split, lines.splitlines())}
    expected = EntailmentClassifier.load(folder).predict(*pair).probabilities
    assert found == pytest.approx(expected, abs=1e-5)


def test_every_character_gets_pythons_ids(folder):
    # Newer characters depend on the version of Node.js.
    known = [
        character
        for character in map(chr, range(0x20000))
        if unicodedata.category(character) not in ("Cn", "Cs", "Co")
    ]
    texts = TEXTS + [
        "a".join(known[start : start + 16])
        for start in range(0, len(known), 16)
    ]
    program = EXAMPLE.read_text("utf-8").partition("const session")[0]
    output = subprocess.check_output(
        [NODE, "--input-type=module", "-e", program + _PRINT_IDS, "-", folder],
        input=json.dumps(texts).encode(),
        cwd=EXAMPLE.parent,
    )
    settings = json.loads((folder / "awe_keras.json").read_text("utf-8"))
    tokenizer = PlainTokenizer(
        (folder / "vocabulary.txt").read_text("utf-8").split("\n"),
        version=settings["tokenizer_version"],
    )
    differing = [
        text
        for text, ids in zip(texts, json.loads(output), strict=True)
        if ids != [*tokenizer.look_up(tokenizer.split(text)[0]), 0]
    ]
    assert differing == []


@pytest.mark.skipif(not offline.IS_POSSIBLE, reason="Needs Linux.")
def test_it_leaves_no_trace(folder):
    assert offline.traces_of([NODE, EXAMPLE, folder, "A dog.", "A pet."]) == []
