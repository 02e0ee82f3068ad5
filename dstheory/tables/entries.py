"""What the cells of a grid mean: its sets, its sources and its claims."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from dstheory.errors import EvidenceError
from dstheory.frame import Subset
from dstheory.numbers import Value
from dstheory.tables.arithmetic import read_cell
from dstheory.tables.grid import Cell, Row, TableError, is_corner
from dstheory.tables.roles import (
    BLANK,
    CONFLICT,
    QUANTITIES,
    REMARKS,
    claimed_in,
    named_like_results,
    unmarked_claims,
)
from dstheory.tables.sets import Notation, labels_in
from dstheory.verification.printed import Printed, finest, is_symbolic, short_text
from dstheory.verification.rounded_inputs import room
from dstheory.verification.worksheet import Claim, Source, Worksheet, held

_OF_A_SET = re.compile(r"(m|bel|pl|betp) ?\((.*)\)", re.IGNORECASE)


def worksheet_of(grid: Sequence[Row], labels: list[str] | None, rescale: bool) -> Worksheet:
    """The sources and claims of a grid, on the frame of `labels` or else of the labels that it names."""
    return _Table(grid, labels).worksheet(rescale)


@contextmanager
def _at(cell: Cell, context: str = "") -> Iterator[None]:
    try:
        yield
    except EvidenceError as error:
        raise TableError(f"{context}{error}", cell.line) from None


class _Entry(NamedTuple):
    """A row: the quantity that it names, if any; the labels of its set; and its cells."""

    quantity: str | None
    labels: list[str]
    cells: Row


class _Table:
    def __init__(self, grid: Sequence[Row], labels: list[str] | None) -> None:
        self._header = grid[0]
        columns = enumerate(zip(*grid, strict=True))
        self._claimed = {at: quantity for at, column in columns if at and (quantity := claimed_in(column))}
        self._sources = [
            at
            for at, cell in enumerate(grid[0])
            if at and at not in self._claimed and not REMARKS.fullmatch(cell.text)
        ]
        if not self._sources:
            raise TableError("The table has no source. Add a column of masses for each.", grid[0][0].line)
        entries = [self._entry(row) for row in grid[1:] if not self._is_total(row)]
        known = {label for entry in entries if len(entry.labels) > 1 for label in entry.labels} | {
            *(labels or ())
        }
        self._footer = _footer(grid)
        self._entries = [self._settled(entry, known) for entry in entries]
        self._notation = Notation([entry.labels for entry in self._entries], labels)
        self._masks = list(self._distinct_masks())

    def _is_total(self, row: Row) -> bool:
        if row[0].text.lower().rstrip(":") not in ("total", "sum", "∑"):
            return False
        sums = [self._value(row, at).value for at in self._sources if row[at].text not in BLANK]
        return all(not is_symbolic(total) and total > Fraction(9, 10) for total in sums)

    def _entry(self, row: Row) -> _Entry:
        text = row[0].text
        if not text:
            raise TableError("These values have no set. Name it, or write {} for the empty set.", row[0].line)
        named = _OF_A_SET.fullmatch(text)
        with _at(row[0]):
            labels = labels_in(named[2] if named else text)
        return _Entry(QUANTITIES.get(named[1].lower()) if named else None, labels, row)

    def _settled(self, entry: _Entry, known: set[str]) -> _Entry:
        """An entry, once the other rows have shown whether its text is a label, K or a stray remark."""
        text, line = entry.cells[0]
        has_masses = any(entry.cells[at].text not in BLANK for at in self._sources)
        has_claims = any(entry.cells[at].text not in BLANK for at in self._claimed)
        if entry.quantity and has_masses:
            raise TableError(f"{text} can only be claimed. Leave its sources' cells empty.", line)
        if has_masses or (known.issuperset(entry.labels) and len(entry.labels) == 1):
            return entry
        if has_claims and CONFLICT.fullmatch(text):
            return _Entry("K", [], entry.cells)
        if re.fullmatch(r"1 ?[-−] ?k|1/\(1 ?[-−] ?k\)", text, re.IGNORECASE):
            raise TableError(f"{text} cannot be claimed. Claim the conflict itself, in a row K.", line)
        is_sentence = " " in text and re.search(r"[:=]|\.$|(?<![,;|∪]) \w+ \w", text)
        if not has_claims and (is_sentence or (line >= self._footer and not known & {*entry.labels})):
            raise TableError(f"{text!r} has no values. Delete it if it is a remark; give a label a 0.", line)
        return entry

    def _distinct_masks(self) -> Iterator[int]:
        first: dict[tuple[str | None, int], Cell] = {}
        for entry in self._entries:
            cell = entry.cells[0]
            with _at(cell):
                mask = self._notation.mask(entry.labels)
            if (earlier := first.setdefault((entry.quantity, mask), cell)) is not cell:
                is_whole = mask == self._notation.frame.full_mask
                hint = ", or give a larger frame with --frame" if is_whole else ""
                problem = f"{cell.text!r} is the same set as {earlier.text!r} on line {earlier.line}."
                raise TableError(f"{problem} Give each set once{hint}.", cell.line)
            yield mask

    def _value(self, row: Row, column: int) -> Printed:
        text, name = row[column].text, self._header[column].text
        is_percent = "%" in name + self._header[0].text + row[0].text[-3:] and re.fullmatch(r"[\d.,]+", text)
        with _at(row[column], f"{name}, {row[0].text}: "):
            return read_cell(f"{text}%" if is_percent else text)

    def _column(self, column: int) -> Iterator[tuple[_Entry, int, Printed]]:
        for entry, mask in zip(self._entries, self._masks, strict=True):
            if entry.cells[column].text not in BLANK:
                yield entry, mask, self._value(entry.cells, column)

    def worksheet(self, rescale: bool) -> Worksheet:
        if not is_corner(self._header[0]) and len(self._sources) > 1 and self._only_rows_add_up():
            problem = "The rows add up to 1, but the columns do not. If each row is a source,"
            raise TableError(f"{problem} write 'source' in the top left cell.", self._header[0].line)
        assumed = self._assumed_claims(rescale)
        sources = tuple(self._source(column, rescale) for column in self._sources)
        claims = [claim for column in self._claimed for claim in held(self._claims(column))]
        rescaled = [
            f"{source.name} adds up to {_total_text(total)} and was rescaled."
            for source in sources
            if (total := _total(source.cells.values())) != 1
        ]
        return Worksheet(sources, tuple(dict.fromkeys(claims)), (*self._notation.notes, *assumed, *rescaled))

    def _assumed_claims(self, rescale: bool) -> list[str]:
        """Refuse a column that could be a source or a claim. Note those that only their sum makes claims."""
        names = [cell.text for cell in self._header]
        doubtful = named_like_results([names[at] for at in self._sources])
        unmarked = unmarked_claims(names, self._claimed)
        for at in unmarked:
            total = _total(value for entry, _, value in self._column(at) if not entry.quantity)
            if total != 0 and (rescale or is_symbolic(total) or abs(total - 1) < Fraction(1, 50)):
                doubtful.append(names[at])
        if doubtful:
            name = doubtful[0]
            problem = f"{name} could be a source or a claimed result."
            raise TableError(f"{problem} Call it 'source {name}' or 'claimed {name}'.", self._header[0].line)
        return [
            f"{names[at]} does not add up to 1, so it is read as a claim, not a source." for at in unmarked
        ]

    def _only_rows_add_up(self) -> bool:
        def add_up(cells: Iterable[tuple[Row, int]]) -> bool:
            return bool(_total(self._value(row, at) for row, at in cells if row[at].text not in BLANK) == 1)

        rows = [entry.cells for entry in self._entries]
        return all(add_up((row, at) for at in self._sources) for row in rows) and not all(
            add_up((row, at) for row in rows) for at in self._sources
        )

    def _claims(self, column: int) -> Iterator[Claim]:
        for entry, mask, value in self._column(column):
            quantity = entry.quantity or self._claimed[column]
            yield Claim(quantity, Subset() if quantity == "K" else self._notation.frame.subset(mask), value)

    def _source(self, column: int, rescale: bool) -> Source:
        heading, cells = self._header[column], {}
        if not heading.text:
            raise TableError("A source has no name. Name it, or delete its values.", heading.line)
        for entry, mask, value in self._column(column):
            if not is_symbolic(value.value) and value.value < 0:
                problem = f"{heading.text}, {entry.cells[0].text}: the mass {value} is negative."
                raise TableError(f"{problem} Masses lie between 0 and 1.", entry.cells[column].line)
            cells[mask] = value
        with _at(heading):
            _check_sum(heading.text, list(cells.values()), rescale)
            values = {mask: cell.value for mask, cell in cells.items()}
            mass = self._notation.frame.from_masks(values, open_world=True, rescale=rescale)
        return Source(heading.text, mass, cells)


def _footer(grid: Sequence[Row]) -> float:
    """The line at which text begins that stands apart below all the values, if there is any."""
    last = max((row[0].line for row in grid if any(cell.text for cell in row[1:])), default=0)
    gaps = [below for above, below in pairwise(row[0].line for row in grid[1:]) if below > above + 1]
    return gaps[0] if gaps and gaps[0] > last else math.inf


def _total(cells: Iterable[Printed]) -> Value:
    total = sum((cell.value for cell in cells), Fraction(0))
    return total if isinstance(total, Fraction) else total.cancel()


def _total_text(total: Value) -> str:
    if not isinstance(total, Fraction):
        return str(total)
    return (
        short_text(total)
        if abs(total - 1) > 1e-5
        else f"1 {'+' if total > 1 else '−'} {short_text(abs(total - 1))}"
    )


def _check_sum(name: str, cells: Sequence[Printed], rescale: bool) -> None:
    total = _total(cells)
    if total == 0:
        raise EvidenceError(f"The source {name} has no masses. Fill it in, or delete it.")
    if total == 1 or rescale:
        return
    advice = "Correct the masses, or pass --rescale to divide them by their sum."
    if not any(is_symbolic(cell.value) for cell in cells):
        places = finest(cells)
        low, high = map(sum, zip(*(room(cell, places) for cell in cells), strict=True))
        if low <= 1 <= high:
            advice = (
                "The rounding of its masses can explain that: pass --rescale to divide them by their sum."
            )
        elif abs(total - 100) < 1:
            advice = "If these are percentages, put % after each or in the heading."
    raise EvidenceError(f"The source {name} adds up to {_total_text(total)}, not 1. {advice}")
