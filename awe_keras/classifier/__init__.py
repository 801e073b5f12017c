"""The classifier, and how it opens a model on an engine."""

from awe_keras.classifier.entailment_classifier import EntailmentClassifier

__all__ = ["EntailmentClassifier"]
