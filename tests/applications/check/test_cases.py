"""Model-written cases of every kind. No network is trained on them."""

import json
import pathlib
import random

import pytest

from benchmarks.grounding import speed

_FILE = pathlib.Path(__file__).with_name("check_cases.jsonl")
CASES = list(map(json.loads, _FILE.read_text("utf-8").splitlines()))
KNOWN_MISSES = (
    "5 days.",
    "We offer a lifetime warranty on shoes.",
    "Just send me your order number and I'll take a look.",
    "If your mug arrived damaged, you can return it.",
    "The tenant thanked the landlord.",
    "Upgrades, on the other hand, apply right away and are prorated.",
)


def case(row):
    is_missed = row["claim"] in KNOWN_MISSES
    miss = pytest.mark.xfail(is_missed, reason="A known miss.", strict=True)
    return pytest.param(row, id=f"{row['kind']}: {row['claim']}", marks=miss)


@pytest.mark.parametrize("row", list(map(case, CASES)))
def test_a_case_gets_its_verdict(checker, row):
    report = checker.check(
        row["source"], row["claim"], question=row["question"]
    )
    assert report.supported == row["supported"]


@pytest.mark.parametrize("seed", range(12))
def test_the_same_facts_give_the_same_verdicts_in_every_form(checker, seed):
    draw = random.Random(seed)
    names = draw.sample(
        ["Aster", "Brio", "Corvo", "Delta", "Ember", "Fjord"], 3
    )
    key = draw.choice(["price", "deposit", "weight", "length"])
    unit = {"weight": "{} kg", "length": "{} cm"}.get(key, "${}")
    values = [unit.format(each) for each in draw.sample(range(11, 500), 4)]
    flag = draw.choice(["phone support", "free parking", "cloud backup"])
    flags = draw.sample(["yes", "no", draw.choice(["yes", "no"])], 3)
    items = [
        {"name": name, key: value, flag: own}
        for name, value, own in zip(names, values, flags, strict=False)
    ]
    prose = " ".join(
        f"The {key} of {each['name']} is {each[key]}. {each['name']} has "
        f"{'no ' * (each[flag] == 'no')}{flag}."
        for each in items
    )
    claims = {
        f"The {key} of {names[0]} is {v}.": v == values[0] for v in values
    }
    for name, own in zip(names, flags, strict=True):
        claims[f"{name} includes {flag}."] = own == "yes"
        claims[f"{name} does not include {flag}."] = own == "no"
    forms = [
        speed.FORMS[name](items) for name in ("Markdown", "HTML", "CSV", "JSON")
    ]
    for source in (prose, items, *forms):
        report = checker.check(source, list(claims))
        assert {each.claim: each.supported for each in report} == claims, source
