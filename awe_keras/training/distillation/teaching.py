"""Adds made pairs to a training split, and a teacher's labels to its pairs."""

import dataclasses
import functools
from collections.abc import Callable, Container

from awe_keras._utils import console
from awe_keras.data import labels
from awe_keras.data.pairs import UNLABELLED, Pairs, Splits, joined
from awe_keras.inference.teacher import Teacher
from awe_keras.training.distillation.made_pairs import (
    kinds,
    neighbours,
    replacements,
    rules,
    sentences,
)
from awe_keras.training.recipes import Recipe

Weights = dict[str, float]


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
    made, notes = _made_pairs(splits, recipe)
    is_two_way = labels.class_names_of(gold) == labels.TWO_WAY
    train = joined([splits.train, *made])
    dev = splits.dev
    answers: dict[int, Weights] = {}
    if recipe.teacher:
        teacher = Teacher(recipe.teacher, recipe.teacher_int8)
        relabelled = (
            _relabelled(splits, is_two_way) if recipe.teacher_share else ()
        )
        answers = _answers(teacher, train, relabelled, is_two_way)
        notes.append(
            f"{len(answers):,} training pairs are model-labelled, by "
            f"{recipe.teacher}."
        )
        if is_two_way and UNLABELLED in splits.train.labels:
            notes.append(
                "No gold label is `contradiction`, so the model is two-way. "
                "For three classes, label one such pair."
            )
        if dev_answers := _answers(teacher, dev, (), is_two_way):
            dev = _filled(dev, dev_answers)
            notes.append(
                f"{len(dev_answers):,} dev pairs are model-labelled too, so "
                "accuracy on them is agreement with the teacher."
            )
    soft_labels = {
        row: _mixed(answer, train.labels[row], recipe.teacher_share)
        for row, answer in answers.items()
    }
    train = _filled(train, answers)
    if is_two_way:
        merged = list(map(labels.two_way, train.labels))
        train = dataclasses.replace(train, labels=merged)
    return dataclasses.replace(
        splits,
        train=train,
        dev=dev,
        notes=(*splits.notes, *notes),
        soft_labels=soft_labels,
    )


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


def _made_pairs(
    splits: Splits, recipe: Recipe
) -> tuple[list[Pairs], list[str]]:
    train = splits.train
    sources = functools.cache(lambda: sentences.by_source(splits))
    # The teacher's work is slow, so every seed gets the same pairs from it.
    makers: dict[str, tuple[int, Callable[[int], Pairs]]] = {
        "labelled by rule": (
            recipe.rule_pairs,
            lambda count: rules.make(sources(), count, recipe.seed),
        ),
        "from model-written word groups": (
            recipe.kind_pairs,
            lambda count: kinds.make(sources(), count, recipe.seed),
        ),
        "for the teacher": (
            recipe.teacher_pairs,
            lambda count: replacements.make(sources(), train, count, 0),
        ),
        "with a neighbouring premise": (
            recipe.neighbour_pairs,
            lambda count: neighbours.make(train, count, 0),
        ),
    }
    if not any(count for count, _ in makers.values()):
        return [], []
    console.say("Making pairs from the training text.")
    made = {
        purpose: make(count)
        for purpose, (count, make) in makers.items()
        if count
    }
    held_out = {
        pair
        for split in filter(None, (splits.dev, splits.test))
        for pair in zip(split.premises, split.hypotheses, strict=True)
    }
    kept = {
        purpose: pairs.take(
            row
            for row, pair in enumerate(
                zip(pairs.premises, pairs.hypotheses, strict=True)
            )
            if pair not in held_out
        )
        for purpose, pairs in made.items()
    }
    notes = [
        f"Made {len(p):,} pairs, {purpose}." for purpose, p in kept.items()
    ]
    return list(kept.values()), notes


def _answers(
    teacher: Teacher, pairs: Pairs, relabelled: Container[int], is_two_way: bool
) -> dict[int, Weights]:
    """Asks about the `relabelled` rows, and all that have no label."""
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
