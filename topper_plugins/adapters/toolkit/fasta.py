"""Files laid out like FASTA: a `>` line, then lines of letters."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path

from topper_plugins.adapters.source import Source

_FIRST_HEADER = re.compile(r"^[ \t]*>", re.MULTILINE)
_RECORD = re.compile(r">(.*)\n?([^>]*)")  # a header may touch the record above, after `cat`
_COMMENT = re.compile(r"#.*")
_SNIFFED_RECORDS = 50


def identifier(header: str) -> str | None:
    """A protein's id without the description that follows it.

    >>> identifier("sp|P02945|BACR_HALSA Bacteriorhodopsin")
    'sp|P02945|BACR_HALSA'
    """
    return next(iter(header.split(maxsplit=1)), None)


def fasta_records(source: Source) -> Iterator[tuple[Source, Source]]:
    """Each record's header, less its `>`, and its body, less `#` comments.

    Text above the first header is a banner. A file without any header is one record.
    """
    text, path = source.text, source.path
    first = _FIRST_HEADER.search(text)
    if not first:
        yield Source("", path, source.line), Source(_COMMENT.sub("", text), path, source.line)
        return
    line = source.line + text.count("\n", 0, first.start())
    for header, body in map(re.Match.groups, _RECORD.finditer(text, first.start())):
        yield Source(header, path, line), Source(_COMMENT.sub("", body), path, line + 1)
        line += 1 + body.count("\n")


@lru_cache(maxsize=1)  # every sniffer asks about the same head in turn
def first_records(head: str) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """For sniffing: the header and the body's lines of the first few records."""
    records = islice(fasta_records(Source(head, Path())), _SNIFFED_RECORDS)
    return tuple((header.text.strip(), tuple(body.text.split())) for header, body in records)
