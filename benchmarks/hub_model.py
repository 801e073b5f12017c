"""Measures the default second opinion, and compares it with the original.

Example: python -m benchmarks.hub_model dev_matched.jsonl.gz answers/*.jsonl.gz

The original needs awe_keras[teachers]. Its answers are kept for the next run.
"""

import argparse
import collections
import gzip
import json
import pathlib
import random
import resource
import statistics
import sys
import time

import numpy as np

from awe_keras._utils import console
from awe_keras.data import labels, pair_files
from awe_keras.inference import hub_files, hub_model
from awe_keras.inference.teacher import Teacher

# Together these make about 150 tokens.
_SOURCE_WORDS, _CLAIM_WORDS = 85, 30
_TIMED_TOKENS = 150

_Pair = tuple[str, str]


def _claim_with_evidence(line: str) -> _Pair:
    """The claim's first sentence, and the part of the source most like it."""
    row = json.loads(line)
    claim = row["claim"].split(". ")[0].split()[:_CLAIM_WORDS]
    words = row["source"].split()
    windows = (
        words[start : start + _SOURCE_WORDS]
        for start in range(0, max(1, len(words) - _SOURCE_WORDS), 10)
    )
    best = max(windows, key=lambda window: len({*claim} & {*window}))
    return " ".join(best), " ".join(claim)


def _sample(options: argparse.Namespace) -> dict[str, list[_Pair]]:
    generator = random.Random(0)
    read = pair_files.read_pairs(options.pairs)
    pairs = list(zip(read.premises, read.hypotheses, strict=True))
    lines = []
    for path in options.answers:
        with gzip.open(path, "rt", encoding="utf-8") as file:
            lines += generator.sample(list(file), options.rows)
    claims = map(_claim_with_evidence, generator.sample(lines, options.rows))
    return {
        "Sentence pairs": generator.sample(pairs, options.rows),
        "Claims": list(claims),
    }


def _timed() -> hub_model.DefaultModel | Teacher:
    start = time.perf_counter()
    model = hub_model.load(hub_files.DEFAULT, threads=1)
    print(f"Loading: {time.perf_counter() - start:.2f} s")
    # Each of these words is one token, and a pair has three more.
    premise, hypothesis = "word " * (_TIMED_TOKENS - 23), "word " * 20
    times = []
    for _ in range(9):
        start = time.thread_time()
        model.predict([premise], [hypothesis])
        times.append(1000 * (time.thread_time() - start))
    print(f"{_TIMED_TOKENS} tokens: {statistics.median(times):.0f} ms of CPU")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"Peak memory: {peak / 1024:.0f} MB")
    return model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=pathlib.Path, help="Labelled pairs.")
    parser.add_argument(
        "answers", nargs="+", help="Gzipped JSON lines of `source` and `claim`."
    )
    parser.add_argument("--rows", type=int, default=100, help="Of each kind.")
    options = parser.parse_args()
    model, original = _timed(), Teacher(hub_files.DEFAULT)
    for kind, pairs in _sample(options).items():
        sides = list(zip(*pairs, strict=True))
        ours, theirs = model.predict(*sides), original.predict(*sides)
        # The original is given fewer tokens, so it may have read another text.
        both = [
            (a, b) for a, b in zip(ours, theirs, strict=True) if not b.truncated
        ]
        gaps = [
            a.probabilities[labels.ENTAILMENT]
            - b.probabilities[labels.ENTAILMENT]
            for a, b in both
        ]
        print(
            f"{kind}: {sum(a.label == b.label for a, b in both)} of "
            f"{len(both)} labels are the same. The probability of entailment "
            f"differs by {np.abs(gaps).mean():.4f} on average and "
            f"{np.abs(gaps).max():.3f} at most. The original's labels: "
            f"{dict(collections.Counter(each.label for _, each in both))}"
        )


if __name__ == "__main__":
    sys.exit(console.run_command(main))
