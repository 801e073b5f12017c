import subprocess
import sys

from tests import tiny

_FORK_WHILE_THREADS_PREDICT = """
import os, signal, threading
from awe_keras import EntailmentClassifier

classifier = EntailmentClassifier.load()
done = threading.Event()

def predict(number):
    classifier.predict(f"Order {number} costs ${number}.50.", "It is paid.")

def keep_predicting():
    for number in range(10**9):
        if done.is_set():
            return
        predict(number)

for _ in range(3):
    threading.Thread(target=keep_predicting).start()
try:
    for _ in range(40):
        if not (child := os.fork()):
            signal.alarm(60)
            predict(3)
            os._exit(0)
        assert os.waitpid(child, 0)[1] == 0, "The child hung."
finally:
    done.set()
"""


def test_a_child_answers_though_other_threads_were_predicting():
    command = [sys.executable, "-c", _FORK_WHILE_THREADS_PREDICT]
    result = subprocess.run(command, cwd=tiny.ROOT, capture_output=True)
    assert result.returncode == 0, result.stderr.decode()
