"""The ways people write sets, and the frame that a table's sets imply."""

import re
from collections.abc import Collection, Iterable, Sequence

from dstheory.errors import EvidenceError
from dstheory.mass import Frame

WHOLE_FRAME = {"*", "...", "…", "Θ", "Ω", "θ", "ω", "Theta", "Omega", r"\Theta", r"\Omega"} | {
    *"\u03f4\U0001d6e9\U0001d6fa\U0001d6af\U0001d6c0"  # the same capitals, as they are copied from a PDF
}
EMPTY_SET = {"∅", "Ø", "ø", "⌀", "Φ", "φ", "ϕ", r"\emptyset", r"\varnothing"}

_SEPARATOR = re.compile(r"[,;|∪\u22c3\N{LOGICAL OR}]|\\cup\b|(?<=\s)(?:U|or)(?=\s)")
_BRACKETS = re.compile(r"\\\{(.*)\\\}|\{(.*)\}|\[(.*)\]|\(([^()]*)\)", re.DOTALL)


def labels_in(text: str) -> list[str]:
    """The labels of a set, however it is written.

    >>> labels_in("{a, b}"), labels_in("a|b"), labels_in("{a} ∪ {b}"), labels_in("{}")
    (['a', 'b'], ['a', 'b'], ['a', 'b'], [])
    """
    text = text[1:-1] if len(text) > 2 and text[0] == text[-1] == "$" else text
    text = re.sub(r"\A[ΘΩ] ?= ?(?=\{)", "", text)
    text = re.sub(r"\}\s*(?:[∪\u22c3|]|\\cup)\s*\\?\{", ",", text)
    if enclosed := _BRACKETS.fullmatch(text):
        text = enclosed[enclosed.lastindex or 0]
    if "∩" in text or r"\cap" in text:
        raise EvidenceError(
            f"{text!r} is an intersection. Labels exclude each other, so name the set itself."
        )
    labels = [label.strip() for label in _SEPARATOR.split(text)] if text.strip() else []
    if not all(labels) or any(label.count("{") != label.count("}") for label in labels):
        raise EvidenceError(f"{text!r} is not a set. Write it like a, {{a, b}}, a|b or *.")
    return [label[1:-1] if re.fullmatch(r"'.+'|\".+\"", label) else label for label in labels]


class Notation:
    """The frame of some sets. A sign such as Θ is a label if the frame given, or a larger set, has it."""

    def __init__(self, sets: Collection[Sequence[str]], labels: Iterable[str] | None) -> None:
        given = None if labels is None else list(labels)
        in_larger_sets = {label for labels in sets if len(labels) > 1 for label in labels}
        self._signs = (WHOLE_FRAME | EMPTY_SET) - in_larger_sets - set(given or ())
        named = [*dict.fromkeys(label for labels in sets for label in labels if label not in self._signs)]
        if given is None:
            _check_distinct(named)
        self.frame = Frame(named if given is None else given)
        self.notes = [] if given else list(_run_together(named))

    def mask(self, labels: Sequence[str]) -> int:
        if len(labels) == 1 and labels[0] in self._signs:
            return self.frame.full_mask if labels[0] in WHOLE_FRAME else 0
        for label in labels:
            if label not in self.frame:
                raise EvidenceError(f"{label!r} is not in the frame given. Correct it, or add it to --frame.")
        return self.frame.mask(list(labels))


def _check_distinct(labels: Sequence[str]) -> None:
    if not labels:
        raise EvidenceError("No label is named. Give the labels with --frame a,b,c.")
    seen: dict[str, str] = {}
    for label in labels:
        if len(label) > 1 and seen.setdefault(label.casefold(), label) != label:
            raise EvidenceError(
                f"The labels {seen[label.casefold()]!r} and {label!r} differ only in case. "
                "Spell them alike, or list both in --frame."
            )


def _run_together(labels: Sequence[str]) -> Iterable[str]:
    """A note for each label that looks like a set of the others, such as AB, A+B or AUB."""
    known = set(labels)
    for label in labels:
        for parts in re.split(r"[ +/U]+", label), list(label) if label.isalpha() else []:
            if len(set(parts)) == len(parts) > 1 and known.issuperset(parts):
                yield f"{label} is read as one label. For the set, write {'|'.join(parts)}."
                break
