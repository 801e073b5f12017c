"""Why a model gave its answer for one pair."""

import dataclasses
import pathlib
from typing import Any

import numpy as np

from awe_keras._utils import files, installs, terminal
from awe_keras.applications.explain import heat_map_html, heat_maps
from awe_keras.data.labels import Prediction
from awe_keras.inference.engine import Engine

# The pair is scored once for each token, so the work grows with the cube of
# its length.
MAX_TOKENS = 512
_TITLES = {"similarity": "Similarity", "awe": "AWE"}
_SHOWN_EFFECTS = 8
_SHOWN_CHARACTERS = 200


@dataclasses.dataclass(frozen=True, eq=False)
class Explanation:
    """Why a model gave its answer. Print it, or `save` it as a picture.

    Attributes:
        alignments: The model's scores for each premise token and hypothesis
            token, under `similarity` and, if the model has AWE, under `awe`.
            A model of your own design has none.
        premise_effects, hypothesis_effects: For each token, how far the
            predicted class's probability falls when the token is left out. A
            negative effect speaks against the answer.
    """

    premise: str
    hypothesis: str
    prediction: Prediction
    premise_tokens: list[str]
    hypothesis_tokens: list[str]
    alignments: dict[str, np.ndarray]
    premise_effects: np.ndarray
    hypothesis_effects: np.ndarray

    def aligned(self, by: str = "similarity") -> list[tuple[str, str, float]]:
        """Lists each hypothesis token, its best match and their score."""
        if not self.alignments:
            raise ValueError(
                "This model has no alignments to show. Read `premise_effects` "
                "and `hypothesis_effects` instead."
            )
        if by not in self.alignments:
            raise ValueError(
                f"Expected `by` to be {' or '.join(self.alignments)} for this "
                f"model. Received: {by!r}."
            )
        if not self.premise_tokens:
            return []
        return [
            (token, self.premise_tokens[scores.argmax()], float(scores.max()))
            for token, scores in zip(
                self.hypothesis_tokens, self.alignments[by].T, strict=True
            )
        ]

    def to_dict(self) -> dict[str, Any]:
        """Returns the attributes in types that JSON can hold."""
        return {
            "premise": self.premise,
            "hypothesis": self.hypothesis,
            **dataclasses.asdict(self.prediction),
            "premise_tokens": self.premise_tokens,
            "hypothesis_tokens": self.hypothesis_tokens,
            "alignments": {
                by: scores.tolist() for by, scores in self.alignments.items()
            },
            "premise_effects": self.premise_effects.tolist(),
            "hypothesis_effects": self.hypothesis_effects.tolist(),
        }

    def save(self, path: files.PathLike) -> None:
        """Writes heat maps, as a `.png` or a self-contained `.html` page."""
        check_picture_name(path)
        picture = heat_maps.Picture(
            self._summary(),
            self._effect_title(),
            self.premise_tokens,
            self.hypothesis_tokens,
            {_TITLES[by]: scores.T for by, scores in self.alignments.items()},
            100 * self.premise_effects,
            100 * self.hypothesis_effects,
        )
        if _is_png(path):
            # Matplotlib is slow to import, and most callers never draw.
            from awe_keras.applications.explain import heat_map_png

            heat_map_png.save(picture, path)
        else:
            files.write_text(path, heat_map_html.page(picture))

    def __str__(self) -> str:
        parts = [terminal.table(self._summary(), "<<")]
        if self.alignments and self.premise_tokens and self.hypothesis_tokens:
            parts.append(self._alignment_table())
        if self.premise_tokens or self.hypothesis_tokens:
            parts.append(f"{self._effect_title()}\n{self._effect_table()}")
        return "\n\n".join(parts)

    def _summary(self) -> list[tuple[str, str]]:
        label = self.prediction.label
        answer = f"{label} ({self.prediction.probabilities[label]:.1%})"
        lines = [
            ("Premise", self.premise),
            ("Hypothesis", self.hypothesis),
            ("Answer", answer),
        ]
        if self.prediction.truncated:
            lines.append(("Truncated", "The model read only the start."))
        return [
            (name, terminal.printable(text, _SHOWN_CHARACTERS) or "(empty)")
            for name, text in lines
        ]

    def _effect_title(self) -> str:
        label = terminal.printable(self.prediction.label)
        return f"Effect: points of P({label}) lost when a word is left out"

    def _alignment_table(self) -> str:
        lines = [["Hypothesis word"]]
        lines += [[heat_maps.short(token)] for token in self.hypothesis_tokens]
        for by, matrix in self.alignments.items():
            lines[0] += [_TITLES[by], "Score"]
            for line, scores in zip(lines[1:], matrix.T, strict=True):
                if (best := heat_maps.best_place(scores)) is None:
                    line += ["", ""]
                else:
                    token = heat_maps.short(self.premise_tokens[best])
                    line += [token, f"{scores[best]:z.2f}"]
        return terminal.table(lines, "<" + "<>" * len(self.alignments))

    def _effect_table(self) -> str:
        places = [
            (heat_maps.short(token), f"{role} {place}")
            for role, tokens in (
                ("premise", self.premise_tokens),
                ("hypothesis", self.hypothesis_tokens),
            )
            for place, token in enumerate(tokens, start=1)
        ]
        effects = np.append(self.premise_effects, self.hypothesis_effects)
        strongest = np.argsort(-np.abs(effects), kind="stable")
        lines = [
            (*places[index], f"{100 * effects[index]:+z.1f}")
            for index in strongest[:_SHOWN_EFFECTS]
        ]
        return terminal.table([("Word", "Place", "Effect"), *lines], "<<>")


def explain(premise: str, hypothesis: str, engine: Engine) -> Explanation:
    """Aligns the words, and scores the pair without each of them in turn."""
    if not (isinstance(premise, str) and isinstance(hypothesis, str)):
        raise ValueError(
            "Expected one premise and one hypothesis, as strings. Received: "
            f"{type(premise).__name__} and {type(hypothesis).__name__}."
        )
    first, second, scores = engine.alignments(premise, hypothesis)
    if len(first) + len(second) > MAX_TOKENS:
        raise ValueError(
            f"Expected a pair of at most {MAX_TOKENS} tokens to explain. "
            f"Received: {len(first) + len(second):,}."
        )
    # The variants are made of the tokens that the model read. Otherwise,
    # leaving a token out of a truncated text would let a later one in.
    read = " ".join(first), " ".join(second)
    pairs = [(premise, hypothesis), read]
    pairs += [(text, read[1]) for text in _without_each(first)]
    pairs += [(read[0], text) for text in _without_each(second)]
    probabilities, truncated = engine.score(*zip(*pairs, strict=True))
    sureness = probabilities[:, probabilities[0].argmax()]
    effects = sureness[1] - sureness[2:]
    return Explanation(
        premise,
        hypothesis,
        Prediction.of(
            engine.class_names, probabilities[0].tolist(), bool(truncated[0])
        ),
        first,
        second,
        scores,
        effects[: len(first)],
        effects[len(first) :],
    )


def check_picture_name(path: files.PathLike) -> None:
    if pathlib.Path(path).suffix.lower() not in (".png", ".html", ".htm"):
        raise ValueError(
            "Expected a file name that ends in .png or .html. "
            f"Received: {path}."
        )
    if _is_png(path):
        installs.require_pictures()


def _is_png(path: files.PathLike) -> bool:
    return pathlib.Path(path).suffix.lower() == ".png"


def _without_each(tokens: list[str]) -> list[str]:
    return [
        " ".join(tokens[:place] + tokens[place + 1 :])
        for place in range(len(tokens))
    ]
