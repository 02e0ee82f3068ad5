"""Time dstheory beside the floating-point libraries, on the same seeded inputs.

    pip install torch==2.13.0 torchbelief==0.3.0 pybelief==0.1.0 py_dempster_shafer==0.7 \\
        evtools-dst==0.27.1 evidencelib==1.3.0
    OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 python tests/benchmarks/peers.py [WORD...]

Only the workloads whose name has one of the words are run. Inputs are built outside the timing. The times of
dstheory include one query of the result, so nothing is left unevaluated. Each time is the best of several
interleaved rounds.
"""

import operator
import sys
import time
import timeit
from fractions import Fraction
from functools import cached_property, partial, reduce
from itertools import pairwise
from random import Random

import evidencelib
import numpy as np
import pybelief
import pyds
import torch
import torchbelief as tb
from evtools import combinations, conversions
from evtools.dsvector import DSVector
from tabulate import tabulate

from dstheory import Frame, combine, decisions, decombine, measures

MILLION = 10**6


class Sources:
    """Random sparse sources with six decimals, in each library's own type. Each has mass on the frame."""

    def __init__(self, count, focal, size, largest=None, seed=0):
        self.frame, random = Frame([f"x{at}" for at in range(size)]), Random(seed)
        self.labels, self.by_mask = list(self.frame), []
        for _ in range(count):
            masks = {self.frame.full_mask}
            while len(masks) < focal:
                few = largest and self.frame.mask(random.sample(self.labels, random.randint(1, largest)))
                masks.add(few or random.randint(1, self.frame.full_mask))
            cuts = pairwise([0, *sorted(random.sample(range(1, MILLION), focal - 1)), MILLION])
            self.by_mask.append({mask: Fraction(b - a, MILLION) for mask, (a, b) in zip(masks, cuts)})  # noqa: B905
        self.ours = list(map(self.frame.from_masks, self.by_mask))
        self.by_set = [{frozenset(key): float(value) for key, value in m.items()} for m in self.ours]
        self.pyds = list(map(pyds.MassFunction, self.by_set))
        self.pybelief = [pybelief.MassFunction(self.labels, named_focal_elements=m) for m in self.by_set]
        self.evtools = [DSVector.from_sparse(self.labels, m) for m in self.by_set]

    @cached_property
    def evidencelib(self):
        return list(map(evidencelib.Frame.dst(self.labels).mass, self.by_set))

    @cached_property
    def torch(self):
        weights = (torch.tensor(list(m.values()), dtype=torch.float64) for m in self.by_set)
        masks = (torch.tensor([self.frame.mask(key) for key in m]) for m in self.by_set)
        return [tb.SparseMass(*pair, len(self.frame)) for pair in zip(masks, weights, strict=True)]

    @cached_property
    def largest_mass(self):
        return max(combine(self.ours).by_mask().values())

    def rule(self, name):
        return lambda: combine(self.ours, name)["x0"]


class Arrays:
    """Random masses on every subset, for a batch of items."""

    def __init__(self, count, shape, size, open_world=False):
        arrays = np.random.default_rng(0).random((count, *shape, 2**size))
        arrays[..., 0] *= open_world
        arrays /= arrays.sum(axis=-1, keepdims=True)
        self.arrays, self.torch, self.torch_frame = arrays, list(torch.tensor(arrays)), tb.Frame(size)
        self.ours = [Frame(range(size)).from_array(array, open_world=open_world) for array in arrays]


def dempster(*shape, **options):
    given = Sources(*shape, **options)
    peers = {
        "pybelief": partial(reduce, operator.and_, given.pybelief),
        "pyds": partial(reduce, operator.and_, given.pyds),
        "evtools": partial(reduce, combinations.dempster, given.evtools),
    }
    if len(given.frame) < 63:
        peers["torchbelief"] = partial(reduce, lambda x, y: x.dempster(y)[0], given.torch)
    right = {name: call for name, call in peers.items() if is_right(name, call, given)}
    return given.rule("dempster"), right


def beside(peer, ours, peers):
    return ours, {peer: peers[peer]}


