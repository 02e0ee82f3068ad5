"""The mass function."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import reduce
from typing import TYPE_CHECKING, Any

from dstheory.errors import EvidenceError, Requirement, TotalConflictError
from dstheory.frame import Key, Subset, bits
from dstheory.numbers import Numbers, Table, Value, Weight, read

if TYPE_CHECKING:
    from dstheory.mass.frame import Frame

NO_TOTAL_CONFLICT = Requirement(
    "The evidence is in total conflict (K = 1), so it cannot be normalised. "
    "Discount a source, or use a rule such as 'yager' or 'pcr6'.",
    TotalConflictError,
)


class Mass(Mapping[Any, Value]):
    """An immutable mass function: a mapping from focal sets to their masses. `Frame.mass` makes one."""

    __slots__ = ("_frame", "_numbers", "_table", "_total")

    def __init__(self, frame: Frame, numbers: Numbers, table: Table) -> None:
        self._frame = frame
        self._numbers = numbers
        self._table = table
        self._total = table.total()

    @property
    def frame(self) -> Frame:
        return self._frame

    @property
    def kind(self) -> str:
        return self._numbers.name

    @property
    def shape(self) -> tuple[int, ...]:
        return self._numbers.shape

    @property
    def conditions(self) -> tuple[Any, ...]:
        return self._numbers.conditions

    def _value(self, weight: Weight) -> Value:
        return self._numbers.value(weight, self._total)

    def __getitem__(self, key: Key) -> Value:
        return self._value(self._table.get(self._frame.mask(key)))

    def __iter__(self) -> Iterator[Subset]:
        return map(self._frame.subset, self._masks())

    def _masks(self) -> list[int]:
        return sorted(self._table.cells, key=lambda mask: (mask.bit_count(), list(bits(mask))))

    def __len__(self) -> int:
        return len(self._table)

    def by_mask(self) -> dict[int, Value]:
        return {mask: self._value(self._table.cells[mask]) for mask in self._masks()}

    def items(self) -> Any:
        return {self._frame.subset(mask): value for mask, value in self.by_mask().items()}.items()

    def bel(self, key: Key) -> Value:
        return self._value(self._table.inside(self._frame.mask(key)))

    def pl(self, key: Key) -> Value:
        return self._value(self._table.meeting(self._frame.mask(key)))

    def q(self, key: Key) -> Value:
        return self._value(self._table.containing(self._frame.mask(key)))

    def normalise(self) -> Mass:
        normal = Mass(self._frame, self._numbers, self._table.without_empty())
        normal._numbers = self._numbers.require(normal._total, self._total, NO_TOTAL_CONFLICT)
        return normal

    def map_masks(self, frame: Frame, target: Callable[[int], int]) -> Mass:
        return Mass(frame, self._numbers, self._table.moved(target))

    def condition(self, key: Key) -> Mass:
        return self.map_masks(self._frame, self._frame.mask(key).__and__).normalise()

    def discount(self, *, reliability: Value) -> Mass:
        numbers, [kept], whole = read([reliability], self._numbers)
        self = self._as(numbers)
        doubt = Table({self._frame.full_mask: (whole - kept) * self._total})
        return Mass(self._frame, numbers, self._table.times(kept).plus(doubt))

    def betp(self) -> dict[Any, Value]:
        normal = self.normalise()
        sizes = normal._table.sizes()
        common = math.lcm(*sizes)
        shares = [common // size if size in sizes else 0 for size in range(len(self._frame) + 1)]
        weights = zip(self._frame, normal._table.per_label(shares), strict=True)
        return {label: self._numbers.value(weight, normal._total * common) for label, weight in weights}

    def decide(self) -> Any:
        scores = list(self.betp().values())
        at_least = self._numbers.at_least
        best = [reduce(operator.and_, (at_least(x, y) for y in scores)) for x in scores]
        return self._numbers.choose(self._frame, best)

    def _as(self, numbers: Numbers) -> Mass:
        cells = {mask: numbers.adopt(weight) for mask, weight in self._table.cells.items()}
        return Mass(self._frame, numbers, Table(cells))

    def __repr__(self) -> str:
        return f"Mass({dict(self.items())})"


def align(sources: Iterable[Mass]) -> list[Mass]:
    sources = list(sources)
    if not sources or any(source._frame != sources[0]._frame for source in sources):
        raise EvidenceError("Give one or more masses on the same frame.")
    numbers = reduce(lambda x, y: x.widened(y), [source._numbers for source in sources])
    return [source._as(numbers) for source in sources]
