"""Files laid out like FASTA: a `>` line, then lines of letters."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path

from topper_plugins.adapters.source import Source

_FIRST_HEADER = re.compile(r"^[ \t]*>", re.MULTILINE)
_RECORD = re.compile(r">(.*)\n?([^>]*)")  # a header may touch the record above, after `cat`
_COMMENT = re.compile(r"(?:^[ \t]*+#(?![A-Za-z]{20})|#[# ]).*", re.MULTILINE)  # not a # among the letters
_BANNER = re.compile(r"(?:\s*+(?:[-=*_]++|(?!.*?([A-Za-z])\1\1\1)\S++[ \t]++\S.*+)\n)*+")  # rules and prose
_SNIFFED_RECORDS = 1000


def identifier(header: str) -> str | None:
    """A protein's id without the description that follows it.

    >>> identifier("sp|P02945|BACR_HALSA Bacteriorhodopsin")
    'sp|P02945|BACR_HALSA'
    """
    words = header.split(None, 1)
    return words[0] if words else None


def fasta_records(source: Source) -> Iterator[tuple[Source, Source]]:
    """Each record's header, less its `>`, and its body, less `#` comments.

    Text above the first header is a banner. A file without any header is one record.
    """
    text, path = source.text, source.path
    first = ">" in text and _FIRST_HEADER.search(text)
    if not first:
        body = Source(_without_comments(text), path, source.line)
        banner = _BANNER.match(body.text)
        body = body.part(banner.end()) if banner else body
        yield Source("", path, body.line), body
        return
    line = source.line + text.count("\n", 0, first.start())
    for header, letters in map(re.Match.groups, _RECORD.finditer(text, first.start())):
        yield Source(header, path, line), Source(_without_comments(letters), path, line + 1)
        line += 1 + letters.count("\n")


def _without_comments(text: str) -> str:
    return _COMMENT.sub("", text) if "#" in text else text


@lru_cache(maxsize=1)  # every sniffer asks about the same head in turn
def first_records(head: str) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """For sniffing: the header and the body's lines of the first few records."""
    records = islice(fasta_records(Source(head, Path())), _SNIFFED_RECORDS)
    return tuple((header.text.strip(), tuple(body.text.split())) for header, body in records)
