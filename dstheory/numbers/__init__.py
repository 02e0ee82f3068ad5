"""Exact, symbolic and array arithmetic behind one interface, `Numbers`.

A mass function is held as a `Table` of *weights*, and the mass of a set is its weight over the sum of all
weights. So a rule needs only + and *, may drop any common factor, and normalises by leaving out the empty
set. Nothing is divided or reduced until a value is read.
"""

from dstheory.numbers.exact import APPROXIMATE, EXACT
from dstheory.numbers.kind import Numbers, Value
from dstheory.numbers.lattice import Lattice
from dstheory.numbers.reading import Scaled, read, read_masses
from dstheory.numbers.table import Table, Weight

__all__ = [
    "APPROXIMATE",
    "EXACT",
    "Lattice",
    "Numbers",
    "Scaled",
    "Table",
    "Value",
    "Weight",
    "read",
    "read_masses",
]
