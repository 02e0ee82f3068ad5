"""DeepTMHMM's `TMRs.gff3`, which is not valid GFF3.

A record opens with `# id Length: N` and `# id Number of predicted TMRs: K`. Its rows are `id kind from to`
and must cover the protein. The kinds are `inside`, `outside`, `TMhelix`, `signal`, `Beta sheet`, and
`periplasm`, which is the inside of a barrel's membrane.
"""

from collections.abc import Iterable, Iterator

from topper_plugins.adapters import Adapter, Prediction, Source, hookimpl
from topper_plugins.adapters.formats._segment_tables import read_segment_tables
from topper_plugins.adapters.formats.deeptmhmm_3line import CITATION

EXAMPLE = """\
##gff-version 3
# one Length: 40
# one Number of predicted TMRs: 1
one\tinside\t1\t10\t\t\t\t
one\tTMhelix\t11\t31\t\t\t\t
one\toutside\t32\t40\t\t\t\t
//
"""

_LABELS = {"inside": "i", "periplasm": "i", "outside": "o", "TMhelix": "M", "signal": "S", "Beta sheet": "B"}


def sniff(head: str) -> bool:
    return "Number of predicted TMRs:" in head or head.strip() == "##gff-version 3"


def read(source: Source) -> Iterator[Prediction]:
    return read_segment_tables(source, "deeptmhmm", _LABELS)


@hookimpl
def topper_adapters() -> Iterable[Adapter]:
    yield Adapter(
        name="deeptmhmm-gff3",
        sniff=sniff,
        read=read,
        predictors=["deeptmhmm"],
        citation=CITATION,
        examples=[EXAMPLE],
    )
