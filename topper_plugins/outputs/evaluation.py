"""The tables of an evaluation."""

import json
from collections.abc import Callable, Iterator

from attrs import asdict, field, frozen

from dstheory.console import table, visible
from topper_plugins.consensus import METHODS
from topper_plugins.consensus.confusion import CLASSES
from topper_plugins.evaluation import Accuracy, Evaluation
from topper_plugins.evaluation.experiment import ALL
from topper_plugins.outputs.choice import writer_for
from topper_plugins.outputs.report import page

JSON_FORMAT, JSON_VERSION = "topper-evaluation", 1


def _visible_cells(rows: list[list[str]]) -> list[list[str]]:
    return [[visible(cell) for cell in row] for row in rows]


@frozen
class Table:
    title: str
    header: list[str]
    rows: list[list[str]] = field(converter=_visible_cells)

    def text(self) -> str:
        return f"{self.title}\n{table(self.rows, self.header, 'l'.ljust(len(self.header), 'r'))}"


def render_evaluation(evaluation: Evaluation, to: str = "text") -> str:
    """The evaluation as `text`, `json` or `html`."""
    return writer_for(to, EVALUATION_FORMATS)(evaluation)


def tables(evaluation: Evaluation) -> Iterator[Table]:
    """From the whole topology down to the residues, and then the reliability."""
    for kind, sources in evaluation.accuracy.items():
        rows = []
        for source, accuracy in sources.items():
            row = [
                source,
                str(accuracy.proteins),
                *map(_percent, [accuracy.topologies, accuracy.m, accuracy.c, accuracy.q]),
            ]
            lead = evaluation.lead[kind].get(source)
            rows.append(
                [
                    *row,
                    f"{100 * lead.lead:+.1f} [{100 * lead.low:+.1f}, {100 * lead.high:+.1f}]" if lead else "",
                ]
            )
        header = ["source", "proteins", "topologies", "M", "C", "Q", f"lead of {METHODS[0]} [95%]"]
        yield Table(f"Topology and region level, % right: {kind} proteins", header, rows)

    residues = {source: accuracy.residues for source, accuracy in evaluation.accuracy[ALL].items()}
    yield Table(
        "Residue level, %: all proteins",
        [
            "source",
            "right",
            *(f"{measure} {label}" for measure in ("recall", "precision") for label in CLASSES),
        ],
        [
            [
                source,
                *map(
                    _percent, [float(m.recognition_rate), *map(m.recall, CLASSES), *map(m.precision, CLASSES)]
                ),
            ]
            for source, m in residues.items()
        ],
    )
    yield Table(
        "Residue confusion matrices, known>predicted: all proteins",
        ["source", *(f"{known}>{predicted}" for known in CLASSES for predicted in CLASSES)],
        [[source, *(str(count) for row in m.counts for count in row)] for source, m in residues.items()],
    )
    yield Table(
        f"Reliability of {METHODS[0]}, %, from the least reliable quarter to the most",
        ["proteins", "of", "count", "stated", "actual"],
        [
            [kind, unit, str(quarter.count), _percent(quarter.stated), _percent(quarter.actual)]
            for kind, unit in [(ALL, "proteins"), (ALL, "helices"), ("membrane", "proteins")]
            for quarter in evaluation.reliability.get(kind, {}).get(unit, [])
        ],
    )


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{100 * share:.1f}"


def _text(evaluation: Evaluation) -> str:
    heading = f"{len(evaluation.fold_of):,} proteins, cross-validated in {evaluation.folds} folds.\n"
    return "\n".join([heading, *(t.text() for t in tables(evaluation))])


def _json(evaluation: Evaluation) -> str:
    content = {"format": JSON_FORMAT, "version": JSON_VERSION, **asdict(evaluation)}
    content["accuracy"] = {
        kind: {source: _accuracy_json(accuracy) for source, accuracy in sources.items()}
        for kind, sources in evaluation.accuracy.items()
    }
    return json.dumps(content, indent=1) + "\n"


def _accuracy_json(accuracy: Accuracy) -> dict[str, object]:
    shares = {name: getattr(accuracy, name) for name in ("topologies", "m", "c", "q")}
    return {**asdict(accuracy), "residues": accuracy.residues.counts, **shares}


def _html(evaluation: Evaluation) -> str:
    return page("evaluation.html", evaluation=evaluation, method=METHODS[0], tables=tables(evaluation))


EVALUATION_FORMATS: dict[str, Callable[[Evaluation], str]] = {"text": _text, "json": _json, "html": _html}
