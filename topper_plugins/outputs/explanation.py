"""The evidence behind a consensus, for reading and for `dstheory verify`."""

from collections.abc import Callable
from fractions import Fraction

from dstheory import fraction_text
from dstheory.console import spreadsheet, table
from topper_plugins.consensus import Explanation
from topper_plugins.consensus.paper import FRAME, ResidueEvidence
from topper_plugins.outputs.choice import writer_for
from topper_plugins.outputs.tracks import LEGEND, tracks
from topper_plugins.topology import InputError


def render_explanation(explanation: Explanation, to: str = "text") -> str:
    """The explanation as `text`, or its residue's evidence as a `csv` table that `dstheory verify` checks."""
    return writer_for(to, EXPLANATION_FORMATS)(explanation)


def _text(explanation: Explanation) -> str:
    parts = [tracks(explanation.consensus), LEGEND]
    if explanation.evidence:
        parts.append(f"Residue {explanation.residue}, by the paper's method\n")
        parts += _residue(explanation.evidence)
    else:
        parts.append("Add --residue N for the paper's exact evidence about one residue.\n")
    return "\n".join(parts)


def _residue(evidence: ResidueEvidence) -> list[str]:
    combined = evidence.combined
    sources = [
        [name, f"{{{','.join(focal)}}}", *_both(value)]
        for name, mass in evidence.masses.items()
        for focal, value in sorted(mass.items(), key=lambda item: len(item[0]))
    ]
    results = [[f"m({','.join(focal)})", *_both(value)] for focal, value in combined.items()]
    results += [[f"Bel({label})", *_both(combined.bel(label))] for label in FRAME]
    results += [[f"Pl({label})", *_both(combined.pl(label))] for label in FRAME]
    results += [[f"BetP({label})", *_both(value)] for label, value in combined.betp().items()]
    return [
        table(sources, ["predictor", "set", "mass", "exactly"]),
        table([["K", *_both(evidence.conflict)], *results], ["combined", "value", "exactly"]),
        f"Class: {evidence.decision}\n",
    ]


def _both(value: Fraction) -> list[str]:
    return [f"{float(value):.6f}", fraction_text(value)]


def _csv(explanation: Explanation) -> str:
    if not (evidence := explanation.evidence):
        raise InputError("A table of evidence is about one residue. Give it with --residue.")
    masses = [*evidence.masses.values(), evidence.combined]
    rows = [
        [",".join(subset), *(fraction_text(mass[subset]) for mass in masses)]
        for subset in FRAME.powerset()
        if subset
    ]
    return spreadsheet([["set", *evidence.masses, "claimed"], *rows])


EXPLANATION_FORMATS: dict[str, Callable[[Explanation], str]] = {"text": _text, "csv": _csv}
