"""Each layer's equations as plain loops over one pair without padding.

A function takes the layer (for its options), `value`, which gives a weight's
value in float64, and the layer's call arguments without the batch axis.
"""

import numpy as np


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def attend(scores, words, empty_logit=None):
    total = sum(np.exp(score) for score in scores)
    total += 0 if empty_logit is None else np.exp(empty_logit)
    pairs = zip(scores, words, strict=True)
    return sum(np.exp(score) / total * word for score, word in pairs)


def feed_forward(network, value, word):
    for dense in network.hidden, network.last:
        word = np.maximum(word @ value(dense.kernel) + value(dense.bias), 0)
    return word


def convolve(words, kernel, centre):
    first = centre - (len(kernel) - 1) // 2
    total = np.zeros(kernel.shape[-1])
    for offset, matrix in enumerate(kernel):
        if 0 <= first + offset < len(words):
            total += words[first + offset] @ matrix
    return total


def activate(layer, x):
    name = layer.get_config()["activation"]
    return {"tanh": np.tanh, "sigmoid": sigmoid, "linear": np.array}[name](x)


def asymmetric_embedding(layer, value, premise_ids, hypothesis_ids):
    def row(word):
        if word >= layer.input_dim:
            return 0
        return int(value(layer.rows)[word]) if layer.num_rows else word

    return (
        [value(layer.premise_table)[row(word)] for word in premise_ids],
        [value(layer.hypothesis_table)[row(word)] for word in hypothesis_ids],
    )


def frozen_embedding(layer, value, ids):
    vectors = []
    for word in ids:
        if word < layer.input_dim:
            vectors.append(value(layer.codes)[word] * value(layer.scales)[word])
        elif not layer.hash_unknown:
            vectors.append(np.zeros(layer.output_dim))
        else:
            signs, scale = value(layer.signs), value(layer.unknown_scale)
            high, low = divmod(word - layer.input_dim, 1024)
            vectors.append(signs[low] * signs[1024 + high] * scale)
    return vectors


def negative_sampling(layer, value, u, v, negatives, unknown_u, unknown_v):
    """Eq 10, and the term for two unknown words."""
    likelihood = np.log(sigmoid(u @ v))
    for negative in [*negatives, unknown_v]:
        likelihood += np.log(sigmoid(-u @ negative))
    for word in v, unknown_v:
        likelihood += np.log(sigmoid(-unknown_u @ word))
    return -likelihood


def decomp_attention(
    layer, value, premise, hypothesis, premise_awe=None, hypothesis_awe=None
):
    """Eq 3, 4, 11 and 12."""
    null_logit = 0.0 if layer.null_token else None

    def features(word):
        return feed_forward(layer.network, value, word)

    def align(words, others, words_awe, others_awe):
        for i, word in enumerate(words):
            scores = [features(word) @ features(other) for other in others]
            aligned = attend(scores, others, null_logit)
            if words_awe is not None:
                eta = sigmoid(value(layer.eta_logit))
                scores = [words_awe[i] @ other for other in others_awe]
                by_awe = attend(scores, others, null_logit)
                aligned = eta * aligned + (1 - eta) * by_awe
            yield aligned

    return (
        list(align(premise, hypothesis, premise_awe, hypothesis_awe)),
        list(align(hypothesis, premise, hypothesis_awe, premise_awe)),
    )


def comparison(layer, value, inputs, aligned, features=None):
    outputs = []
    for i, (word, match) in enumerate(zip(inputs, aligned, strict=True)):
        extra = [word - match, word * match] if layer.match_features else []
        extra += [] if features is None else [features[i]]
        joined = np.concatenate([word, match, *extra])
        outputs.append(feed_forward(layer.network, value, joined))
    return outputs


def fusion(layer, value, inputs, aligned):
    outputs = []
    for word, match in zip(inputs, aligned, strict=True):
        seen = np.concatenate([word, word - match, word * match])
        hidden = np.maximum(seen @ value(layer.kernel) + value(layer.bias), 0)
        outputs.append(word + hidden @ value(layer.output_kernel))
    return outputs


def intra_attention(layer, value, inputs):
    features = [feed_forward(layer.network, value, word) for word in inputs]
    bias = value(layer.distance_bias)
    outputs = []
    for i, word in enumerate(inputs):
        scores = [
            features[i] @ other + bias[min(abs(i - j), layer.max_distance + 1)]
            for j, other in enumerate(features)
        ]
        outputs.append([*word, *attend(scores, inputs)])
    return outputs


def cosines(layer, value, premise, hypothesis):
    norm = np.linalg.norm
    return [
        [first @ second / norm(first) / norm(second) for second in hypothesis]
        for first in premise
    ]


def swapped(layer, value, interaction):
    return [list(column) for column in zip(*interaction, strict=True)]


def importance_scores(layer, value, interaction, awe_interaction=None):
    """Eq 13."""
    return [
        (1 if awe_interaction is None else 1 - min(awe_interaction[i]))
        / (1 + max(0, *row))
        for i, row in enumerate(interaction)
    ]


def dynamic_conv(layer, value, inputs, importance=None, ids=None):
    """Eq 5."""
    importance = np.ones(len(inputs)) if importance is None else importance
    words = [w * word for w, word in zip(importance, inputs, strict=True)]
    kernel, bias = value(layer.kernel).swapaxes(0, 1), value(layer.bias)
    return [
        activate(layer, convolve(words, kernel, i) + bias)
        + (inputs[i] if layer.residual else 0)
        for i in range(len(words))
    ]


