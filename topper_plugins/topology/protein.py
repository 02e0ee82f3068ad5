"""A protein with everything that the predictors said about it."""

from collections.abc import Mapping

from attrs import field, frozen

from topper_plugins.topology.labels import Topology


def _by_name(votes: Mapping[str, Topology]) -> dict[str, Topology]:
    return dict(sorted(votes.items()))


@frozen
class Protein:
    """One protein and each predictor's vote on it. The sequence and all votes have `length` residues.

    `open_ended` is true when no input gave the length: the last loop may then go on beyond `length`.
    """

    id: str
    length: int
    sequence: str | None
    votes: dict[str, Topology] = field(converter=_by_name)
    open_ended: bool = False
