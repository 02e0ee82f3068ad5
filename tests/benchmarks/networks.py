"""Seconds to build a network and answer one query exactly, and to combine and query interval evidence."""

import random
import time
from itertools import pairwise

from tabulate import tabulate

from dstheory import intervals
from dstheory.networks import Network, Variable, if_then

RANDOM = random.Random(0)


def chance():
    return RANDOM.randint(500, 999) / 1000


def binary(count):
    return [Variable(f"x{n}", [0, 1]) for n in range(count)]


def answer(variables, links):
    """Two rules on each link, evidence on every variable, and a query about the last."""
    rules = [if_then({a: x}, {b: x}, reliability=chance()) for a, b in links for x in (0, 1)]
    hints = [one.categorical(RANDOM.randint(0, 1)).discount(reliability=chance()) for one in variables]
    return Network(rules + hints).query(variables[-1]).bel(1)


def chain(count):
    variables = binary(count)
    return answer(variables, pairwise(variables))


def tree(count):
    variables = binary(count)
    return answer(variables, [(RANDOM.choice(variables[:n]), variables[n]) for n in range(1, count)])


def ladder(count):
    variables = binary(count)
    rails, rungs = (
        zip(variables, variables[2:], strict=False),
        zip(variables[::2], variables[1::2], strict=True),
    )
    return answer(variables, [*rails, *rungs])


def two_experts(count):
    def expert():
        spans = [sorted([RANDOM.random(), RANDOM.random()]) for _ in range(count)]
        return intervals.IntervalMass([(span, 1) for span in spans], rescale=True)

    both = intervals.combine([expert(), expert()])
    return both.pl(above=0.8), both.pbox()


def seconds(work, size):
    start = time.process_time()
    work(size)
    return time.process_time() - start


if __name__ == "__main__":
    cases = [(work, size) for work in (chain, tree, ladder) for size in (200, 2000)]
    cases += [(two_experts, size) for size in (10, 100, 500)]
    print(tabulate([(work.__name__, size, seconds(work, size)) for work, size in cases], floatfmt=".3f"))
