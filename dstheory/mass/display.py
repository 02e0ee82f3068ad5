"""Masses as a line, a text table and an HTML table."""

from __future__ import annotations

import heapq
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING

from dstheory.frame import bits
from dstheory.numbers import Value
from dstheory.numbers.text import LONG, brief_text

if TYPE_CHECKING:
    from dstheory.mass.belief import Belief

MOST_SHOWN = 32
MOST_TERMS = 300


def as_line(mass: Belief) -> str:
    """In the shape that `Frame.mass` takes."""

    def key(mask: int) -> str:
        labels = tuple(mass.frame.subset(mask))
        return "..." if mask == mass.frame.full_mask else repr(labels[0] if len(labels) == 1 else labels)

    entries = [f"{key(mask)}: {_text(value)}" for mask, value in _shown(mass).items()]
    return "Mass({" + ", ".join(entries + _more(mass)) + "})"


def as_text(mass: Belief) -> str:
    rows = _rows(mass)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return "\n".join(lines + _notes(mass))


def as_html(mass: Belief) -> str:
    from html import escape

    header, *rows = _rows(mass)
    lines = ["".join(f"<th>{cell}</th>" for cell in header)]
    lines += ["".join(f"<td>{escape(cell)}</td>" for cell in row) for row in rows]
    table = "".join(f"<tr>{line}</tr>" for line in lines)
    return f"<table>{table}</table>" + "".join(f"<p>{escape(note)}</p>" for note in _notes(mass))


def _rows(mass: Belief) -> list[list[str]]:
    is_exact = mass.kind == "exact"
    rows = [["set", "mass", "decimal"] if is_exact else ["set", "mass"]]
    for mask, value in _shown(mass).items():
        labels = "{" + ", ".join(map(str, mass.frame.subset(mask))) + "}"
        rows.append(["*" if mask == mass.frame.full_mask else labels, _text(value)])
        if is_exact:
            rows[-1].append(f"{Decimal(value.numerator) / value.denominator:.4g}")
    return rows


def _shown(mass: Belief) -> dict[int, Value]:
    masks = heapq.nsmallest(MOST_SHOWN, mass._table.cells, key=lambda mask: (mask.bit_count(), bits(mask)))
    return {mask: mass._numbers.value(mass._table.cells[mask], mass._total) for mask in masks}


def _more(mass: Belief) -> list[str]:
    return [f"and {len(mass) - MOST_SHOWN:,} more focal sets"] if len(mass) > MOST_SHOWN else []


def _notes(mass: Belief) -> list[str]:
    return _more(mass) + (["where " + ", ".join(map(_text, mass.conditions))] if mass.conditions else [])


def _text(value: Value) -> str:
    if isinstance(value, Fraction):
        return brief_text(value)
    return _formula(value) if hasattr(value, "free_symbols") else " ".join(str(value).split())


def _formula(value: Value) -> str:
    """A SymPy expression, which prints thousands of terms slowly and thousands of digits not at all."""
    from sympy import Add, Rational

    terms = sum(len(addition.args) for addition in value.atoms(Add))
    if terms > MOST_TERMS:
        return f"(a formula of {terms:,} terms)"
    rounded = {x: x.evalf(6) for x in value.atoms(Rational) if max(abs(x.p), x.q) >= LONG}
    return "~" * bool(rounded) + str(value.xreplace(rounded))
