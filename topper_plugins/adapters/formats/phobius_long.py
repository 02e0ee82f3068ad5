"""Phobius and PolyPhobius, long form."""

import re
from collections.abc import Iterable, Iterator

from topper_plugins.adapters import Adapter, Prediction, Source, hookimpl
from topper_plugins.adapters.toolkit import from_segments, identifier

_LABELS = {"SIGNAL": "S", "TRANSMEM": "M", "NON CYTOPLASMIC": "o", "CYTOPLASMIC": "i"}
_ROW = re.compile(r"FT\s+(\w+)\s+(\d+)\s+(\d+)[ \t]*([A-Z -]*)")


def read(source: Source) -> Iterator[Prediction]:
    for record in source.records(r"^ID\s"):
        record.find("^(//)", "closing //")
        segments = [
            (int(start), int(end), label)
            for key, start, end, note in _ROW.findall(record.text)
            if (label := _LABELS.get(key) or _LABELS.get(note.strip()))
        ]
        topology = from_segments(record, segments, segments[-1][1])
        yield Prediction(protein=identifier(record.text[2:]), labels=topology, line=record.line)


@hookimpl
def topper_adapters() -> Iterable[Adapter]:
    yield Adapter(name="phobius-long", sniff=re.compile(r"^ID .*\s+FT ", re.M).search, read=read)
