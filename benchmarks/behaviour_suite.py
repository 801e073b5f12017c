"""Everyday sentence pairs, each kind testing one thing a model should know.

The sentences and their labels are model-written. They are for evaluation
only: training on them, or on their frames, would void the result.
"""

import dataclasses
import itertools
import re

Pair = tuple[str, str]


@dataclasses.dataclass(frozen=True)
class Kind:
    """`(premise, hypothesis)` pairs with one expected answer, or one each."""

    name: str
    is_entailed: bool | list[bool]
    pairs: list[Pair]


# One topic a block, so that sentences from two blocks are unrelated.
_TOPICS = """
Priya sent the revised contract to the client on Friday.
The accountant is still waiting for last month's receipts.
Our team will move to a larger office in the spring.
Tom resigned.
After a long interview, the firm offered Helen a permanent job.
The printer on the third floor has been jammed since lunch.

The ferry to the island was delayed by nearly an hour.
Marco left his passport in the hotel safe.
We are flying to Lisbon next week.
Passengers must show their tickets before they board the coach.
The taxi driver took a shortcut through the old town.
By the time Aisha reached the station, the last train had gone.

The kitchen tap drips all night.
My brother painted the spare bedroom last weekend.
The kettle has boiled.
Grace keeps the clean towels in a cupboard under the stairs.
The children were doing their homework when the doorbell rang.
I have finally mended the lock on the garden shed.

The bakery on the corner sells out of rolls before noon.
Daniel returned the boots because they were too tight.
The cashier gave me the wrong change.
All winter coats are half price until the end of the month.
A new bookshop has opened opposite the post office.
Mrs Okafor pays for her groceries in cash.

The council approved the housing plan after months of debate.
Inflation slowed in March.
The prime minister will address parliament tomorrow evening.
A court has ordered the newspaper to publish an apology.
Voters rejected the proposed tax by a narrow margin.
Police are investigating a burglary at the city museum.

Swallows nest on these cliffs every summer.
The river froze overnight.
Wild garlic grows in the damp soil along the edge of the wood.
The tide had washed a line of seaweed onto the sand.
Strong winds brought down several old pines in the valley.
The hedgehogs will wake when the ground warms up.
"""

# Each line is `[affirmed|denied]`. Ten use each of not, n't, never and no.
_NEGATIONS = """
The manager [has|has not] signed the new lease.
Our flight to Oslo [was|was not] cancelled.
The pharmacy [is|is not] open on Sundays.
Lucy [paid|did not pay] the electricity bill last month.
The government [will|will not] raise the retirement age next year.
These berries [are|are not] safe to eat.
My uncle [owns|does not own] the flat above the launderette.
The guests [had|had not] left when the storm began.
I [received|did not receive] your letter.
The lifts in the north tower [are|are not] working today.
Omar [likes|doesn't like] his new job.
The parcel [arrived|didn't arrive] on time.
We [can|can't] afford a holiday this year.
The dishwasher [is|isn't] empty.
The striking nurses [have|haven't] accepted the latest offer.
Sofia [will|won't] be at the meeting on Thursday.
The lake [was|wasn't] deep enough for the boat.
My neighbours [recycle|don't recycle] their bottles.
The sale [has|hasn't] started.
The seats we booked [were|weren't] next to each other.
Henry [has|has never] been to Canada.
The night bus [stops|never stops] outside the hospital.
My mother [locks|never locks] the back door.
The company [replied|never replied] to our complaint.
It [snows|never snows] in this part of the country.
The stolen paintings [were|were never] recovered.
Nadia [learned|never learned] to drive.
That supermarket [delivers|never delivers] to our village.
I [have|have never] met the owner of the building.
The apple tree behind the garage [flowered|never flowered].
There is [some|no] milk in the fridge.
The hotel has [a|no] car park.
Inspectors found [some|no] faults in the wiring.
Victor has [two|no] sisters.
There were [several|no] customers in the shop at closing time.
The minister gave [a|no] reason for her decision.
[Some|No] trains will run on New Year's Day.
We saw [some|no] deer on our walk through the forest.
The bank charges [a|no] fee for this service.
[Three|No] employees were hurt in the warehouse fire.
"""

