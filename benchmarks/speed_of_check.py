"""Times `check` beside the transformer, which is handed the same evidence.

Example: python -m benchmarks.speed_of_check
"""

import argparse
import os
import statistics
import sys
import time

from awe_keras import EntailmentClassifier
from awe_keras._utils import console
from benchmarks import grounding_sets, peer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    grounding_sets.add_data_flag(parser)
    parser.add_argument("--model", default="general")
    parser.add_argument("--answers", type=int, default=12, help="In a round.")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    rows = grounding_sets.read(options.data_dir, [grounding_sets.ANSWERS])
    # One answer for each source, so that no call finds its source indexed.
    first, *rows = {row.source: row for row in rows}.values()
    rows = rows[:: max(1, len(rows) // (options.answers * options.rounds))]
    classifier = EntailmentClassifier.load(options.model)
    classifier.check(first.source, first.claim)
    threads = os.cpu_count() or 1
    transformer = peer.OnnxPeer(peer.int8_file(), peer.BATCH_SIZE, threads)

    ratios = []
    for turn in range(options.rounds):
        began = time.perf_counter()
        verdicts = [
            verdict
            for row in rows[turn :: options.rounds][: options.answers]
            for verdict in classifier.check(row.source, row.claim)
        ]
        ours = time.perf_counter() - began
        evidence = [verdict.evidence for verdict in verdicts]
        (theirs,) = transformer.timed(evidence, [v.claim for v in verdicts])[1]
        ratios.append(theirs / ours)
        print(
            f"{len(verdicts)} claims: {len(verdicts) / ours:.0f} a second, "
            f"and the peer {len(verdicts) / theirs:.1f}."
        )
    print(f"`check` is {statistics.median(ratios):.1f} times as fast.")


if __name__ == "__main__":
    sys.exit(console.run_command(main))
