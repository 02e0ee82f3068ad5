"""The evidential method's reasons, as yes-or-no questions with the evidence about each."""

from decimal import Decimal
from fractions import Fraction

from attrs import frozen

from dstheory import Frame, Mass, combine
from topper_plugins.topology import Span, Topology, format_spans

FRAME = Frame(["yes", "no"])
SEQUENCE, PRIOR = "(sequence)", "(prior)"
"""The sources that are not predictors: the amino acids, and what proteins are like in general."""


@frozen
class Question:
    """Whether a helix or a signal peptide is there, or the N-terminus is on this side.

    Attributes:
        subject: What is asked about.
        span: Where it lies.
        weights: Each source's weight of evidence: for `yes` if positive, and for `no` if negative.
        probability: The probability of `yes` among all topologies, where helices compete for room and sides.
        why: What decided the matter in words, unless it is accepted simply on its own weights.

    >>> from math import log
    >>> question = Question("helix", (5, 25), {"a": log(4), "b": -log(2)}, 0.7)
    >>> [round(float(value), 6) for value in (question.combined.bel("yes"), question.combined.pl("yes"))]
    [0.6, 0.8]
    """

    subject: str
    span: Span | None
    weights: dict[str, float]
    probability: float
    why: str = ""

    @property
    def title(self) -> str:
        return f"{self.subject} {format_spans([self.span])}".rstrip()

    @property
    def masses(self) -> dict[str, Mass]:
        """Each source's simple support function on the frame {yes, no}."""
        doubts = {source: Fraction(Decimal(-abs(weight)).exp()) for source, weight in self.weights.items()}
        return {
            source: FRAME.mass({"yes" if self.weights[source] > 0 else "no": 1 - doubt, ...: doubt})
            for source, doubt in doubts.items()
        }

    @property
    def combined(self) -> Mass:
        """The sources combined by Dempster's rule."""
        return combine([FRAME.vacuous(), *self.masses.values()])


@frozen
class Reasons:
    """Why the evidential method gives a protein its topology.

    Attributes:
        accepted: The answer's signal peptide and helices.
        rejected: Those that a predictor calls and the answer lacks.
        orientation: The side of the N-terminus, unless a signal peptide settles it or there is no helix.
        probability: That of the answer, and of the topologies that differ from it only in their ends.
        runner_up: The most probable other topology that was found.
        runner_up_probability: Its probability.
        agreed: Whether all votes agree on the answer, which then stands whatever its probability.
    """

    accepted: tuple[Question, ...]
    rejected: tuple[Question, ...]
    orientation: Question | None
    probability: float
    runner_up: Topology | None
    runner_up_probability: float
    agreed: bool
