"""The OCTOPUS server's result file.

A record has `Sequence name:`, `Sequence length:`, `Sequence:` and `OCTOPUS predicted topology:`, with
the sequence and the labels wrapped. The letters are those of `.top` files.
"""

from collections.abc import Iterable, Iterator

from topper_plugins.adapters import Adapter, Prediction, Source, hookimpl
from topper_plugins.adapters.formats.octopus_top import CITATION, LETTERS
from topper_plugins.adapters.toolkit import identifier

EXAMPLE = """\
##############################################################################
OCTOPUS result file
##############################################################################

Sequence name: one
Sequence length: 40 aa.
Sequence:
MKRKSEEKRKLLIVALLGVLAILFVAGLLIADEPSTGDNE

OCTOPUS predicted topology:
iiiiiiiiiiMMMMMMMMMMMMMMMMMMMMMooooooooo
"""

_LETTER_LINES = r"((?:\s*^[ \t]*[^\s#]+[ \t]*$)*)"


def sniff(head: str) -> bool:
    return "OCTOPUS result file" in head


def read(source: Source) -> Iterator[Prediction]:
    for record in source.records("Sequence name:"):
        length = int(record.find(r"Sequence length:\s*(\d+)", "length").text)
        heading = record.find(r"\b((?:SP)?OCTOPUS) predicted topology:", "predicted topology")
        yield Prediction(
            predictor=heading.text,
            protein=identifier(record.find("Sequence name:(.*)", "name").text),
            sequence=record.find(f"Sequence:{_LETTER_LINES}", "sequence").unwrapped(),
            labels=LETTERS.read(record.find(f"predicted topology:{_LETTER_LINES}", "labels"), length),
            line=record.line,
        )


@hookimpl
def topper_adapters() -> Iterable[Adapter]:
    yield Adapter(
        name="octopus-web",
        sniff=sniff,
        read=read,
        predictors=["octopus", "spoctopus"],
        citation=CITATION,
        examples=[EXAMPLE],
    )
