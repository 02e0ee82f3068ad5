"""Time `dstheory verify` as a process, start-up included: python tests/benchmarks/verify_command.py"""

import subprocess
import sys
import timeit
from functools import partial

RIGHT = "set,m1,m2,claimed\na,0.6,,0.4286\nb,,0.5,0.2857\n*,0.4,0.5,0.2857\n"
UNEXPLAINED = """set,m1,m2,m3,m4,m5,claimed
a,0.45,,0.52,0.51,0.61,0.7311
b,0.25,0.85,0.12,0.14,0.11,0.1297
c,0.30,0.15,,,,0.1392
a|c,,,0.36,0.35,0.28,
"""

for name, table, rule, code in [
    ("two sources, right", RIGHT, "dempster", 0),
    ("five sources, every cause tried", UNEXPLAINED, "dempster", 1),
    ("the same under PCR5", UNEXPLAINED, "pcr5", 1),
]:
    command = [sys.executable, "-m", "dstheory", "verify", "-", "--rule", rule]
    run = partial(subprocess.run, command, input=table, text=True, capture_output=True)
    assert run().returncode == code
    print(f"{name}: {min(timeit.repeat(run, number=1, repeat=9)):.2f} s")
