"""The text that an adapter reads, which knows where in which file it stands."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise
from pathlib import Path

from attrs import define

from topper_plugins.topology import InputError

CUT_SHORT = "Check whether the file was cut short."


@define
class Source:
    """A file's text or a part of it. Line ends are `\\n`, and `line` is the number of the first line.

    >>> source = Source("#table\\n\\nP1 iiMMoo\\nP2\\n", Path("runs/a.txt"))
    >>> source.lines[1].fields(2)
    ['P1', 'iiMMoo']
    >>> source.lines[2].fields(2)
    Traceback (most recent call last):
    topper_plugins.topology.errors.InputError: runs/a.txt:4: Expected 2 fields but found 1. ...
    """

    text: str
    path: Path
    line: int = 1

    @property
    def lines(self) -> list["Source"]:
        """The lines that are not blank, without the spaces around them."""
        stripped = enumerate(map(str.strip, self.text.split("\n")), self.line)
        return [Source(text, self.path, number) for number, text in stripped if text]

    def part(self, start: int, end: int | None = None) -> "Source":
        """`text[start:end]`."""
        return Source(self.text[start:end], self.path, self.line + self.text.count("\n", 0, start))

    def records(self, opening: str) -> Iterator["Source"]:
        """The parts from one match of the regular expression `opening` to the next."""
        starts = (match.start() for match in re.finditer(opening, self.text, re.MULTILINE))
        line, counted = self.line, 0
        for start, end in pairwise(chain(starts, [len(self.text)])):
            line, counted = line + self.text.count("\n", counted, start), start
            yield Source(self.text[start:end], self.path, line)

    def find(self, pattern: str, what: str) -> "Source":
        """The first group of a regular expression that must match; `what` names it if it does not."""
        match = re.search(pattern, self.text, re.MULTILINE)
        if not match:
            raise self.error(f"This record has no {what}. {CUT_SHORT}")
        return self.part(*match.span(1))

    def fields(self, count: int) -> list[str]:
        """The words of the text, of which there must be `count`."""
        words = self.text.split()
        if len(words) != count:
            raise self.error(f"Expected {count} fields but found {len(words)}. {CUT_SHORT}")
        return words

    def unwrapped(self) -> str:
        """The text without line ends and other white space."""
        return "".join(self.text.split())

    def error(self, problem: str) -> InputError:
        """An error at this place, for the caller to raise. Say what was found and what to do."""
        return InputError(problem, self.path, self.line)
