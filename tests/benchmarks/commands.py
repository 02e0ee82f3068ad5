"""Times both commands as processes, on a small input, a large one and ten times that.

    python -m tests.benchmarks.commands ../shared/topology/benchmark/local [WORD]

TOPPER's inputs are the folder's proteins, repeated under new ids with a few residues changed.
Only the commands that contain WORD are run.
"""

import os
import random
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FIVE = ["octopus.top", "pro.res", "prodiv.res", "scampi-msa.top", "scampi-seq.top"]
PROTEOMES, STUDIES, TABLES = (1, 20_000, 200_000), (20, 1_000, 10_000), (3, 100, 1_000)
TOPPER = {
    **{f"predict run --to {to}": PROTEOMES for to in ("tsv", "text", "json", "gff3", "3line", "html")},
    "predict run --to tsv --method paper": PROTEOMES,
    "read run --to tsv": PROTEOMES,
    "read run": PROTEOMES,
    "explain run --protein P0 --residue 1": PROTEOMES,
    "calibrate run --reference reference.3line -o mine.json": STUDIES,
    "evaluate run --reference reference.3line": STUDIES,
    "demo": (1,),
    "adapters": (1,),
    "check-adapter topcons2": (1,),
}
DSTHEORY = {
    "combine table.csv": TABLES,
    "verify table.csv": TABLES,
    "working table.csv": TABLES[:2],
    "laws --rule dempster": (3,),
    "rules": (3,),
}


def records(path):
    """The text above the first record, and each record less its id."""
    opening = r"^(\S+)\.prf$" if path.suffix == ".res" else r"^>(\S+)$"
    banner, *parts = re.split(opening, path.read_text(), flags=re.MULTILINE)
    return banner, dict(zip(parts[::2], parts[1::2], strict=True))


def write_proteins(source, count, folder):
    chance = random.Random(count)
    _, known = records(source / "reference.3line")
    names = chance.choices(sorted(known), k=count)
    (folder / "run").mkdir()
    for file in FIVE:
        banner, body = records(source / "predictions" / file)
        opening = "P{}.prf" if file.endswith(".res") else ">P{}"
        with (folder / "run" / file).open("w") as out:
            out.writelines([banner, *(opening.format(n) + body[name] for n, name in enumerate(names))])
    with (folder / "run/all.fasta").open("w") as fasta, (folder / "reference.3line").open("w") as reference:
        for n, name in enumerate(names):
            sequence, labels = known[name].split()
            sequence = sequence[:-5] + "".join(chance.choices("ACDEFGHIKLMNPQRSTVWY", k=5))
            fasta.write(f">P{n}\n{sequence}\n")
            reference.write(f">P{n}\n{sequence}\n{labels}\n")


def write_table(rows, folder):
    """Two sources over 12 labels, and a wrong claim, so that `verify` looks for a cause."""
    chance, labels = random.Random(rows), "abcdefghijkl"
    masks = [2**12 - 1, *chance.sample(range(1, 2**12 - 1), rows - 1)]
    sets = ["|".join(label for bit, label in enumerate(labels) if mask >> bit & 1) for mask in masks]
    columns = []
    for _ in range(3):
        cuts = sorted(chance.sample(range(1, 10**6), rows - 1))
        columns.append([f"{(b - a) / 1e6:.6f}" for a, b in zip([0, *cuts], [*cuts, 10**6], strict=True)])
    lines = map(",".join, zip(sets, *columns, strict=True))
    (folder / "table.csv").write_text("\n".join(["set,m1,m2,claimed", *lines]))


def measure(module, command, folder):
    """Seconds on the clock and peak megabytes; a quick command gets the best of three."""
    times = []
    while len(times) < 3 and sum(times) < 1:
        start = time.perf_counter()
        arguments = [sys.executable, "-m", module, *command.split()]
        with subprocess.Popen(
            arguments, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as run:
            _, status, usage = os.wait4(run.pid, 0)
        times.append(time.perf_counter() - start)
    failure = " FAILED" if os.waitstatus_to_exitcode(status) not in (0, 1) else ""
    is_own = usage.ru_maxrss > resource.getrusage(resource.RUSAGE_SELF).ru_maxrss  # else it is this script's
    return f"{min(times):.2f} s" + f", {usage.ru_maxrss // 1024} MB" * is_own + failure


def main(source, word=""):
    writers = {"topper_plugins": lambda *size: write_proteins(Path(source), *size), "dstheory": write_table}
    with tempfile.TemporaryDirectory() as root:
        for module, commands in {"topper_plugins": TOPPER, "dstheory": DSTHEORY}.items():
            for command in filter(lambda command: word in command, commands):
                cells = []
                for size in commands[command]:
                    folder = Path(root, f"{module}-{size}")
                    if not folder.exists():
                        folder.mkdir()
                        writers[module](size, folder)
                    cells.append(measure(module, command, folder))
                print(f"| `{command}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
