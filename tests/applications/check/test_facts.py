"""Which amounts, dates, times and addresses agree."""

import pytest

from awe_keras.applications.check.facts import comparing, finding
from awe_keras.applications.check.facts.fact import Bound


def agrees(source, claim):
    index = comparing.FactIndex(
        comparing.Stated(0, fact) for fact in finding.facts_in(source)
    )
    facts = finding.facts_in(claim)
    assert facts
    return all(map(index.agreeing_with, facts))


@pytest.mark.parametrize(
    ("source", "right", "wrong"),
    [
        ("5 mg", "5 milligrams", "5 g"),
        ("1.5 kg", "1,500 g", "1.5 lb"),
        ("60 minutes", "one hour", "60 hours"),
        ("12 months", "within a year", "12 years"),
        ("$4.2 billion", "$4.2B", "$4.2M"),
        ("$640M", "USD 640,000,000", "EUR 640 million"),
        ("£4m", "4 million pounds", "4 m"),
        ("5 CAD", "$5", "5 USD"),
        ("1.299,50 €", "€1,299.50", "€1.29"),
        ("4999 cents", "$49.99", "$4,999"),
        ("twenty-five days", "25 days", "20 days"),
        ("3 to 5 days", "3 days", "3 weeks"),
        ("1½ cups", "1.5 cups", "1 cup"),
        ("-18 °C", "-18 degrees Celsius", "18 °C"),
        ("350°F", "350 degrees Fahrenheit", "350°C"),
        ("rate: 0.15", "15%", "0.16"),
        ("price: 59", "$59", "$95"),
        ("97.26%", "about 97%", "97%"),
        ("97.26%", "roughly 97.3%", "about 92%"),
        ("1,234 seats", "over 1,200 seats", "nearly 1,200 seats"),
        ("$1,980", "nearly $2,000", "more than $2,000"),
        ("3.1 km", "about 2 miles", "about 3 miles"),
        ("up to 19 kg", "at most 19 kg", "up to 20 kg"),
        ("2027-03-14", "March 14, 2027", "April 14, 2027"),
        ("2020-03-05", "the 5th of March", "2020-05-03"),
        ("Sept. 3, 2024", "September 2024", "September 2025"),
        ("25/12/2024", "12/25/2024", "24/12/2024"),
        ("2025-03-07T16:20:00Z", "4:20 pm on 7 Mar 2025", "4:20 am"),
        ("12:00", "noon", "1 pm"),
        ("9:0-17:30", "9 a.m. to 5:30 p.m.", "9 a.m. to 5 p.m."),
        ("https://www.a.org/help/", "a.org/help", "a.org/Help"),
        ("https://a.org/help", "http://a.org", "https://a.org.evil.com/help"),
        (
            "https://a.org/x?id=1",
            "https://a.org/x?id=1#top",
            "https://a.org/x?id=2",
        ),
        ("Sam@a.org", "mailto:sam@a.org", "sales@a.org"),
    ],
)
def test_a_fact_agrees_only_with_its_own_value(source, right, wrong):
    assert agrees(source, right)
    assert not agrees(source, wrong)


@pytest.mark.parametrize(
    ("text", "bound"),
    [
        ("≤ 2 mm", Bound.BELOW),
        ("no more than 2 mm", Bound.BELOW),
        ("must not exceed 2 mm", Bound.BELOW),
        ("2 or fewer", Bound.BELOW),
        (">= 2", Bound.ABOVE),
        ("18+", Bound.ABOVE),
        ("a minimum of $2", Bound.ABOVE),
        ("~2", Bound.ABOUT),
        ("we cover 2", Bound.EXACT),
    ],
)
def test_a_bound_has_its_direction(text, bound):
    assert [fact.bound for fact in finding.facts_in(text)] == [bound]


@pytest.mark.parametrize(
    "text",
    ["order A-5521", "v3.2.1", "one of them", "for a while", "Node.js", "a.md"],
)
def test_a_name_is_no_fact(text):
    assert not finding.facts_in(text)
