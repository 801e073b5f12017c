"""Records version 2 of the model file and of the export, with their answers.

They stand for files that users have stored, so this ran once:
`python -m tests.compatibility.write_version_2`.
"""

import json
import shutil
import tempfile

from awe_keras import EntailmentClassifier
from tests import tiny

FOLDER = tiny.GOLDEN / "v2"
PREMISES = ["1,000 dogs can’t run.", "It is -5.", "Zyzzyva: “8%”", ""]
HYPOTHESES = [
    "A thousand animals run",
    "It is 5.",
    "zyzzyva 9 percent",
    "A cat",
]


def main():
    FOLDER.mkdir()
    train = tiny.splits().train
    rows = zip(train.premises, train.hypotheses, train.labels, strict=True)
    start = EntailmentClassifier.load(tiny.STACKED_RUN)
    tuned = start.fine_tune(
        list(rows), revision=2, epochs=3, learning_rate=0.02
    )
    tuned.save(FOLDER / "model.keras")
    with tempfile.TemporaryDirectory() as folder:
        shutil.make_archive(FOLDER / "export", "zip", tuned.export(folder))
    answers = [
        each.probabilities for each in tuned.predict(PREMISES, HYPOTHESES)
    ]
    (FOLDER / "probabilities.json").write_text(json.dumps(answers) + "\n")


if __name__ == "__main__":
    main()
