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
from topper_plugins.adapters.toolkit import CUT_SHORT, Letters, fasta_records, first_records, identifier

LETTERS = Letters(i="iI1", o="oO2", M="MHh", S="S", B="Bb", U="U", L="L")
EXAMPLE = """\
>one
MKRKSEEKRKLLIVALLGVLAILFVAGLLIADEPSTGDNE
iiiiiiiiiiMMMMMMMMMMMMMMMMMMMMMooooooooo
"""

_ANY_LABELS = Letters(U="ioIOJMSgnrR")
_RE_ENTRANT = re.compile("(?:(?<=([io]))|)L+(?=([io])|)")


def sniff(head: str) -> bool:
    records = [lines for _, lines in first_records(head)]
    return 2 * sum(map(_is_sequence_then_labels, records)) >= len(records)


def _is_sequence_then_labels(lines: tuple[str, ...]) -> bool:
    half = (len(lines) + 1) // 2
    sequence, labels = "".join(lines[:half]), "".join(lines[half:])
    is_long_enough = len(labels) >= min(len(sequence) - 1, 10)  # unlike the tail of a wrapped sequence
    return is_long_enough and LETTERS.resemble(labels) and not _ANY_LABELS.resemble(sequence)


def read(source: Source) -> Iterator[Prediction]:
    for header, body in fasta_records(source):
        lines = body.lines
        if not lines or len(lines) % 2:
            raise header.error(f"This record needs a sequence and as many lines of labels. {CUT_SHORT}")
        half = len(lines) // 2
        labels = "".join(LETTERS.read(line) for line in lines[half:])
        if "L" in labels:
            labels = _RE_ENTRANT.sub(lambda loop: (loop[1] or loop[2] or "U") * len(loop[0]), labels)
        sequence = "".join(line.unwrapped() for line in lines[:half])
        yield Prediction(protein=identifier(header.text), sequence=sequence, labels=labels, line=header.line)


@hookimpl
def topper_adapters() -> Iterable[Adapter]:
    yield Adapter(name="three-line", sniff=sniff, read=read, examples=[EXAMPLE])
