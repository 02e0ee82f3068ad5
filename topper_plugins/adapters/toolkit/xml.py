"""XML records, read one at a time and without resolving entities."""

import io
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from attrs import frozen

from topper_plugins.adapters.source import CUT_SHORT, Source

if TYPE_CHECKING:
    from lxml.etree import _Element

_NAMESPACE = re.compile(r'xmlns="[^"]*"')


@frozen
class Element:
    """An lxml element, and its place in the file."""

    node: "_Element"
    source: Source

    def text(self, path: str) -> str:
        """The text of a descendant that must be there."""
        return (self.child(path).node.text or "").strip()

    def child(self, path: str) -> "Element":
        """A descendant that must be there."""
        node = self.node.find(path)
        if node is None:
            raise self.source.error(f"This record has no <{path}>. {CUT_SHORT}")
        return Element(node, self.source)

    def number(self, path: str) -> int:
        """The whole number in a descendant that must be there."""
        text = self.text(path)
        if not text.isdecimal() or len(text) > 9:
            raise self.source.error(f"<{path}> holds {text[:20]!r}, not a whole number. Correct it.")
        return int(text)


def xml_records(source: Source, root: str, tag: str) -> Iterator[Element]:
    """Every `tag` element in every document whose root matches `root`; `cat` may have joined several.

    Whatever stands outside the root is passed over, a DOCTYPE too, so no entity is ever defined or fetched.
    An element is emptied once the next is asked for, so memory does not grow with the file.
    """
    from lxml import etree

    for document in _documents(source, root):
        text = _NAMESPACE.sub("", document.text, count=1)
        try:
            for _, node in etree.iterparse(io.BytesIO(text.encode()), tag=tag, remove_blank_text=True):
                yield Element(node, Source("", source.path, document.line + (node.sourceline or 1) - 1))
                node.clear()
        except etree.XMLSyntaxError as error:
            broken = Source("", source.path, document.line + (error.lineno or 1) - 1)
            raise broken.error(f"Broken XML: {error.msg.split(', line')[0]}. {CUT_SHORT}") from None


def _documents(source: Source, root: str) -> Iterator[Source]:
    text, opening = source.text, re.compile(rf"<({root})[\s>]")
    line, start, end = source.line, 0, 0
    while match := opening.search(text, end):
        line, start = line + text.count("\n", start, match.start()), match.start()
        closing = re.compile(rf"</{match[1]}\s*>").search(text, start)
        end = closing.end() if closing else len(text)
        yield Source(text[start:end], source.path, line)
