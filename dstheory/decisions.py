"""Choosing between acts whose utility depends on the true label. Ties are kept.

Where `acts` is left out, there is one act per label, worth 1 if that label is true and 0 if not.
`Mass.decide` chooses labels by pignistic probability, belief or plausibility.
"""

import operator
from collections.abc import Mapping
from functools import reduce
from typing import Any, NamedTuple, TypeAlias

from dstheory.errors import EvidenceError
from dstheory.frame import Label, Labels, bits
from dstheory.mass import Mass, unpack
from dstheory.mass.operations import read_share
from dstheory.numbers import Numbers, Value, read

__all__ = ["Expectation", "expected_utility", "hurwicz", "undominated"]

Utility: TypeAlias = Mapping[Any, Value]
Acts: TypeAlias = Mapping[Any, Utility]


class Expectation(NamedTuple):
    """The bounds of an expected utility over all the probabilities that a mass allows."""

    lower: Value
    upper: Value


def expected_utility(mass: Mass, utility: Utility) -> Expectation:
    """The expected utility if each focal set turns out as its worst label, and if as its best.

    >>> from dstheory import Frame
    >>> weather = Frame(["sun", "rain"]).mass({"sun": 0.5, "rain": 0.2, ...: 0.3})
    >>> expected_utility(weather, {"sun": 10, "rain": -10})
    Expectation(lower=Fraction(0, 1), upper=Fraction(6, 1))
    """
    numbers, _, [bounds] = _bounds(mass, {"act": utility})
    return Expectation(*(_value(numbers, bound) for bound in bounds))


def hurwicz(mass: Mass, acts: Acts | None = None, *, pessimism: Value) -> Any:
    """The acts that maximise pessimism × lower + (1 − pessimism) × upper expected utility.

    Pessimism 1 is the maximin rule and 0 the maximax rule.

    >>> from dstheory import Frame
    >>> weather = Frame(["sun", "rain"]).mass({"sun": 0.5, "rain": 0.2, ...: 0.3})
    >>> acts = {"picnic": {"sun": 10, "rain": -10}, "museum": {"sun": 3, "rain": 3}}
    >>> hurwicz(weather, acts, pessimism=1), hurwicz(weather, acts, pessimism=0.5)
    ({'museum'}, {'picnic', 'museum'})
    """
    numbers, names, bounds = _bounds(mass, acts, pessimism)
    numbers, gloom, hope = read_share("pessimism", pessimism, numbers)
    gloom, hope = numbers.quotient(gloom, gloom + hope), numbers.quotient(hope, gloom + hope)
    # A subtraction, like that in `_bounds`, since floats then cancel to 0 and keep a tie there.
    scores = [_value(numbers, lower * gloom - upper * -hope) for lower, upper in bounds]
    return numbers.choose(names, scores, numbers.largest(scores))


def undominated(mass: Mass, acts: Acts | None = None) -> Any:
    """Interval dominance: the acts whose upper expected utility is below no other act's lower one."""
    numbers, names, bounds = _bounds(mass, acts)
    lower, upper = ([_value(numbers, bound) for bound in side] for side in zip(*bounds, strict=True))
    return numbers.choose(names, upper, numbers.largest(lower))


def _value(numbers: Numbers, quotient: Any) -> Value:
    return numbers.value(*numbers.split(quotient))


def _bounds(mass: Mass, acts: Acts | None, *others: Value) -> tuple[Numbers, Labels, list[tuple[Any, Any]]]:
    """The acts and their expectations as quotients, in a kind of number that also holds the `others`."""
    frame, numbers, [table] = unpack([mass.normalise()])
    if acts is not None and not acts:
        raise EvidenceError("Give at least one act.")
    listed = [_in_order(frame, utility) for utility in (acts or {}).values()]
    numbers = read([*others, *(value for values in listed for value in values)], numbers).numbers
    table = numbers.adopt_table(table)
    total = table.total()
    if acts is None:
        beliefs = [numbers.quotient(table.get(1 << at), total) for at in range(len(frame))]
        plausibilities = [numbers.quotient(weight, total) for weight in table.per_label(len(frame))]
        return numbers, frame, list(zip(beliefs, plausibilities, strict=True))

    focal = [(bits(mask), weight) for mask, weight in table.cells.items()]

    def lower(losses: list[Any], whole: Any) -> Any:
        worst = (weight * numbers.largest([losses[at] for at in at_set], whole) for at_set, weight in focal)
        return numbers.quotient(reduce(operator.sub, worst, 0), total * whole)

    scaled = [read(values, numbers)[1:] for values in listed]
    bounds = [(lower([-part for part in parts], whole), -lower(parts, whole)) for parts, whole in scaled]
    return numbers, Labels(acts), bounds


def _in_order(frame: Labels, utility: Mapping[Label, Value]) -> list[Value]:
    if not hasattr(utility, "keys"):
        raise EvidenceError(f"An act's utility is a dict from each label to a number, not {utility!r}.")
    frame.mask(list(utility.keys()))
    for label in frame:
        if label not in utility:
            raise EvidenceError(f"The utility of {label!r} is missing. Give one for every label.")
    return [utility[label] for label in frame]