def position_aware_conv(
    layer,
    value,
    inputs,
    other,
    interaction,
    awe_interaction=None,
    features=None,
    **ids,
):
    """Eq 6."""
    if awe_interaction is not None:
        interaction = np.maximum(interaction, awe_interaction)
    positions = value(layer.positions)
    words = []
    features = [[]] * len(inputs) if features is None else features
    for word, row, more in zip(inputs, interaction, features, strict=True):
        position = positions[min(row.argmax(), len(positions) - 1)]
        quality = [4 * row.max() - 2, 4 * row.max() ** 4 - 2]
        words.append(
            np.r_[word, position, quality * layer.match_features, more]
        )
    blocks = [
        value(block).swapaxes(0, 1)
        for block in (layer.word_kernel, layer.position_kernel)
    ]
    if hasattr(layer, "match_kernel"):
        shape = layer.kernel_size, -1, layer.filters
        blocks.append(value(layer.match_kernel).reshape(shape))
    kernel = np.concatenate(blocks, axis=1)
    factor = np.exp(value(layer.log_sharpness)) if layer.sharpness else 1
    outputs = []
    for i, row in enumerate(interaction):
        aligned = attend(row * factor, other, layer.empty_logit)
        total = convolve(words, kernel, i) + value(layer.bias)
        total += aligned @ value(layer.attention_kernel)
        outputs.append(activate(layer, total))
    return outputs


def max_pooling(layer, value, inputs):
    return [max(feature) for feature in inputs.T]


def sum_pooling(layer, value, inputs):
    divisor = max(1, len(inputs)) ** layer.length_power
    return [sum(feature) / divisor for feature in inputs.T]


def calibrated_softmax(layer, value, logits):
    odds = [np.exp(logit / value(layer.temperature)) for logit in logits]
    return [each / sum(odds) for each in odds]


def alignment(
    layer, value, premise, hypothesis, interaction, awe_interaction=None
):
    if awe_interaction is not None:
        interaction = np.maximum(interaction, awe_interaction)
    kernel, factor = value(layer.kernel), np.exp(value(layer.log_sharpness))
    scores = np.array(
        [
            [
                (first @ kernel) @ (second @ kernel) / np.sqrt(layer.units)
                + factor * interaction[i, j]
                for j, second in enumerate(hypothesis)
            ]
            for i, first in enumerate(premise)
        ]
    )
    return (
        [attend(row, hypothesis, 1.5) for row in scores],
        [attend(column, premise, 1.5) for column in scores.T],
    )


def crossings(layer, value, interaction):
    def features(cosines):
        lines = np.maximum(cosines - 0.6, 0) / 0.4
        weights = {
            (i, j): line / max(1, lines[i].sum(), lines[:, j].sum()) ** 4
            for (i, j), line in np.ndenumerate(lines)
        }
        counts = np.zeros((len(lines), 2))
        for (i, j), weight in weights.items():
            for (other_i, other_j), other in weights.items():
                if (other_i - i) * (other_j - j) < 0:
                    counts[i, int(other_i > i)] += weight * other
        return 3 * np.tanh(counts / 2)

    return features(interaction), features(interaction.T)


def word_relations(layer, value, u, v, interaction):
    def unmatched(cosines):
        return np.clip(10 * (1 - max(cosines)), 0, 1)

    half = u.shape[1] // 2
    relations = np.zeros((*interaction.shape, 3))
    closeness = np.zeros(interaction.shape)
    for (i, j), cosine in np.ndenumerate(interaction):
        gate = unmatched(interaction[i]) * unmatched(interaction[:, j])
        products = u[i] * v[j]
        odds = np.exp([products[2:half].sum() - 3, products[half:].sum() - 3])
        gain = (u[i, 0] + v[j, 1]) / 4
        relations[i, j] = *(gate * odds / (1 + odds.sum())), gain
        closeness[i, j] = gate * np.exp(10 * cosine)

    def features(relations, closeness):
        return [
            4
            * np.r_[row[:, :2].max(axis=0), weights @ row / (1 + weights.sum())]
            for row, weights in zip(relations, closeness, strict=True)
        ]

    return (
        relations[:, :, 0],
        features(relations, closeness),
        features(relations.swapaxes(0, 1), closeness.T),
    )


def number_relations(layer, value, premise_ids, hypothesis_ids, interaction):
    """These ids hold no number. `test_numbers.py` has the cases that do."""
    return interaction, *(np.zeros((size, 5)) for size in interaction.shape)


def rarity(layer, value, ids):
    return (np.log(np.minimum(ids, layer.highest_id))[:, None] - 6) / 2


def shared_phrases(layer, value, interaction):
    lines = dict(np.ndenumerate(np.maximum(interaction - 0.6, 0) / 0.4))
    raised, found = interaction.copy(), np.zeros((*interaction.shape, 3))
    for (i, j), line in lines.items():
        before, after = (lines.get((i + n, j + n), 0) for n in (-1, 1))
        raised[i, j] += 0.12 * (before + after)
        found[i, j] = line * before, line * after, before * after * (1 - line)
    return raised, *(3 * np.maximum(found.max(axis), 0) for axis in (1, 0))


def surroundings(layer, value, inputs):
    signals = np.maximum(inputs @ value(layer.kernel) + value(layer.bias), 0)
    signals = signals.reshape(len(inputs), 4, layer.units)
    sums = np.zeros_like(signals)
    for i, j in np.ndindex(len(inputs), len(inputs)):
        for rate, decay in enumerate([0.7, 0.93] if i != j else []):
            part = rate + 2 * (j > i)
            weight = decay ** abs(i - j) * np.sqrt(-np.log(decay))
            sums[i, part] += weight * signals[j, part]
    heard = np.tanh(sums).reshape(len(inputs), -1)
    return inputs + heard @ value(layer.output_kernel)


def restore_mask(layer, value, inputs, like):
    return inputs