def is_right(peer, call, given):
    """Whether a peer gets the largest mass right; some lose it over many sources."""
    masses = {
        "pybelief": lambda m: m.focal_elements().values(),
        "pyds": lambda m: m.values(),
        "evtools": lambda m: m.sparse.values(),
        "torchbelief": lambda m: m.weight.tolist(),
    }[peer]
    try:
        largest = max(masses(call()))
    except ValueError:
        largest = 0
    if abs(largest - given.largest_mass) > 1e-6:
        print(f"{peer} is left out for {len(given.ours)} sources: its result is wrong.", file=sys.stderr)
        return False
    return True


def fused_arrays(count, shape, size, rule="dempster"):
    given = Arrays(count, shape, size, open_world=rule == "bold")

    def ours():
        return combine(given.ours, rule).to_array("bel")

    def theirs():
        if rule in ("dempster", "yager", "murphy", "pcr6"):
            return tb.belief(tb.combine(given.torch, given.torch_frame, rule=rule)[0], given.torch_frame)
        options = {"normalise": False} if rule == "cautious" else {}
        result = getattr(tb, rule.replace("-", "_"))(*given.torch, given.torch_frame, **options)
        return tb.belief(result[0] if isinstance(result, tuple) else result, given.torch_frame)

    assert np.allclose(ours(), theirs(), atol=1e-6)
    peers = {"torchbelief": theirs}
    if not shape and rule == "dempster":
        vectors = [DSVector.from_dense(list(map(str, range(size))), array) for array in given.arrays]
        peers["evtools"] = lambda: conversions.mtobel(combinations.dempster(*vectors, method="dense").dense)
    return ours, peers


def exact_rule(name, *shape):
    given, method = Sources(*shape), name.replace("-", "_")
    peers = {}
    if name == "cautious":
        return given.rule(name), {"evtools": partial(combinations.cautious, *given.evtools)}
    peers["evidencelib"] = partial(getattr(evidencelib.MassFunction, method), *given.evidencelib)
    if len(given.ours) == 2 and hasattr(tb.SparseMass, method):
        peers["torchbelief"] = partial(getattr(tb.SparseMass, method), *given.torch)
    if len(given.ours) == 2 and hasattr(pybelief.MassFunction, f"combine_{method}"):
        peers["pybelief"] = partial(getattr(pybelief.MassFunction, f"combine_{method}"), *given.pybelief)
    if name == "disjunctive":
        peers["pyds"] = partial(reduce, operator.or_, given.pyds)
    return given.rule(name), peers


def exact_query(name):
    given = Sources(2, 300, 12)
    (m, other), (lib, lib_other), fast = given.ours, given.evidencelib, given.pybelief[0]
    half = frozenset(given.labels[:6])
    return {
        "bel": (partial(m.bel, half), {"pybelief": partial(fast.belief, half)}),
        "all bel": (partial(m.to_array, "bel"), {"pybelief": fast.belief_function}),
        "betp": (m.betp, {"pybelief": fast.pignistic, "pyds": given.pyds[0].pignistic}),
        "discount": (lambda: m.discount(reliability=0.9)[...], {"pybelief": partial(fast.discount, 0.1)}),
        "condition": (lambda: m.condition(half)["x0"], {"pybelief": partial(fast.condition, half)}),
        "jousselme": (
            partial(measures.jousselme, m, other),
            {"evidencelib": partial(lib.jousselme_distance, lib_other)},
        ),
        "deng entropy": (partial(measures.deng_entropy, m), {"pybelief": fast.entropy_deng}),
        "nonspecificity": (partial(measures.nonspecificity, m), {"pyds": given.pyds[0].hartley_measure}),
    }[name]


def array_query(name):
    given = Arrays(2, (20_000,), 4)
    (m, other), (x, y), frame = given.ours, given.torch, given.torch_frame
    both, xy = combine([m, other], "conjunctive"), tb.conjunctive(x, y, frame)
    ours, theirs = {
        "betp": (m.betp, partial(tb.pignistic, x, frame)),
        "hurwicz": (
            partial(decisions.hurwicz, m, pessimism=0.5),
            partial(tb.decide, x, torch.eye(4, dtype=x.dtype), frame, criterion="hurwicz"),
        ),
        "discount": (lambda: m.discount(reliability=0.9)[...], partial(tb.discount, x, 0.9, frame)),
        "weights": (partial(m.to_array, "w"), partial(tb.conjunctive_weights, x, frame)),
        "decombine": (
            lambda: decombine(both, other, "conjunctive")[...],
            partial(tb.decombine_conjunctive, xy, y, frame),
        ),
        "jousselme": (partial(measures.jousselme, m, other), partial(tb.jousselme_distance, x, y, frame)),
        "deng entropy": (partial(measures.deng_entropy, m), partial(tb.deng_entropy, x, frame)),
        "nonspecificity": (partial(measures.nonspecificity, m), partial(tb.nonspecificity, x, frame)),
    }[name]
    return ours, {"torchbelief": theirs}