# The second number is always the larger: "sold five" may imply "sold two".
_COUNTS = (
    ("two", "five"),
    ("three", "four"),
    ("six", "ten"),
    ("12", "20"),
)
_COUNT_FRAMES = """
Emma booked {} seats for the concert.
The factory will hire {} engineers this autumn.
We stayed in Naples for {} nights.
{} houses were flooded when the river burst its banks.
My grandfather has planted {} trees behind the barn.
The recipe needs {} eggs.
Since Monday the shop has sold {} bicycles.
The committee interviewed {} candidates before making its choice.
Jamal ran {} miles on Saturday.
There are {} letters waiting for you at reception.
"""
# These numbers name things, so either order is safe.
_NUMERALS = (("4", "9"), ("11", "7"), ("8", "3"), ("2", "10"))
_NUMERAL_FRAMES = """
The next train to Leeds leaves from platform {}.
Olivia was born on {} June.
Our appointment with the solicitor begins at {} o'clock.
The Patels live at {} Orchard Road.
You will find the sales figures on page {} of the report.
Their youngest child turned {} yesterday.
The flight to Madrid is now boarding at gate {}.
Rice and pasta have been moved to aisle {}.
Ben wears size {} shoes.
The crash closed junction {} of the motorway for most of the morning.
"""

# A block is its words, then its frames. `{a}` is the word with its article.
_SIBLINGS = """
Monday Tuesday Thursday Saturday
The plumber is coming on {}.
Last {} the board voted to close the Bristol branch.

red green blue yellow
Chloe has bought {a} raincoat.
The front door of the cottage was painted {}.

France Japan Brazil Egypt
My cousin grew up in {}.
The president will visit {} after the election.

tea coffee juice milk
Sam spilled {} on his keyboard.
The price of {} has doubled in the past year.

bus train bicycle ferry
Ingrid travels to work by {}.
We finished the last part of the journey by {}.

kitchen bathroom attic garage
I left my glasses in the {}.
The builders found a leak in the {} this morning.

piano violin flute guitar
Their daughter is learning to play the {}.
Someone has stolen {a} from the school hall.

fox owl otter badger
{a} woke the campers just before dawn.
The ranger rescued {a} that had been caught in a fence.

dentist lawyer architect electrician
Yusuf is married to {a}.
The woman who lives next door used to be {a}.

onions carrots potatoes peas
The greengrocer had run out of {}.
Most farmers in this district grow {}.
"""

_PARTIES = (
    ("Alice", "Robert"),
    ("the landlord", "the tenant"),
    ("Mei", "the postman"),
    ("the supervisor", "the new assistant"),
    ("Carlos", "Fiona"),
    ("my aunt", "the shopkeeper"),
    ("the journalist", "the mayor"),
    ("Dr Khan", "the receptionist"),
    ("the driver", "the tourist"),
)
_ROLE_FRAMES = """
{} thanked {}.
{} owes {} a lot of money.
{} is suing {}.
{} followed {} into the building.
{} will phone {} tomorrow morning.
{} blamed {} for the delay.
{} has invited {} to dinner.
{} lent {} an umbrella.
{} apologised to {} after the meeting.
{} is taller than {}.
Last year {} sold a car to {}.
{} had warned {} about the icy steps.
{} beat {} at chess.
{} was waiting for {} outside the bank.
{} does not trust {}.
According to the police report, {} pushed {}.
{} taught {} to swim.
{} was rescued by {}.
{} sends {} a card every December.
When the alarm went off, {} woke {}.
"""

