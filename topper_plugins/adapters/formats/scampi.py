"""SCAMPI's server text and raw output: a `>id` line, then labels, wrapped or not.

Nothing in the file tells SCAMPI-seq from SCAMPI-msa, so its path must.

| Letters | Meaning |
|---|---|
| `I`, `J`, `i` | inside |
| `O`, `o` | outside |
| `M` | helix |
| `e`, `l`, `x`, `y`, `a`, `b` | the last residue of a helix, in raw output |
"""

import re
from collections.abc import Iterable, Iterator

from topper_plugins.adapters import Adapter, Prediction, Source, hookimpl
from topper_plugins.adapters.toolkit import Letters, fasta_records, first_records, identifier

LETTERS = Letters(i="IJi", o="Oo", M="Melxyab")
CITATION = "Bernsel et al. (2008), PNAS 105:7177"
EXAMPLE = """\
>one
IIIIJJJJJJJJJJJJMMMMMMMMMMMMMMMMMMMMlOOOOOOOOOOMMMMMMMMMMMMMMMMMMMMeJJJJJ
>two
oooooooooooooooooooooooooooooo
"""

_COMMON_LETTERS = Letters(i="IJi", o="Oo", M="M")
_LONE_HELIX_LETTER = re.compile("M(?<=[io]M)(?=[io])")


def sniff(head: str) -> bool:
    letters = "".join("".join(lines) for _, lines in first_records(head))
    return _COMMON_LETTERS.resemble(letters) and not re.search("[gSnrR]{2}", letters)


def read(source: Source) -> Iterator[Prediction]:
    for header, body in fasta_records(source):
        labels = LETTERS.read(body)
        if lone := _LONE_HELIX_LETTER.search(labels):
            raise body.error(f"Residue {lone.end()} has a helix letter outside any helix. Correct it.")
        yield Prediction(protein=identifier(header.text), labels=labels, line=header.line)


@hookimpl
def topper_adapters() -> Iterable[Adapter]:
    yield Adapter(
        name="scampi",
        sniff=sniff,
        read=read,
        predictors=["scampi-msa", "scampi-seq"],
        citation=CITATION,
        examples=[EXAMPLE],
    )
