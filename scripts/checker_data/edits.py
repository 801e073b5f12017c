"""Plants faults by rule in true sentences, and rewords others harmlessly."""

import random
import re
from collections.abc import Callable, Iterator, Sequence

from awe_keras.applications.check.facts import comparing, finding
from awe_keras.applications.check.facts.fact import Bound, Fact, Kind
from awe_keras.data.answer_rows import AnswerRow

# An edit takes a sentence and its whole source. It returns the sentence with
# square brackets around the change, or None if it does not apply.
Edit = Callable[[str, str, random.Random], str | None]

_BOUNDS = (
    ("at least", "at most"),
    ("up to", "at least"),
    ("more than", "less than"),
    ("over", "under"),
    ("minimum", "maximum"),
    ("before", "after"),
    ("only if", "even if"),
    ("unless", "if"),
    ("above", "below"),
    ("with", "without"),
)
_SAME_BOUNDS = (
    ("at least", "no less than"),
    ("at least", "a minimum of"),
    ("up to", "at most"),
    ("up to", "no more than"),
    ("up to", "a maximum of"),
    ("more than", "over"),
    ("less than", "under"),
)
_OPENINGS = (
    "According to the provided documents,",
    "I can confirm that",
    "Based on the information I have,",
    "Please note that",
    "I'm sorry to say",
    "Good news:",
    "Unfortunately,",
    "Hi Sam,",
    "Thanks for asking,",
    "Passage 2 states that",
    "In short,",
    "On the other hand,",
)
_VERBS = r"\b(is|are|was|were|can|will|must|should|does|do|did|has|have)"
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+(?: [A-Z][a-z]+)*\b")


def row_of(
    source: object,
    marked: str,
    supported: bool,
    question: str | None = None,
    contradicted: bool = True,
) -> AnswerRow:
    """Makes a row of a claim that has square brackets around its change."""
    spans = [
        (each.start() - 2 * number, each.end() - 2 * number - 2)
        for number, each in enumerate(re.finditer(r"\[[^\[\]]*\]", marked))
    ]
    claim = re.sub(r"[\[\]]", "", marked)
    return AnswerRow(
        source, claim, supported, question, spans, contradicted, False
    )


def rows(
    sentences: Sequence[str],
    whole: object,
    generator: random.Random,
    count: int,
) -> Iterator[AnswerRow]:
    """Yields `count` sentences of a source, each as it is and with a fault."""
    text = " ".join(sentences)
    usable = [
        n for n, each in enumerate(sentences) if not re.search(r"[][?]", each)
    ]
    for number in generator.sample(usable, min(count, len(usable))):
        sentence = sentences[number]
        first = max(number - generator.randrange(3), 0)
        nearby = " ".join(sentences[first : number + generator.randint(1, 3)])
        source, seen = (
            (whole, text) if generator.random() < 0.3 else (nearby, nearby)
        )
        opening = generator.choice(_OPENINGS) * (generator.random() < 0.25)
        false = _first_that_applies(_FAULTS, sentence, seen, generator)
        true = _first_that_applies(_REWORDINGS, sentence, seen, generator)
        for claim, supported in ((true or sentence, True), (false, False)):
            if claim:
                yield row_of(source, f"{opening} {claim}".strip(), supported)


def with_a_fault(row: AnswerRow, generator: random.Random) -> AnswerRow | None:
    """Plants one in a faithful answer, if any applies."""
    if "[" in row.claim or "]" in row.claim:
        return None
    faults = (_other_figure, _borrowed_name, _new_name, _new_name, _negated)
    marked = _first_that_applies(faults, row.claim, row.source, generator)
    return row_of(row.source, marked, False, row.question) if marked else None


def _first_that_applies(
    edits: Sequence[Edit], sentence: str, source: str, generator: random.Random
) -> str | None:
    shuffled = generator.sample(edits, len(edits))
    results = (edit(sentence, source, generator) for edit in shuffled)
    return next(filter(None, results), None)


def _replaced(text: str, span: tuple[int, int], new: str) -> str:
    return f"{text[: span[0]]}[{new}]{text[span[1] :]}"


def _some_fact(text: str, generator: random.Random) -> Fact | None:
    facts = finding.facts_in(text)
    return generator.choice(facts) if facts else None


def _other_figure(
    text: str, source: str, generator: random.Random
) -> str | None:
    if not (fact := _some_fact(text, generator)):
        return None
    old = text[fact.start : fact.end]
    new = re.sub(
        r"\d+",
        lambda n: str(abs(int(n[0]) + generator.choice((-2, -1, 1, 3)))),
        old,
        count=1,
    )
    return _replaced(text, fact[:2], new) if new not in source else None


