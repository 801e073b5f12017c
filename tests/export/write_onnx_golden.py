"""Records an ONNX folder: `python -m tests.export.write_onnx_golden`.

Run it once for each new format. The answers are TensorFlow's.
"""

import json

from awe_keras import EntailmentClassifier
from awe_keras.inference.onnx import onnx_model
from tests import tiny
from tests.export.write_golden import TEXTS


def main():
    folder = tiny.GOLDEN / f"onnx_v{onnx_model.FORMAT_VERSION}"
    folder.mkdir()
    classifier = EntailmentClassifier.load(tiny.STACKED_RUN)
    classifier.export(folder, format="onnx")
    pairs = zip(*TEXTS.values(), strict=True)
    answers = [classifier.explain(*pair).to_dict() for pair in pairs]
    (folder / "answers.json").write_text(json.dumps(answers) + "\n")


if __name__ == "__main__":
    main()
