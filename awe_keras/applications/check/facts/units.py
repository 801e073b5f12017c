"""The units and currencies that amounts are compared in."""

from typing import NamedTuple

# Each line has what is measured, the size of the unit, and its names. The
# network reads the first name. Every name may also take an "s".
_TABLE = """
mass 1e-6 microgram mcg µg μg ug
mass 1e-3 milligram mg
mass 1 gram g gramme
mass 1e3 kilogram kg kilo
mass 1e6 tonne t
mass 28.349523125 ounce oz
mass 453.59237 pound lb
length 1e-9 nanometer nm nanometre
length 1e-3 millimeter mm millimetre
length 1e-2 centimeter cm centimetre
length 1 meter m metre
length 1e3 kilometer km kilometre
length 0.0254 inch inches
length 0.3048 feet ft foot
length 0.9144 yard yd
length 1609.344 mile mi
volume 1e-3 milliliter ml millilitre
volume 1e-2 centiliter cl centilitre
volume 1 liter l L litre
volume 3.785411784 gallon gal
volume 0.2365882365 cup
volume 0.01478676478125 tablespoon tbsp
volume 0.00492892159375 teaspoon tsp
duration 1e-3 millisecond ms
duration 1 second sec s
duration 60 minute min
duration 3600 hour hr h
duration 86400 day
duration 604800 week wk
months 1 month mo
months 12 year yr
months 120 decade
speed 1 kph km/h kmh
speed 1.609344 mph
data 1e3 kilobyte kb
data 1e6 megabyte mb
data 1e9 gigabyte gb
data 1e12 terabyte tb
bandwidth 1e3 kbps kbit/s
bandwidth 1e6 mbps mbit/s
bandwidth 1e9 gbps gbit/s
power 1 watt W
power 1e3 kilowatt kw
power 1e6 megawatt mw
energy 1 wh
energy 1e3 kwh
energy 1e6 mwh
voltage 1 volt V
frequency 1 hertz hz
frequency 1e6 megahertz mhz
frequency 1e9 gigahertz ghz
celsius 1 celsius °c ºc ℃ C
fahrenheit 1 fahrenheit °f ºf ℉ F
share 0.01 percent % pct
USD 1 dollar usd us$ $
CAD 1 dollar cad c$ ca$ $
AUD 1 dollar aud a$ au$ $
NZD 1 dollar nzd nz$ $
SGD 1 dollar sgd s$ $
USD 0.01 cent ¢
EUR 0.01 cent
EUR 1 euro eur €
GBP 1 pound gbp £
GBP 0.01 pence
JPY 1 yen jpy ¥
CNY 1 yuan cny rmb ¥
INR 1 rupee inr ₹
CHF 1 franc chf
SEK 1 kronor sek kr
NOK 1 kroner nok kr
DKK 1 kroner dkk kr
PLN 1 zloty pln zł
BRL 1 reais brl r$
MXN 1 peso mxn
"""
_NEVER_PLURAL = frozenset(
    "feet inch pence yen yuan celsius fahrenheit percent hertz kronor kroner "
    "reais kph mph kbps mbps gbps wh kwh mwh".split()
)


class Unit(NamedTuple):
    """A unit of a dimension such as "mass". Each currency is a dimension."""

    dimension: str
    size: float
    name: str

    def spelled(self, number: float) -> str:
        is_plural = number != 1 and self.name not in _NEVER_PLURAL
        return self.name + "s" * is_plural


def _by_name() -> dict[str, list[Unit]]:
    found: dict[str, list[Unit]] = {}
    for line in _TABLE.strip().splitlines():
        dimension, size, *names = line.split()
        for name in names:
            unit = Unit(dimension, float(size), names[0])
            found.setdefault(name, []).append(unit)
    return found


_UNITS = _by_name()


def named(name: str) -> list[Unit]:
    """The units that a name may mean. Case matters only in one-letter names.

    >>> [unit.dimension for unit in named("Pounds")], named("G")
    (['mass', 'GBP'], [])
    """
    name = name.lower() if len(name) > 1 else name
    singular = name.removesuffix("s") if len(name) > 2 else name
    return _UNITS.get(name) or _UNITS.get(singular, [])


def family(dimension: str) -> str:
    """Amounts of one family can be mistaken for each other."""
    if dimension.isupper():
        return "money"
    return {"months": "duration", "fahrenheit": "celsius"}.get(
        dimension, dimension
    )
