"""The keyword arguments of `train` and `fine_tune`, for editors.

`python -m scripts.build_setting_types` writes this file. Do not edit it.
"""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypedDict

from awe_keras.text.vectors.word_vectors import WordVectors


class FileSettings(TypedDict, total=False):
    premise_column: str | None
    """The name of the premise column, or its number counted from 1."""
    hypothesis_column: str | None
    """The name of the hypothesis column, or its number counted from 1."""
    label_column: str | None
    """The name of the label column, or its number counted from 1."""
    label_names: Sequence[str]
    """The names of the labels 0, 1 and so on."""
    label_map: Mapping[Any, str | None] | str
    """What your labels mean, as in yes=entailment,no=not_entailment."""
    encoding: str | None
    """The input's encoding, such as cp1252. Unicode files need none."""


class TableSettings(FileSettings, total=False):
    word_vectors: str | PathLike[str] | WordVectors
    """builtin (the default), a vector file, or a name like glove.840B.300d."""
    max_length: int
    """The most tokens to read of a sentence. The rest is cut off."""
    added_words: int
    """The most words of the training data to add to the vocabulary."""
    entailment_label: str | None
    """Which of your own labels means entailment."""
    awe_method: Literal["paper", "counts"]
    """How the asymmetric word embeddings (AWE) are learned."""
    awe_dim: int
    """The width of the AWE vectors under the paper method."""
    counts_dim: int
    """The width of the AWE vectors under the counts method."""
    wordnet: str | PathLike[str] | None
    """A folder of WordNet 3.0, whose word pairs AWE also learns."""
    left_out_pairs: str | PathLike[str] | None
    """A file of word pairs that the tables must not learn."""
    positive_threshold: float
    """In entailments, word pairs above this cosine are mined (T+)."""
    negative_threshold: float
    """In neutral pairs, word pairs above this cosine are excluded (T-)."""
    seed: int
    """The same seed gives the same result."""


class TrainSettings(TableSettings, total=False):
    model: str | Callable[..., Any]
    """deiste, decomp_att, stacked, or a builder."""
    recipe: Literal["tuned", "paper"]
    """The settings to start from: tuned (the default) or paper."""
    callbacks: Sequence[Any]
    """A list of Keras callbacks."""
    output_dir: str | PathLike[str] | None
    """Where the run is stored, so that it resumes."""
    overwrite: bool
    """Replace the run in `output_dir`."""
    awe: bool
    """Use asymmetric word embeddings (AWE). They are on by default."""
    awe_vectors: str | PathLike[str] | None
    """Use existing AWE tables: general, or another run's folder."""
    init_from: str | PathLike[str] | None
    """The model to fine-tune: a preset, a run folder or a .keras file."""
    relearn_awe: bool
    """When fine-tuning, learn new AWE tables from your data."""
    teacher: str | PathLike[str] | None
    """A Hugging Face model that labels the training pairs."""
    teacher_int8: bool
    """Run the teacher in 8-bit integers, which is faster on a CPU."""
    teacher_share: float
    """How much the teacher's label counts in a pair that has a gold label."""
    teacher_pairs: int
    """How many pairs to make by changing words, for the teacher to label."""
    neighbour_pairs: int
    """How many pairs to make with a similar premise, for the teacher."""
    rule_pairs: int
    """How many extra pairs to make by rules such as negation."""
    kind_pairs: int
    """How many extra pairs to make by swapping in a related word."""
    epochs: int
    """Passes over the training data."""
    batch_size: int
    """The pairs in one training step, summed over all devices."""
    learning_rate: float
    """The highest learning rate of the schedule."""
    balance_classes: bool | None
    """Make each class count the same. Default: only if a class is rare."""
    precision: Literal["float32", "mixed_float16", "mixed_bfloat16"]
    """The precision to train in. Saved models are always float32."""
    xla: bool
    """Compile training with XLA."""
    filters: int
    """The width of both convolutions."""
    dropout: float
    """The dropout rate."""
    units: int
    """The width of the hidden layers."""
    intra_attention: bool
    """Let each sentence attend to itself."""
    blocks: int
    """How many times to align the sentences."""
    vector_dropout: float
    """The dropout rate of the word vectors."""
    revision: int
    """1, or 2 to also compare numbers and match whole phrases."""
