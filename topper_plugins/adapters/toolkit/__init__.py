"""What formats have in common, for built-in adapters and for yours."""

from topper_plugins.adapters.source import CUT_SHORT
from topper_plugins.adapters.toolkit.fasta import fasta_records, first_records, identifier, letter_records
from topper_plugins.adapters.toolkit.letters import Letters
from topper_plugins.adapters.toolkit.pages import page_text
from topper_plugins.adapters.toolkit.segments import (
    Segment,
    from_compact,
    from_helices,
    from_rows,
    from_segments,
    spans,
)
from topper_plugins.adapters.toolkit.xml import Element, xml_records

__all__ = [
    "CUT_SHORT",
    "Element",
    "Letters",
    "Segment",
    "fasta_records",
    "first_records",
    "from_compact",
    "from_helices",
    "from_rows",
    "from_segments",
    "identifier",
    "letter_records",
    "page_text",
    "spans",
    "xml_records",
]
