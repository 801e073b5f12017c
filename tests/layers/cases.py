"""The table of layers under test.

A case that is named after its class sets every option to something other than
the default, and goes through the whole conformance test.
"""

import dataclasses

from awe_keras import layers
from tests.layers import equations
from tests.layers.harness import Case

_PAIR = {
    "premise": "bpd",
    "hypothesis": "bhd",
    "premise_mask": "mask:bp",
    "hypothesis_mask": "mask:bh",
}
_SENTENCE = {"inputs": "bpd", "mask": "mask:bp"}

_CASES = [
    Case(
        layers.Alignment,
        equations.alignment,
        {"units": 8},
        _PAIR | {"interaction": "bph", "awe_interaction": "bph"},
        ("bp", "bh"),
    ),
    Case(
        layers.AsymmetricEmbedding,
        equations.asymmetric_embedding,
        {"input_dim": 9, "output_dim": 6, "num_rows": 7},
        {"premise_ids": "ids:bp", "hypothesis_ids": "ids:bh"},
        ("bp", "bh"),
    ),
    Case(
        layers.AweDecompAttention,
        equations.decomp_attention,
        {"units": 8, "dropout": 0.25, "null_token": True},
        _PAIR | {"premise_awe": "bpa", "hypothesis_awe": "bha"},
        ("bp", "bh"),
    ),
    Case(
        layers.CalibratedSoftmax,
        equations.calibrated_softmax,
        {},
        {"logits": "ba"},
        ("b",),
        float32=True,
    ),
    Case(
        layers.Comparison,
        equations.comparison,
        {"units": 8, "dropout": 0.25, "match_features": True},
        {
            "inputs": "bpd",
            "aligned": "bpd",
            "features": "bpa",
            "inputs_mask": "mask:bp",
        },
        ("bp",),
    ),
    Case(
        layers.Crossings,
        equations.crossings,
        {},
        {"interaction": "bph", "mask": "mask:bph"},
        ("bp", "bh"),
    ),
    Case(
        layers.DynamicConv,
        equations.dynamic_conv,
        {
            "filters": 6,
            "kernel_size": 2,
            "activation": "sigmoid",
            "residual": True,
        },
        {
            "inputs": "bpd",
            "importance": "bp",
            "ids": "ids:bp",
            "inputs_mask": "mask:bp",
        },
        ("bp",),
    ),
    Case(
        layers.FrozenEmbedding,
        equations.frozen_embedding,
        {"input_dim": 9, "output_dim": 2, "hash_unknown": False},
        {"ids": "ids:bp"},
        ("bp",),
    ),
    Case(
        layers.Fusion,
        equations.fusion,
        {"units": 8},
        {"inputs": "bpd", "aligned": "bpd", "inputs_mask": "mask:bp"},
        ("bp",),
    ),
    Case(
        layers.Importance,
        equations.importance_scores,
        {},
        {
            "interaction": "bph",
            "awe_interaction": "bph",
            "interaction_mask": "mask:bph",
        },
        ("bp",),
    ),
    Case(layers.Interaction, equations.cosines, {}, _PAIR, ("bph",)),
    Case(
        layers.IntraAttention,
        equations.intra_attention,
        {"units": 8, "max_distance": 2, "dropout": 0.25},
        _SENTENCE,
        ("bp",),
    ),
    Case(layers.MaskedMaxPooling, equations.max_pooling, {}, _SENTENCE, ("b",)),
    Case(
        layers.MaskedSumPooling,
        equations.sum_pooling,
        {"length_power": 0.5},
        _SENTENCE,
        ("b",),
    ),
    Case(
        layers.NegativeSamplingLoss,
        equations.negative_sampling,
        {},
        {
            "u": "bd",
            "v": "bd",
            "negatives": "bpd",
            "unknown_u": "bd",
            "unknown_v": "bd",
            "negatives_mask": "mask:bp",
        },
        ("b",),
        float32=True,
    ),
    Case(
        layers.NumberRelations,
        equations.number_relations,
        {},
        {
            "premise_ids": "ids:bp",
            "hypothesis_ids": "ids:bh",
            "interaction": "bph",
            "interaction_mask": "mask:bph",
        },
        ("bph", "bp", "bh"),
    ),
    Case(
        layers.PositionAwareConv,
        equations.position_aware_conv,
        {
            "filters": 8,
            "kernel_size": 4,
            "position_dim": 9,
            "num_positions": 2,
            "sharpness": 3.0,
            "empty_logit": 0.5,
            "match_features": True,
            "activation": "sigmoid",
        },
        {
            "inputs": "bpd",
            "other": "bhd",
            "interaction": "bph",
            "awe_interaction": "bph",
            "features": "bpa",
            "ids": "ids:bp",
            "other_ids": "ids:bh",
            "inputs_mask": "mask:bp",
            "other_mask": "mask:bh",
        },
        ("bp",),
    ),
    Case(
        layers.Rarity,
        equations.rarity,
        {"highest_id": 8},
        {"ids": "ids:bp"},
        ("bp",),
    ),
    Case(
        layers.RestoreMask,
        equations.restore_mask,
        {},
        {"inputs": "bpd", "like": "ids:bp"},
        ("bp",),
    ),
    Case(
        layers.SharedPhrases,
        equations.shared_phrases,
        {},
        {"interaction": "bph", "mask": "mask:bph"},
        ("bph", "bp", "bh"),
    ),
    Case(
        layers.Surroundings,
        equations.surroundings,
        {"units": 2},
        _SENTENCE,
        ("bp",),
    ),
    Case(
        layers.SwappedInteraction,
        equations.swapped,
        {},
        {"interaction": "bph", "mask": "mask:bph"},
        ("bhp",),
    ),
    Case(
        layers.WordRelations,
        equations.word_relations,
        {},
        {
            "u": "bpd",
            "v": "bhd",
            "interaction": "bph",
            "interaction_mask": "mask:bph",
        },
        ("bph", "bp", "bh"),
    ),
]
CASES = {case.layer_class.__name__: case for case in _CASES}


def _variant(name, without="features", **options):
    """The same layer with other options, and without its AWE arguments."""
    case = CASES[name]
    arguments = {
        key: kind
        for key, kind in case.arguments.items()
        if "awe" not in key and key != without
    }
    return dataclasses.replace(case, options=options, arguments=arguments)


WITH_VARIANTS = CASES | {
    "plain_alignment": _variant("Alignment", units=8),
    "hashed_unknowns": _variant("FrozenEmbedding", input_dim=9, output_dim=2),
    "unweighted_conv": _variant("DynamicConv", "importance", filters=8),
    "full_tables": _variant("AsymmetricEmbedding", input_dim=9, output_dim=6),
    "plain_attention": _variant("AweDecompAttention", units=8),
    "plain_comparison": _variant("Comparison", units=8),
    "plain_dynamic_conv": _variant("DynamicConv", filters=8),
    "narrow_dynamic_conv": _variant(
        "DynamicConv", filters=8, kernel_size=1, activation=None
    ),
    "wide_dynamic_conv": _variant("DynamicConv", filters=8, kernel_size=7),
    "plain_importance": _variant("Importance"),
    "plain_intra_attention": _variant("IntraAttention", units=8),
    "plain_sum": _variant("MaskedSumPooling"),
    "plain_position_conv": _variant("PositionAwareConv", filters=8),
}