# A block is a general word and some specific ones, then its frames. No frame
# denies or generalises, as that would turn the entailment round.
_CLASSES = """
dog: poodle spaniel terrier labrador
Our neighbours have adopted {a}.
{a} was barking outside the library all afternoon.

bird: sparrow eagle pigeon owl
{a} landed on the roof of the shed.
Hannah spotted {a} on her way to work.

tree: oak elm willow birch
The storm blew {a} across the main road.
We are going to plant {a} beside the pond.

vehicle: van truck car bus
{a} is blocking the entrance to the depot.
Witnesses saw {a} near the bank shortly after midnight.

tool: hammer screwdriver chisel wrench
Peter borrowed {a} from the caretaker.
There is {a} in the bottom drawer.

flower: rose tulip orchid daffodil
Someone had left {a} on her desk.
The florist handed the little boy {a}.

relative: aunt uncle cousin nephew
Leila is staying with {a} in Glasgow.
He inherited the farm from {a}.

insect: ant beetle wasp moth
I found {a} in my suitcase.
{a} has crawled under the fridge.

doctor: surgeon cardiologist pediatrician dermatologist
The clinic hired {a} in January.
Mr Novak will speak to {a} about the results.

fruit: apples bananas peaches cherries
Rosa bought some {} at the market.
The lorry that overturned on the bridge was carrying {}.
"""


def kinds() -> list[Kind]:
    """Returns the suite, which is the same at every call."""
    negations = [_affirmed_and_denied(line) for line in _lines(_NEGATIONS)]
    numbers = _numbers()
    swaps = _swaps()
    general = _more_general()
    # Copies that hold a denial or a number catch a model that fears those.
    sentences = [
        *_lines(_TOPICS),
        *(denied for _, denied in negations[::2]),
        *(premise for premise, _ in numbers[::7] + swaps[::7]),
    ]
    return [
        Kind("identical", True, [(each, each) for each in sentences]),
        Kind("unrelated", False, _unrelated()),
        Kind("negation", False, negations + _reversed(negations)),
        Kind("another number", False, numbers),
        Kind("sibling word", False, _siblings()),
        Kind("swapped subject and object", False, swaps),
        Kind("more general word", True, general),
        Kind("more specific word", False, _reversed(general)),
    ]


def _lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line]


def _blocks(text: str) -> list[list[str]]:
    return [_lines(block) for block in text.split("\n\n")]


def _reversed(pairs: list[Pair]) -> list[Pair]:
    return [(hypothesis, premise) for premise, hypothesis in pairs]


def _fill(frame: str, *words: str) -> str:
    article = "an" if words[0][0] in "aeiou" else "a"
    sentence = frame.format(*words, a=f"{article} {words[0]}")
    return sentence[0].upper() + sentence[1:]


def _affirmed_and_denied(line: str) -> Pair:
    before, affirmed, denied, after = re.split(r"[\[|\]]", line)
    return before + affirmed + after, before + denied + after


def _unrelated() -> list[Pair]:
    topics = _blocks(_TOPICS)
    return [
        pair
        for place, topic in enumerate(topics)
        for back in (1, 2)
        for pair in zip(topic, topics[place - back][::-1], strict=True)
    ]


def _numbers() -> list[Pair]:
    groups = (_COUNT_FRAMES, _COUNTS), (_NUMERAL_FRAMES, _NUMERALS)
    return [
        (_fill(frame, first), _fill(frame, second))
        for frames, numbers in groups
        for frame in _lines(frames)
        for first, second in numbers
    ]


def _siblings() -> list[Pair]:
    pairs = []
    for heading, *frames in _blocks(_SIBLINGS):
        words = heading.split()
        for back, frame in enumerate(frames, start=1):
            pairs += [
                (_fill(frame, word), _fill(frame, words[place - back]))
                for place, word in enumerate(words)
            ]
    return pairs


def _swaps() -> list[Pair]:
    parties = itertools.cycle(_PARTIES)
    return [
        (_fill(frame, first, second), _fill(frame, second, first))
        for frame in _lines(_ROLE_FRAMES)
        for first, second in itertools.islice(parties, 4)
    ]


def _more_general() -> list[Pair]:
    pairs = []
    for heading, *frames in _blocks(_CLASSES):
        general, specifics = heading.split(": ")
        pairs += [
            (_fill(frame, specific), _fill(frame, general))
            for frame in frames
            for specific in specifics.split()
        ]
    return pairs
