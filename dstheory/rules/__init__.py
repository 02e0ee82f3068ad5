"""Rules of combination."""

from collections.abc import Iterable

from dstheory.mass import Mass, align
from dstheory.numbers import Value


def combine(sources: Iterable[Mass], rule: str = "dempster") -> Mass:
    sources = align(sources)
    frame, numbers = sources[0].frame, sources[0]._numbers
    both = Mass(frame, numbers, numbers.meet([source._table for source in sources], frame))
    return {"dempster": both.normalise, "conjunctive": lambda: both}[rule]()


def conflict(sources: Iterable[Mass]) -> Value:
    return combine(sources, "conjunctive")[()]