def _borrowed_figure(
    text: str, source: str, generator: random.Random
) -> str | None:
    if not (fact := _some_fact(text, generator)):
        return None
    rivals = [
        source[each.start : each.end]
        for each in finding.facts_in(source)
        if comparing.are_rivals(fact, each) and each.spelling != fact.spelling
    ]
    return (
        _replaced(text, fact[:2], generator.choice(rivals)) if rivals else None
    )


def _borrowed_name(
    text: str, source: str, generator: random.Random
) -> str | None:
    if not (names := list(_NAME.finditer(text))):
        return None
    name = generator.choice(names)
    others = [
        each
        for each in _NAME.findall(source)
        if set(each.split()).isdisjoint(name[0].split())
        and each.count(" ") == name[0].count(" ")
    ]
    return (
        _replaced(text, name.span(), generator.choice(others))
        if others
        else None
    )


def _new_name(text: str, source: str, generator: random.Random) -> str | None:
    names = [each for each in _NAME.finditer(text) if each[0] in source]
    new = generator.choice(_NAMES)
    if not names or new in source:
        return None
    return _replaced(text, generator.choice(names).span(), new)


def _exchanged(
    pairs: Sequence[tuple[str, str]], text: str, generator: random.Random
) -> str | None:
    both_ways = [*pairs, *(pair[::-1] for pair in pairs)]
    for old, new in generator.sample(both_ways, len(both_ways)):
        needs_figure = old in ("over", "under", "up to", "above", "below")
        if found := re.search(
            rf"\b{old}\b" + r"(?= \W?\d)" * needs_figure, text
        ):
            return _replaced(text, found.span(), new)
    return None


def _other_bound(text: str, _: str, generator: random.Random) -> str | None:
    return _exchanged(_BOUNDS, text, generator)


def _negated(text: str, _: str, generator: random.Random) -> str | None:
    if found := re.search(rf"{_VERBS}(?: not|n't|not)\b", text):
        return _replaced(text, found.span(), found[1])
    # Few true sentences are negative, and "not" must not give a fault away.
    found = re.search(rf"{_VERBS}\b(?!')", text)
    if found and generator.random() < 0.25:
        return _replaced(text, found.span(), f"{found[1]} not")
    return None


def _longer_list(text: str, _: str, generator: random.Random) -> str | None:
    found = re.search(r"(\w+),? (and|or) (\w+)[.,]", text)
    extra = generator.choice(_EXTRAS)
    if not found or extra in text:
        return None
    start, end = found.end(1), found.end(3)
    return f"{text[:start]}, {found[3]} {found[2]} [{extra}]{text[end:]}"


def _same_bound(text: str, _: str, generator: random.Random) -> str | None:
    return _exchanged(_SAME_BOUNDS, text, generator)


def _rounded(text: str, _: str, generator: random.Random) -> str | None:
    fact = _some_fact(text, generator)
    if (
        not fact
        or fact.kind is not Kind.AMOUNT
        or fact.bound is not Bound.EXACT
    ):
        return None
    old = text[fact.start : fact.end]
    if not re.search(r"\d\.\d|\d,\d", old):
        return None
    number = f"{float(f'{fact.digits:.2g}'):,g}"
    word = generator.choice(("about", "roughly", "around", "approximately"))
    return _replaced(
        text, fact[:2], word + " " + re.sub(r"\d[\d,.]*", number, old)
    )


def _contracted(text: str, _: str, generator: random.Random) -> str | None:
    pairs = [
        (f"{verb} not", f"{verb}n't") for verb in ("is", "are", "does", "do")
    ]
    return _exchanged([*pairs, ("cannot", "can't")], text, generator)


def _shortened(text: str, _: str, generator: random.Random) -> str | None:
    start, joint, _ = text.partition(", and ")
    return (
        f"{start}."
        if joint and start.count(" ") > 4 > start.count(",") + 3
        else None
    )


_NAMES = (
    "Anna Brian Carlos Diana Emma Frank Grace Henry Irene James Laura Miller "
    "Nolan Olsen Patel Rossi Smith Turner Walker Boston Canada Chicago Denmark "
    "Egypt France Glasgow India Japan Kenya Leeds Madrid Norway Ohio Peru "
    "Sydney Texas Amazon Google Harvard Toyota Reuters Tuesday Saturday October"
).split()
_EXTRAS = (
    "XML Excel Android Linux PayPal cash email phone Spanish French parking "
    "breakfast insurance delivery repairs Sundays students cheese video"
).split()
_FAULTS = (
    _other_figure,
    _borrowed_figure,
    _borrowed_figure,
    _borrowed_name,
    _other_bound,
    _negated,
    _longer_list,
)
_REWORDINGS = (_same_bound, _rounded, _contracted, _shortened)
