"""What one file holds: predictions, sequences, or a reason why it holds neither."""

import re
from collections.abc import Sequence

from topper_plugins.adapters import Adapter, Source
from topper_plugins.gathering.claims import adapter_named, claimants, read_claimed, sole_predictor
from topper_plugins.gathering.files import InputFile, open_source
from topper_plugins.gathering.record import Record
from topper_plugins.gathering.sequences import is_fasta, read_fasta
from topper_plugins.topology import InputError, NotPredictionsError
from topper_plugins.topology.predictors import CONSENSUS_SERVERS, KNOWN, canonical, split_off_predictor

_ERROR_TEXT = re.compile(r"^.*\b(?:error|not found|cannot|can't|denied|fault|exception)\b.*", re.I | re.M)


def read_file(file: InputFile, adapters: Sequence[Adapter], forced: Adapter | None) -> list[Record]:
    """A file's predictions, or its sequences, which have no predictor."""
    source, predictor = open_source(file.path), file.named_predictor
    if source.text.isspace() or not source.text:
        return _read_empty(file, source)
    if predictor == "homology" and file.path.name == "query.top":  # it can look like any other .top file
        return read_claimed(source, [adapter_named("topcons2-homology", adapters)], predictor)
    rivals = claimants(source, adapters)
    if not rivals and is_fasta(source):
        return read_fasta(source)
    if not rivals and not (forced and not file.folder):
        raise _unclaimed(file, source)
    rivals = [forced] if forced else rivals
    records, predictor = read_claimed(source, rivals, predictor), predictor or sole_predictor(rivals)
    given_name = _given_name(file, records)
    for record in records:
        record.predictor = given_name or canonical(record.predictor or predictor or file.stem)
    return records


def is_input(file: InputFile, adapters: Sequence[Adapter]) -> bool:
    """Whether a file holds sequences or predictions. A 3-line file of no known predictor may be our own."""
    source = open_source(file.path)
    formats = [adapter.name for adapter in claimants(source, adapters)]
    return file.named_predictor in KNOWN if formats == ["three-line"] else bool(formats) or is_fasta(source)


def _given_name(file: InputFile, records: list[Record]) -> str | None:
    """Where several predictors speak of one protein, `NAME=` can only mean their server."""
    if not file.given_name or len({(r.id, r.predictor) for r in records}) == len({r.id for r in records}):
        return file.given_name
    if file.given_name in CONSENSUS_SERVERS:
        return None
    problem = f"This file holds several predictors, so it is not {file.given_name}'s alone."
    raise InputError(f"{problem} Give it without {file.given_name}=.", file.path)


def _is_named_for_a_predictor(file: InputFile) -> bool:
    return split_off_predictor(file.path.name)[0] in KNOWN


def _read_empty(file: InputFile, source: Source) -> list[Record]:
    if file.path.name == "query.top" and file.named_predictor:  # how TOPCONS2 shows that a member failed
        return [Record("", file.named_predictor, None, None, file.path, None, "octopus-top")]
    kind = InputError if _is_named_for_a_predictor(file) else NotPredictionsError
    raise kind("The file is empty. Run the predictor again, or remove the file.", file.path, 1)


def _unclaimed(file: InputFile, source: Source) -> InputError:
    start = source.text[:2000]
    if "\0" in start:
        problem = "The file is not UTF-8 text. Unpack it if it is an archive, or save it as UTF-8."
        return NotPredictionsError(problem, file.path)
    if (complaint := _ERROR_TEXT.search(start)) and (_is_named_for_a_predictor(file) or not file.folder):
        problem = f"This is an error message, not a prediction: {complaint[0].strip()[:200]!r}."
        return source.part(complaint.start()).error(f"{problem} Run the predictor again.")
    problem = "No adapter claims the file. `topper adapters` lists the formats, and --plugin adds one."
    return NotPredictionsError(problem, file.path, 1)
