"""Asks a model in TF Serving.

Example: python serving_client.py http://localhost:8501/v1/models/general
"""

import sys

from awe_keras import ServingClient

PREMISE = "A puppy runs in the park."
HYPOTHESES = ["A dog runs.", "A cat sleeps."]

if __name__ == "__main__":
    with ServingClient(sys.argv[1], timeout=10) as client:
        answers = client.predict([PREMISE] * len(HYPOTHESES), HYPOTHESES)
    for hypothesis, answer in zip(HYPOTHESES, answers, strict=True):
        print(hypothesis, answer.label)
