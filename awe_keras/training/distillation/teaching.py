"""Adds made pairs to a training split, and a teacher's labels to its pairs."""

import dataclasses
from collections.abc import Container

from awe_keras._utils import console
from awe_keras.data import labels
from awe_keras.data.pairs import UNLABELLED, Pairs, Splits, joined
from awe_keras.inference.teacher import Teacher
from awe_keras.training.distillation.made_pairs import (
    english,
    kinds,
    neighbours,
    replacements,
    rules,
)
from awe_keras.training.recipes import Recipe

# A weight for each label of one pair.
Weights = dict[str, float]
# Pairs are made from sentences with this many words.
_LENGTHS = range(3, 26)


def enriched(splits: Splits, recipe: Recipe) -> Splits:
    """Adds made pairs and the teacher's labels. The test split is unchanged."""
    if not recipe.adds_labels:
        return splits
    gold = set(splits.train.labels + splits.dev.labels) - {UNLABELLED}
    tested = splits.test.labels if splits.test else []
    if own := gold.union(tested) - set(labels.STANDARD):
        raise ValueError(
            "A teacher and made pairs need the standard labels. The data "
            f"has: {', '.join(sorted(own)[:5])}."
        )
    is_two_way = labels.class_names_of(gold) == labels.TWO_WAY
    taught = _with_made_pairs(splits, recipe)
    if recipe.teacher:
        relabelled = (
            _relabelled(splits, is_two_way) if recipe.teacher_share else ()
        )
        taught = _with_teachers_labels(taught, recipe, relabelled, is_two_way)
        if is_two_way and UNLABELLED in splits.train.labels:
            taught = _noted(
                taught,
                "No gold label is `contradiction`, so the model is two-way. "
                "For three classes, label one such pair.",
            )
    if is_two_way:
        merged = list(map(labels.two_way, taught.train.labels))
        train = dataclasses.replace(taught.train, labels=merged)
        taught = dataclasses.replace(taught, train=train)
    return taught


def _with_made_pairs(splits: Splits, recipe: Recipe) -> Splits:
    train, made = splits.train, {}
    if recipe.rule_pairs or recipe.kind_pairs or recipe.teacher_pairs:
        console.say("Making pairs from the training text.")
        sources = sentences_by_source(splits)
    if count := recipe.rule_pairs:
        made["labelled by rule"] = rules.make(sources, count, recipe.seed)
    if count := recipe.kind_pairs:
        pairs = kinds.make(sources, count, recipe.seed)
        made["from model-written word groups"] = pairs
    # The teacher is slow, so runs of every seed ask it about the same pairs.
    if count := recipe.teacher_pairs:
        made["for the teacher"] = replacements.make(sources, train, count, 0)
    if count := recipe.neighbour_pairs:
        made["with a neighbouring premise"] = neighbours.make(train, count, 0)
    held_out = set(_texts_of(splits.dev))
    if splits.test:
        held_out.update(_texts_of(splits.test))
    for purpose, pairs in made.items():
        rows = enumerate(_texts_of(pairs))
        kept = pairs.take(row for row, pair in rows if pair not in held_out)
        train = joined([train, kept])
        splits = _noted(splits, f"Made {len(kept):,} pairs, {purpose}.")
    return dataclasses.replace(splits, train=train)


def sentences_by_source(splits: Splits) -> list[list[english.Words]]:
    """Returns each data set's plain statements, from its training split."""
    found = []
    for part in map(splits.train.take, splits.source_rows()):
        texts = dict.fromkeys(part.premises + part.hypotheses)
        sentences = map(english.words_of, texts)
        if plain := [words for words in sentences if len(words) in _LENGTHS]:
            found.append(plain)
    if not found:
        raise ValueError(
            "No pair can be made: the training data has no plain English "
            f"sentence of {_LENGTHS[0]} to {_LENGTHS[-1]} words."
        )
    return found


def _with_teachers_labels(
    splits: Splits, recipe: Recipe, relabelled: Container[int], is_two_way: bool
) -> Splits:
    teacher = Teacher(str(recipe.teacher), recipe.teacher_int8)
    answers = _answers(teacher, splits.train, relabelled, is_two_way)
    splits = _noted(
        splits,
        f"{len(answers):,} training pairs are model-labelled, by "
        f"{recipe.teacher}.",
    )
    if dev_answers := _answers(teacher, splits.dev, (), is_two_way):
        splits = _noted(
            splits,
            f"{len(dev_answers):,} dev pairs are model-labelled too, so "
            "accuracy on them is agreement with the teacher.",
        )
    return dataclasses.replace(
        splits,
        train=_filled(splits.train, answers),
        dev=_filled(splits.dev, dev_answers),
        soft_labels={
            row: _mixed(answer, splits.train.labels[row], recipe.teacher_share)
            for row, answer in answers.items()
        },
    )


def _noted(splits: Splits, note: str) -> Splits:
    """Shows a note, and keeps it for the run's metrics."""
    console.warn(note)
    return dataclasses.replace(splits, notes=(*splits.notes, note))


def _texts_of(pairs: Pairs) -> list[tuple[str, str]]:
    return list(zip(pairs.premises, pairs.hypotheses, strict=True))


def _relabelled(splits: Splits, is_two_way: bool) -> set[int]:
    """Returns the rows whose gold label is mixed with the teacher's.

    A two-way data set that is joined with three-way ones is left out, because
    its idea of entailment can be looser than the teacher's.
    """
    rows: set[int] = set()
    for source in splits.source_rows():
        found = {splits.train.labels[row] for row in source}
        if is_two_way or labels.NOT_ENTAILMENT not in found:
            rows.update(source)
    return rows


def _answers(
    teacher: Teacher, pairs: Pairs, relabelled: Container[int], is_two_way: bool
) -> dict[int, Weights]:
    """Asks the teacher about the `relabelled` rows and the unlabelled ones."""
    rows = [
        row
        for row, label in enumerate(pairs.labels)
        if row in relabelled or label == UNLABELLED
    ]
    asked = pairs.take(rows)
    answers = [
        each.probabilities
        for each in teacher.predict(asked.premises, asked.hypotheses)
    ]
    if is_two_way:
        entailed = (each[labels.ENTAILMENT] for each in answers)
        answers = [
            dict(zip(labels.TWO_WAY, (p, 1 - p), strict=True)) for p in entailed
        ]
    return dict(zip(rows, answers, strict=True))


def _filled(pairs: Pairs, answers: dict[int, Weights]) -> Pairs:
    """Gives each pair without a label the teacher's most probable one."""
    filled = [
        label or max(answers[row], key=answers[row].__getitem__)
        for row, label in enumerate(pairs.labels)
    ]
    return dataclasses.replace(pairs, labels=filled)


def _mixed(answer: Weights, gold: str, share: float) -> Weights:
    if gold == UNLABELLED:
        return answer
    weights = {label: share * p for label, p in answer.items()}
    return weights | {gold: weights.get(gold, 0) + 1 - share}