SPARSE_RULES = ["conjunctive", "disjunctive", "yager", "dubois-prade", "pcr5", "pcr6", "cautious"]
ARRAY_RULES = ["disjunctive", "yager", "dubois-prade", "pcr6", "murphy", "cautious", "bold"]
EXACT_QUERIES = [
    "bel",
    "all bel",
    "betp",
    "discount",
    "condition",
    "jousselme",
    "deng entropy",
    "nonspecificity",
]
ARRAY_QUERIES = ["betp", "hurwicz", "discount", "weights", "decombine", *EXACT_QUERIES[-3:]]

WORKLOADS = {
    "target small": partial(dempster, 2, 10, 5),
    "target medium": partial(dempster, 2, 300, 20),
    "target wide": partial(dempster, 2, 200, 200),
    "target many": partial(dempster, 1000, 4, 6),
    "target dense": partial(fused_arrays, 2, (), 14),
    "target batch": partial(fused_arrays, 5, (100_000,), 3),
    "other many, beside pyds alone": lambda: beside("pyds", *dempster(1000, 4, 6)),
    "other 2 x 30 sets, 8 labels": partial(dempster, 2, 30, 8),
    "other 2 x 300 small sets, 20 labels": partial(dempster, 2, 300, 20, largest=5),
    "other 2 x 200 small sets, 200 labels": partial(dempster, 2, 200, 200, largest=20),
    "other 2 x 1000 sets, 24 labels": partial(dempster, 2, 1000, 24),
    "other 8 x 6 sets, 7 labels": partial(dempster, 8, 6, 7),
    "other 100 x 5 sets, 9 labels": partial(dempster, 100, 5, 9),
    "other dense, 16 labels": partial(fused_arrays, 2, (), 16),
    "other batch, 6 labels": partial(fused_arrays, 3, (20_000,), 6),
    **{f"rule {name}, 2 x 10 sets": partial(exact_rule, name, 2, 10, 5) for name in SPARSE_RULES},
    **{f"rule {name}, 2 x 200 sets": partial(exact_rule, name, 2, 200, 16) for name in SPARSE_RULES[:-1]},
    **{f"rule {name}, 5 x 5 sets": partial(exact_rule, name, 5, 5, 5) for name in SPARSE_RULES[2:-1]},
    **{f"array rule {name}": partial(fused_arrays, 2, (20_000,), 4, name) for name in ARRAY_RULES},
    **{f"query {name}": partial(exact_query, name) for name in EXACT_QUERIES},
    **{f"array query {name}": partial(array_query, name) for name in ARRAY_QUERIES},
}


def seconds(call, number):
    return timeit.timeit(call, timer=time.process_time, number=number) / number


def best_times(contenders, rounds=25):
    """Seconds per call. A peer that is far behind after the first round sits the others out."""
    best = {name: seconds(call, 2) for name, call in contenders.items()}
    cutoff = 3 * min(best[name] for name in best if name != "dstheory")
    for _ in range(rounds):
        for name, call in contenders.items():
            if name == "dstheory" or best[name] < cutoff:
                number = int(0.01 / best[name]) + 1
                best[name] = min(best[name], seconds(call, number))
    return best


def main(words):
    torch.set_num_threads(1)
    rows = []
    for name, build in WORKLOADS.items():
        if not words or any(word in name for word in words):
            ours, peers = build()
            times = best_times({"dstheory": ours, **peers})
            fastest = min(peers, key=times.get)
            ratio = times[fastest] / times["dstheory"]
            rows.append([name, 1000 * times["dstheory"], fastest, 1000 * times[fastest], ratio])
    print(tabulate(rows, ["workload", "dstheory ms", "fastest peer", "ms", "times as fast"], floatfmt=".3g"))


if __name__ == "__main__":
    main(sys.argv[1:])
