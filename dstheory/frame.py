"""Labels, and their subsets as bit masks: bit k stands for label k."""

from __future__ import annotations

import reprlib
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from collections.abc import Set as AbstractSet
from typing import Any, Self, TypeAlias

from dstheory.errors import EvidenceError, check_size

Label: TypeAlias = Hashable
Key: TypeAlias = Any
"""A label; a set, list or tuple of labels; or `...` for the whole frame."""

MAX_SUBSETS = 2**20

_IMMUTABLE = "A frame cannot be changed. Make a new one."
_BITS_OF_BYTE = [[position for position in range(8) if octet >> position & 1] for octet in range(256)]
_BITS_OF_SECOND_BYTE = [[8 + position for position in positions] for positions in _BITS_OF_BYTE]


def bits(mask: int) -> list[int]:
    """The positions of the bits that are set, lowest first."""
    if mask < 2**16:
        return _BITS_OF_BYTE[mask & 255] + _BITS_OF_SECOND_BYTE[mask >> 8]
    octets = enumerate(mask.to_bytes((mask.bit_length() + 7) // 8, "little"))
    return [8 * at + position for at, octet in octets if octet for position in _BITS_OF_BYTE[octet]]


class Subset(frozenset[Any]):
    """A `frozenset` of labels that iterates and prints in the order of its frame."""

    __slots__ = ("_ordered",)
    _ordered: tuple[Label, ...]

    def __new__(cls, labels: Iterable[Label] = ()) -> Self:
        ordered = tuple(labels)
        subset = super().__new__(cls, ordered)
        subset._ordered = ordered
        return subset

    def __iter__(self) -> Iterator[Any]:
        return iter(self._ordered)

    def __repr__(self) -> str:
        return "{" + ", ".join(map(repr, self)) + "}"


class Labels:
    """Distinct labels in a fixed order: the part of a `Frame` that knows nothing of masses."""

    __slots__ = ("_bit_of", "full_mask", "labels")

    def __init__(self, labels: Iterable[Label]) -> None:
        if isinstance(labels, str | bytes) or not isinstance(labels, Iterable):
            raise EvidenceError(f"A frame needs a list of labels, not {labels!r}. A string is never split.")
        if type(labels) in (set, frozenset):
            labels = sorted(labels, key=repr)  # a set's own order changes from run to run
        self.labels: tuple[Any, ...] = tuple(labels.tolist() if hasattr(labels, "tolist") else labels)
        self.full_mask = (1 << len(self.labels)) - 1
        try:
            self._bit_of = {label: position for position, label in enumerate(self.labels)}
        except TypeError as error:
            raise EvidenceError(f"Labels must be hashable, such as strings or tuples ({error}).") from None
        if not self.labels:
            raise EvidenceError("A frame needs at least one label.")
        if ... in self._bit_of:
            raise EvidenceError("... stands for the whole frame and cannot be a label.")
        if len(self._bit_of) < len(self.labels):
            [(repeated, _)] = Counter(self.labels).most_common(1)
            raise EvidenceError(f"The label {repeated!r} is repeated. Give each label once.")

    def mask(self, key: Key) -> int:
        """The bit mask of a label, a collection of labels, or `...`.

        A label means itself. Only a `Subset` of the frame, such as a focal set, stays a set if it equals one.
        """
        try:
            position = self._bit_of.get(key)
        except TypeError:  # unhashable, so not a label
            position = None
        if position is not None and not (type(key) is Subset and key and key <= self._bit_of.keys()):
            return 1 << position
        if key is ...:
            return self.full_mask
        mask = 0
        for label in key if isinstance(key, _COLLECTIONS) else [key]:
            try:
                mask |= 1 << self._bit_of[label]
            except (KeyError, TypeError):
                raise EvidenceError(
                    f"{label!r} is not a label of the frame {reprlib.repr(list(self.labels))}. "
                    "Give a label, a set, list or tuple of labels, or ... for the whole frame."
                ) from None
        return mask

    def check_masks(self, masks: Iterable[int]) -> None:
        """Raise unless each is the bit mask of a subset."""
        for mask in masks:
            if not 0 <= mask <= self.full_mask:
                raise EvidenceError(f"{mask:#b} is not the bit mask of a subset of {len(self)} labels.")

    def subset(self, mask: int) -> Subset:
        """The labels of a bit mask."""
        return Subset([self.labels[position] for position in bits(mask)])

    def powerset(self) -> PowerSet:
        """All subsets, made one at a time: the one at index i has the bit mask i."""
        return PowerSet(self)

    def all_masks(self) -> range:
        """The bit mask of every subset, for work that needs them all at once."""
        remedy = "Ask for single sets, as in m.bel(...), or use a coarser frame."
        check_size(self.full_mask + 1, MAX_SUBSETS, "subsets", remedy)
        return range(self.full_mask + 1)

    def matches(self, other: Labels) -> bool:
        """Whether two frames are equal but for order. A subclass with its own `==` must be equal."""
        is_plain = type(self).__eq__ is type(other).__eq__ is Labels.__eq__
        return self == other or (is_plain and self._bit_of.keys() == other._bit_of.keys())

    def __setattr__(self, name: str, value: object) -> None:
        if hasattr(self, name):
            raise AttributeError(_IMMUTABLE)
        super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        raise AttributeError(_IMMUTABLE)

    def __len__(self) -> int:
        return len(self.labels)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.labels)

    def __contains__(self, label: Label) -> bool:
        return label in self._bit_of

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Labels) and self.labels == other.labels

    def __hash__(self) -> int:
        return hash(self.labels)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({list(self.labels)!r})"


_COLLECTIONS = (set, frozenset, list, tuple, range, Labels, AbstractSet)


class PowerSet(Sequence[Subset]):
    """The subsets of a frame, as a lazy sequence. `size` counts them even where `len` overflows."""

    def __init__(self, frame: Labels) -> None:
        self._frame = frame
        self.size = frame.full_mask + 1

    def __len__(self) -> int:
        return self.size

    def __bool__(self) -> bool:
        return True

    def __getitem__(self, index: Any) -> Any:
        masks = range(self.size)[index]
        return self._frame.subset(masks) if isinstance(masks, int) else list(map(self._frame.subset, masks))

    def __contains__(self, subset: object) -> bool:
        return isinstance(subset, AbstractSet) and all(label in self._frame for label in subset)

    def __repr__(self) -> str:
        return f"{self._frame!r}.powerset()"
