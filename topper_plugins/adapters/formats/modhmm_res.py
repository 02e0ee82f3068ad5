"""modhmm's `.res` text, from PRO-, PRODIV- and S-TMHMM and from SCAMPI and OCTOPUS run by hand.

`# Scores for HMM: '<model>'` opens the file, and the model names the predictor. A record is the name of
its input file, `Seq length: N`, then `Labeling:` and N wrapped labels, in the letters of that predictor.
Scores and posterior probabilities are passed over.
"""

import re
from collections.abc import Iterable, Iterator

from topper_plugins.adapters import Adapter, Prediction, Source, hookimpl
from topper_plugins.adapters.formats import octopus_top, scampi
from topper_plugins.adapters.toolkit import Letters, identifier

CITATION = "Viklund and Elofsson (2004), Protein Science 13:1908"
EXAMPLE = """\
# Scores for HMM: 'PRO_TMHMM_0.92b.hmg'

one.prf
Seq length: 40
Labeling:
iiiiiiiiiiMMMMMMMMMMMMMMMMMMMM
Mooooooooo
"""

_PLAIN = Letters(i="i", o="o", M="M")
_MODELS = {
    "PRODIV_TMHMM": ("prodiv", _PLAIN),
    "PRO_TMHMM": ("pro", _PLAIN),
    r"\bS_TMHMM": ("s-tmhmm", _PLAIN),
    "DGHMM_KR_21_multi": ("scampi-msa", scampi.LETTERS),
    r"DGHMM_KR_21(_single|\.hmg)": ("scampi-seq", scampi.LETTERS),
    "NNZHMM_.{0,80}sigpep": ("spoctopus", octopus_top.LETTERS),
    "NNZHMM_": ("octopus", octopus_top.LETTERS),
}
PREDICTORS = [predictor for predictor, _ in _MODELS.values()]


def model_of(name: str) -> tuple[str | None, Letters]:
    """The predictor that uses this model file, if it is a known one, and its letters."""
    return next((model for pattern, model in _MODELS.items() if re.search(pattern, name)), (None, _PLAIN))


def read(source: Source) -> Iterator[Prediction]:
    for run in source.records("# Scores for HMM:"):
        predictor, letters = model_of(run.find("HMM:(.*)", "model").text)
        for record in run.records(r"^[ \t]*+\S.*+\n\s*+Seq length:", inner="Labeling:"):
            if record.text.count("Labeling:") > 1:
                raise record.error("The record after this one has lost its `Seq length:` line. Restore it.")
            labels = letters.read(record.block("Labeling:", "labels"), record.number("Seq length:", "length"))
            yield Prediction(
                predictor=predictor, protein=identifier(record.text), labels=labels, line=record.line
            )


@hookimpl
def topper_adapters() -> Iterable[Adapter]:
    yield Adapter(
        name="modhmm-res",
        sniff=lambda head: "# Scores for HMM:" in head,
        read=read,
        predictors=PREDICTORS,
        citation=CITATION,
        examples=[EXAMPLE],
    )
