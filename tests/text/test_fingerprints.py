import random

import tensorflow as tf

from awe_keras.text import fingerprints


def test_every_length_gets_tensorflows_hash():
    chance = random.Random(0)
    texts = [chance.randbytes(size) for size in [*range(1, 300), 4096] * 10]
    expected = tf.fingerprint(texts).numpy().view("<u8").ravel().tolist()
    assert list(map(fingerprints.fingerprint64, texts)) == expected
