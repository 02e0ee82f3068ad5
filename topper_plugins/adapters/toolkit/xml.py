"""XML records, read one at a time and without resolving entities."""

import io
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from attrs import frozen

from topper_plugins.adapters.source import CUT_SHORT, Source

if TYPE_CHECKING:
    from lxml.etree import _Element


@frozen
class Element:
    """An lxml element, and its place in the file."""

    node: "_Element"
    source: Source

    def text(self, path: str) -> str:
        """The text of a descendant that must be there."""
        text = self.node.findtext(path)
        if text is None:
            raise self.source.error(f"This record has no <{path}>. {CUT_SHORT}")
        return text.strip()

    def number(self, path: str) -> int:
        """The whole number in a descendant that must be there."""
        text = self.text(path)
        if not text.isdecimal():
            raise self.source.error(f"<{path}> holds {text[:20]!r}, not a whole number. Correct it.")
        return int(text)


def xml_records(source: Source, root: str, tag: str) -> Iterator[Element]:
    """Every `tag` element in every document named `root`; `cat` may have joined several.

    An element is emptied once the next is asked for, so memory does not grow with the file.
    """
    from lxml import etree

    for document in source.records(rf"<{root}[\s>]"):
        closing = list(re.finditer(rf"</{root}\s*>", document.text))
        text = document.text[: closing[-1].end()] if closing else document.text
        try:
            for _, node in etree.iterparse(io.BytesIO(text.encode()), tag=tag, resolve_entities=False):
                yield Element(node, Source("", source.path, document.line + (node.sourceline or 1) - 1))
                node.clear()
        except etree.XMLSyntaxError as error:
            broken = Source("", source.path, document.line + (error.lineno or 1) - 1)
            raise broken.error(f"Broken XML: {error.msg.split(', line')[0]}. {CUT_SHORT}") from None
