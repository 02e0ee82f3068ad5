"""Proteins as SVG."""

import textwrap
from collections.abc import Iterable
from itertools import accumulate
from pathlib import Path
from typing import Self

from attrs import field, frozen

from dstheory.console import emit, visible
from topper_plugins.consensus import Consensus
from topper_plugins.outputs.report.drawing import CHART_HEIGHT, TRACK_PITCH, Drawing
from topper_plugins.outputs.report.templating import fill
from topper_plugins.outputs.wording import summary
from topper_plugins.topology import InputError

MAX_PROTEINS = 50
"""In one picture."""

_LONGEST_ID, _LONGEST_NAME, _NOTE_WIDTH = 60, 24, 140  # in letters
_LETTER_WIDTH, _LINE_HEIGHT, _GAP, _RIGHT_MARGIN = 7, 16, 16, 136  # in pixels


@frozen
class Picture:
    """An SVG image. A notebook shows it."""

    svg: str = field(repr=False)

    def save(self, path: str | Path) -> None:
        """Write an SVG file, whole or not at all."""
        emit(self.svg, path)

    def _repr_svg_(self) -> str:
        return self.svg


def picture(proteins: Consensus | Iterable[Consensus]) -> Picture:
    """A protein's chain, votes, evidence and conflict; or those of a few proteins, one under another.

    >>> from topper_plugins import demo
    >>> picture(demo()["OPSD_BOVIN"]).svg
    '<svg ...<title>OPSD_BOVIN: 348 residues, N-terminus outside, ...</svg>\\n'
    """
    chosen = [proteins] if isinstance(proteins, Consensus) else list(proteins)
    if not 1 <= len(chosen) <= MAX_PROTEINS:
        raise InputError(
            f"A picture holds 1 to {MAX_PROTEINS} proteins, not {len(chosen):,}. Draw one with "
            "`topper explain --protein ID --to svg`, or all of them with --to html."
        )
    cards = [Card.of(Drawing(consensus)) for consensus in chosen]
    if len(cards) == 1:
        return Picture(cards[0].svg)
    *tops, bottom = accumulate((card.height + _GAP for card in cards), initial=0)
    return Picture(fill("stack.svg", cards=cards, tops=tops, height=bottom - _GAP))


@frozen
class Card:
    """One protein's drawing with its words around it."""

    svg: str
    width: int
    height: int

    @classmethod
    def of(cls, drawing: Drawing) -> Self:
        consensus = drawing.consensus
        names = [_cut(name, _LONGEST_NAME) for name in consensus.protein.votes]
        notes = [line for note in consensus.notes for line in textwrap.wrap(visible(note), _NOTE_WIDTH)]
        left = 44 + _LETTER_WIDTH * max(map(len, ["disagreement", *names]))
        tracks_end = TRACK_PITCH * (len(names) + 1)
        width, height = (
            left + drawing.scale.width + _RIGHT_MARGIN,
            356 + tracks_end + _LINE_HEIGHT * len(notes) + 8 * bool(notes),
        )
        svg = fill(
            "picture.svg",
            drawing=drawing,
            id=_cut(consensus.protein.id, _LONGEST_ID),
            summary=summary(consensus),
            names=names,
            notes=notes,
            left=left,
            width=width,
            height=height,
            tracks_end=tracks_end,
            pitch=TRACK_PITCH,
            chart=CHART_HEIGHT,
            line_height=_LINE_HEIGHT,
        )
        return cls(svg, width, height)


def _cut(name: str, longest: int) -> str:
    name = visible(name)
    return name if len(name) <= longest else name[: longest - 1] + "…"
