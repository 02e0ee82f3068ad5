"""Time Dempster's rule on symbolic sources: python tests/benchmarks/symbols.py"""

import time

import sympy
from tabulate import tabulate

from dstheory import Frame, combine

FRAME = Frame(["a", "b", "c"])


def row(count, symbols_each):
    sources = []
    for at in range(count):
        masses = {FRAME.labels[(at + k) % 3]: sympy.Symbol(f"x{at}_{k}") for k in range(symbols_each)}
        sources.append(FRAME.mass({**masses, ...: 1 - sum(masses.values())}))
    start = time.process_time()
    result = combine(sources)
    combined = time.process_time()
    result.by_mask()
    return count, symbols_each, combined - start, time.process_time() - combined


if __name__ == "__main__":
    rows = [row(8, 1), row(12, 1), row(4, 2), row(8, 2)]
    print(tabulate(rows, ["sources", "symbols each", "combine, s", "read every mass, s"], floatfmt=".3f"))
