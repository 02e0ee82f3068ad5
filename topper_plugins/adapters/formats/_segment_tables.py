"""Records of a `# id Length: N` line and a row for each segment, as TMHMM and DeepTMHMM write them."""

import re
from collections.abc import Iterator, Mapping

from topper_plugins.adapters import Prediction, Source
from topper_plugins.adapters.toolkit import from_rows, identifier, page_text

GAP = r'[ \t,;"]++'  # also as a spreadsheet saves it
OPENING = r"#[ \t]++\S++[^#\n]*?Length:"


def read_segment_tables(source: Source, predictor: str, labels: Mapping[str, str]) -> Iterator[Prediction]:
    """The rows must cover the protein, so one that is missing or damaged is noticed."""
    row = re.compile(rf"({'|'.join(labels)}){GAP}(\d++){GAP}(\d++)")
    for record in page_text(source).records(OPENING, inner=row.pattern):
        topology = from_rows(record, row.findall(record.text), labels, record.number("Length:", "length"))
        protein = identifier(record.text[1:])
        yield Prediction(predictor=predictor, protein=protein, labels=topology, line=record.line)
