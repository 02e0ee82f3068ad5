"""3-line files: `>id`, the sequence, and as many labels. The header may be missing from a single record.

| Letters | Meaning |
|---|---|
| `i`, `I`, `1` | inside |
| `o`, `O`, `2` | outside |
| `M`, `H`, `h` | helix |
| `S` | signal peptide |
| `B`, `b` | membrane strand |
| `U` | unknown |
| `L` | re-entrant loop: no helix, and read as the side next to it |
"""

import re
from collections.abc import Iterable, Iterator

from topper_plugins.adapters import Adapter, Prediction, Source, hookimpl
from topper_plugins.adapters.formats._three_lines import dialect, helix_joints, three_line_records
from topper_plugins.adapters.toolkit import Letters, identifier
from topper_plugins.topology import Topology

LETTERS = Letters(i="iI1", o="oO2", M="MHh", S="S", B="Bb", U="U", L="L")
EXAMPLE = """\
>one
MKRKSEEKRKLLIVALLGVLAILFVAGLLIADEPSTGDNE
iiiiiiiiiiMMMMMMMMMMMMMMMMMMMMMooooooooo
"""

_RE_ENTRANT = re.compile("(?:(?<=([io]))|)L+(?=([io])|)")


def read(source: Source) -> Iterator[Prediction]:
    for header, sequence, letters in three_line_records(source):
        labels = LETTERS.read(letters)
        if "L" in labels:
            labels = _RE_ENTRANT.sub(lambda loop: (loop[1] or loop[2] or "U") * len(loop[0]), labels)
        topology = Topology(labels, helix_joints(letters.unwrapped()))
        yield Prediction(
            protein=identifier(header.text), sequence=sequence, labels=topology, line=header.line
        )


@hookimpl
def topper_adapters() -> Iterable[Adapter]:
    yield Adapter(
        name="three-line", sniff=lambda head: dialect(head) == "plain", read=read, examples=[EXAMPLE]
    )
