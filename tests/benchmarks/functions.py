"""Times the library's functions on a small input, a large one and ten times that.

python -m tests.benchmarks.functions [WORD]
"""

import random
import sys
import time

import numpy as np

import dstheory as ds
from dstheory import decisions, evidence, intervals, measures, networks

OPTIONS = {"inagaki": {"k": 0}}


def exact(size):
    """Two sources of `size` focal sets over 12 labels."""
    chance, frame = random.Random(size), ds.Frame(range(12))

    def source():
        masks = [frame.full_mask, *chance.sample(range(1, frame.full_mask), size - 1)]
        return frame.from_masks({mask: chance.randint(1, 10**4) for mask in masks}, rescale=True)

    return frame, source(), source()


def arrays(size):
    """Two sources of `size` items over 4 labels."""
    chance, frame = np.random.default_rng(size), ds.Frame(range(4))
    values = np.pad(chance.dirichlet(np.ones(15), (2, size)), [(0, 0), (0, 0), (1, 0)])
    return frame, *map(frame.from_array, values)


def on_masses(frame, a, b):
    """Each call, ready to time. A combination is read, so that nothing stays unevaluated."""
    fine = ds.Frame(range(2 * len(frame)))
    groups = {label: (2 * label, 2 * label + 1) for label in frame}
    rules = {
        rule: lambda rule=rule: ds.combine([a, b], rule, **OPTIONS.get(rule, {})).pl(0)
        for rule in ds.named_rules()
        if rule != "bold"  # the mirror image of cautious, for sources with mass on the empty set
    }
    return rules | {
        "conflict": lambda: ds.conflict([a, b]),
        "decombine": lambda: ds.decombine(ds.combine([a, b]), b).pl(0),
        "bel, pl, q": lambda: (a.bel([0, 1]), a.pl([0, 1]), a.q([0, 1])),
        "to_array": lambda: a.to_array("bel"),
        "weights": a.weights,
        "decide": a.decide,
        "discount, condition": lambda: a.discount(reliability=0.9).condition([0, 1, 2]).pl(0),
        "fagin-halpern": lambda: a.condition(list(frame)[1:], "fagin-halpern").pl(1),
        "summarise": lambda: a.summarise(5).pl(0),
        "JSON, both ways": lambda: ds.Mass.from_json(a.to_json()),
        "hurwicz, undominated": lambda: (decisions.hurwicz(a, pessimism=0.5), decisions.undominated(a)),
        "jousselme": lambda: measures.jousselme(a, b),
        "entropies": lambda: (measures.deng_entropy(a), measures.nonspecificity(a)),
        "aggregate_uncertainty": lambda: measures.aggregate_uncertainty(a),
        "conflict_shares": lambda: measures.conflict_shares([a, b]),
        "refine, coarsen": lambda: networks.coarsen(networks.refine(a, fine, groups), frame, groups).pl(0),
    }


def on_data(size):
    """Evidence from `size` rows of four numbers."""
    frame, rows = ds.Frame(range(4)), np.random.default_rng(size).dirichlet(np.ones(4), size)
    return {
        "from_probabilities": lambda: evidence.from_probabilities(frame, rows, reliability=0.9),
        "from_counts": lambda: evidence.from_counts(frame, rows * 100),
        "from_possibilities": lambda: evidence.from_possibilities(frame, rows / rows.max(1, keepdims=True)),
        "from_likelihoods": lambda: evidence.from_likelihoods(frame, rows),
        "from_vote": lambda: evidence.from_vote(frame, 0, rate=rows[:, 0]),
    }


def on_intervals(size):
    """Two sources of `size` intervals."""
    chance = random.Random(size)
    spans = [[(tuple(sorted(chance.sample(range(1000), 2))), 1) for _ in range(size)] for _ in range(2)]
    a, b = (intervals.IntervalMass(dict(each), rescale=True) for each in spans)
    return {"intervals.combine, pbox": lambda: intervals.combine([a, b]).pbox()}


def milliseconds(call):
    times = []
    while len(times) < 5 and sum(times) < 0.5:
        start = time.process_time()
        try:
            call()
        except ds.TooLargeError:
            return "refused"
        times.append(time.process_time() - start)
    return f"{float(f'{1000 * min(times):.2g}'):,g}"


def main(word=""):
    sets, items = (10, 300, 3_000), (10, 100_000, 1_000_000)
    columns = [on_masses(*exact(size)) | on_intervals(size) for size in sets]
    columns += [on_masses(*arrays(size)) | on_data(size) for size in items]
    print("| ms |", *(f"{size:,} sets |" for size in sets), *(f"{size:,} items |" for size in items))
    for name in filter(lambda name: word in name, columns[0] | columns[-1]):
        cells = [milliseconds(calls[name]) if name in calls else "" for calls in columns]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
