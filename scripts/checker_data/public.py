"""Rows from public sets of answers, and of sentence pairs."""

import gzip
import json
import pathlib
import random
from collections.abc import Iterator

from awe_keras.data import labels
from awe_keras.data.answer_rows import AnswerRow

# The most rows of each file in answers/.
ANSWERS = {
    "ragtruth_train": 3151,
    "d2t_eval": 600,
    "defacto": 3000,
    "bump": 1035,
    "cliff": 578,
    "xsum_hallucinations": 300,
    "diasumfact_qmsum": 165,
    "qa_feedback": 495,
    "ragbench_covidqa": 600,
    "mtrag": 300,
    "expertqa": 1688,
    "attributionbench": 1899,
    "factcg_doc": 2060,
    "clapnq_quotesum": 300,
    "dart": 422,
    "e2e": 800,
}
# The pairs of each file in more/.
PAIRS = {
    "multinli": 4000,
    "fever": 1500,
    "wanli": 1500,
    "inli": 1500,
    "semi_auto_wiki": 1500,
    "cad_snli": 2000,
    "paws_wiki": 1500,
    "infotabs": 2000,
    "boolq": 1500,
}
# The labels of these domains are the noisiest.
_NOISY_DOMAINS = ("openweather", "owid")


def answers(data_dir: pathlib.Path, name: str) -> Iterator[AnswerRow]:
    with gzip.open(data_dir / "answers" / f"{name}.jsonl.gz") as lines:
        for row in map(json.loads, lines):
            if row.get("domain") not in _NOISY_DOMAINS:
                yield AnswerRow(*map(row.get, AnswerRow._fields))


def pairs(
    data_dir: pathlib.Path, name: str, generator: random.Random
) -> Iterator[AnswerRow]:
    path = data_dir / "more" / f"{name}.tsv.gz"
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        found = [line.rstrip("\n").split("\t") for line in lines]
    # Half of the pairs follow, as about half of the written claims do.
    for follows in (True, False):
        own = [row for row in found if (row[2] == labels.ENTAILMENT) == follows]
        for premise, hypothesis, label in generator.sample(
            own, PAIRS[name] // 2
        ):
            if name == "boolq":  # The hypothesis is a question.
                says_yes = generator.random() < 0.5
                question = f"{hypothesis.capitalize()}?"
                claim = "Yes." if says_yes else "No."
                is_right = says_yes == follows
                yield AnswerRow(
                    premise, claim, is_right, question, None, True, False
                )
                continue
            is_two_way = label == labels.NOT_ENTAILMENT
            contradicted = None if is_two_way else label == labels.CONTRADICTION
            yield AnswerRow(
                premise, hypothesis, follows, None, None, contradicted, False
            )
