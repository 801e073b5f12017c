"""Fine-tunes a small transformer on a data set, for use as `--teacher`.

Example: python -m scripts.tune_teacher scitail runs/scitail_teacher
"""

import argparse
import pathlib
import random
import sys

from awe_keras._utils import console, files
from awe_keras.data import datasets, labels
from awe_keras.data.pairs import Pairs
from awe_keras.inference.teacher import Teacher

# Already trained to compare two texts, and quick on a CPU.
_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"
_BATCH_SIZE = 32
_POOL_ROWS = 20 * _BATCH_SIZE
_LEARNING_RATE = 1e-4
_MOST_TOKENS = 128


def _batches(train: Pairs, seed: int) -> list[Pairs]:
    """One epoch, in batches of similar length."""
    generator = random.Random(seed)
    rows = generator.sample(range(len(train)), len(train))
    batches = []
    for start in range(0, len(rows), _POOL_ROWS):
        pool = sorted(
            rows[start : start + _POOL_ROWS],
            key=lambda row: len(train.premises[row] + train.hypotheses[row]),
        )
        batches += [
            train.take(pool[first : first + _BATCH_SIZE])
            for first in range(0, len(pool), _BATCH_SIZE)
        ]
    return generator.sample(batches, len(batches))


def tune(train: Pairs, folder: pathlib.Path, seed: int) -> None:
    import torch
    import transformers

    torch.manual_seed(seed)
    names = labels.class_names_of(train.labels)
    tokenizer = transformers.AutoTokenizer.from_pretrained(_ENCODER)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        _ENCODER,
        id2label=dict(enumerate(names)),
        label2id={name: place for place, name in enumerate(names)},
        ignore_mismatched_sizes=True,
        # One epoch does not overfit, and dropout is slow on a CPU.
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
    ).train()
    model.get_input_embeddings().requires_grad_(False)
    batches = _batches(train, seed)
    optimizer = torch.optim.AdamW(
        model.parameters(), _LEARNING_RATE, fused=True
    )
    schedule = transformers.get_linear_schedule_with_warmup(
        optimizer, len(batches) // 10, len(batches)
    )
    with console.progress("Tuning", len(train), "pair") as bar:
        for batch in batches:
            inputs = tokenizer(
                batch.premises,
                batch.hypotheses,
                padding=True,
                truncation=True,
                max_length=_MOST_TOKENS,
                return_tensors="pt",
            )
            gold = torch.tensor(list(map(names.index, batch.labels)))
            model(**inputs, labels=gold).loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            bar.update(len(batch))
    with files.atomic_path(folder) as partial:
        model.save_pretrained(partial)
        tokenizer.save_pretrained(partial)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", choices=datasets.NAMES)
    parser.add_argument("folder", type=pathlib.Path)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.folder.exists():
        raise ValueError(f"{options.folder} exists already.")
    splits = datasets.load_splits([options.dataset])
    tune(splits.train, options.folder, options.seed)
    dev = splits.dev
    answers = Teacher(options.folder).predict(dev.premises, dev.hypotheses)
    right = sum(
        answer.label == gold
        for answer, gold in zip(answers, dev.labels, strict=True)
    )
    print(f"Dev accuracy: {right / len(dev):.2%} of {len(dev):,} pairs")


if __name__ == "__main__":
    sys.exit(console.run_command(main))
