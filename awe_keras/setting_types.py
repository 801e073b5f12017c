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
    """The input's encoding, such as cp1252, unless it is UTF-8, -16 or -32."""


class TableSettings(FileSettings, total=False):
    word_vectors: str | PathLike[str] | WordVectors
    """builtin (the default), a file, or a name: glove.840B.300d."""
    vector_length: float | None
    equal_lengths: bool
    max_length: int
    """Tokens kept from a sentence."""
    added_words: int
    """Most training words to add to the vectors."""
    entailment_label: str | None
    """The positive class of your own label set."""
    awe_method: Literal["paper", "counts"]
    """How AWE is mined and trained."""
    awe_shuffled: bool
    awe_dim: int
    """Width of the paper's tables."""
    counts_dim: int
    """Width of the counts tables."""
    wordnet: str | PathLike[str] | None
    """WordNet's folder, for the tables too."""
    left_out_pairs: str | PathLike[str] | None
    """A file of word pairs that the tables must not learn."""
    positive_threshold: float
    """The paper's T+."""
    negative_threshold: float
    """The paper's T-."""
    seed: int
    """The same seed gives the same result."""


class TrainSettings(TableSettings, total=False):
    model: str | Callable[..., Any]
    """deiste, decomp_att, stacked, or a builder."""
    recipe: Literal["tuned", "paper"]
    """The starting settings: tuned (the default), or those of the paper."""
    callbacks: Sequence[Any]
    """Keras's callbacks."""
    output_dir: str | PathLike[str] | None
    """Where the run is stored, so that it resumes."""
    overwrite: bool
    """Replace the run in `output_dir`."""
    awe: bool
    """Use AWE (the default)."""
    awe_vectors: str | PathLike[str] | None
    """general, or another run's tables."""
    init_from: str | PathLike[str] | None
    """A preset, run or model to tune."""
    relearn_awe: bool
    """Fine-tune with new AWE tables."""
    teacher: str | PathLike[str] | None
    """A Hugging Face model to label pairs."""
    teacher_int8: bool
    """Run the teacher as int8 ONNX."""
    teacher_share: float
    """The teacher's weight beside a gold label."""
    teacher_pairs: int
    """Pairs to make for the teacher."""
    neighbour_pairs: int
    """Hypotheses to pair anew, for the teacher."""
    rule_pairs: int
    """Pairs to make and label by rule."""
    kind_pairs: int
    """Pairs to make from word groups."""
    epochs: int
    """Passes over the training data."""
    batch_size: int
    """Pairs a step, on all devices."""
    learning_rate: float
    """The rate at its peak."""
    optimizer: Literal["adam", "adagrad", "muon"]
    adagrad_start: float
    fewest_steps: int
    average_decay: float
    balance_classes: bool | None
    """Make each class count the same. Default: if one is rare."""
    precision: Literal["float32", "mixed_float16", "mixed_bfloat16"]
    """The precision to train in. Saved models are always float32."""
    xla: bool
    """Compile training with XLA."""
    filters: int
    """Width of both convolutions."""
    dropout: float
    """The dropout rate."""
    units: int
    """Width of the hidden layers."""
    intra_attention: bool
    """Attend within sentences too."""
    blocks: int
    """Rounds of alignment."""
    vector_dropout: float
    """Dropout on word vectors."""
    revision: int
    """1, or 2 to also compare numbers and match whole phrases."""
