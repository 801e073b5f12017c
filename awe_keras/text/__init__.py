"""From text to word ids and word vectors."""

from awe_keras.text.tokenizer import Tokenizer
from awe_keras.text.word_vectors import WordVectors

__all__ = ["Tokenizer", "WordVectors"]
