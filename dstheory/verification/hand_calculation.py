"""Combinations as they are made by hand, with results rounded along the way."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import product

from dstheory.mass import Frame, Mass
from dstheory.verification.method import ASSOCIATIVE, Method
from dstheory.verification.mistakes import Mistake
from dstheory.verification.outcome import Outcome
from dstheory.verification.printed import as_fraction, finest, rounded, truncated
from dstheory.verification.worksheet import Worksheet

Cut = Callable[[Fraction], Fraction]
Cells = Mapping[int, Fraction]

EACH_RESULT = "the result of each pairwise combination was"
EACH_SUM = "the masses and K, before normalising, were"
EACH_PRODUCT = "the products of the intersection table were"
THE_DIVISOR = "1 − K was"
THE_AVERAGE = "the average of the sources was"
FRACTION_COST = 8


def rounded_steps(sheet: Worksheet, method: Method) -> Iterator[Mistake]:
    """The stated rule with one kind of intermediate result rounded or truncated, to any usual decimals."""
    cost = FRACTION_COST * Method("conjunctive").cost(sheet.masses)
    if method.rule == "dempster" and any(source.total != 1 for source in sheet.sources):
        text = "The sources were used as printed, although rounding keeps them from adding up to 1."
        as_printed = [{mask: cell.value for mask, cell in s.cells.items()} for s in sheet.sources]
        yield Mistake("rounded inputs", text, cost, partial(_dempster, {}, as_printed))
    stages = [EACH_RESULT] if len(sheet.sources) > 2 else []
    if method.rule == "dempster":
        stages += [EACH_SUM, THE_DIVISOR, EACH_PRODUCT]
    elif method.rule == "murphy":
        stages = [THE_AVERAGE]
    shown = min(finest(claim.printed for claim in sheet.claims) or 4, 12)
    decimals = dict.fromkeys([shown, 2, 3, 4, shown + 1, max(1, shown - 1)])
    for (verb, cut), stage, places in product(
        {"rounded": rounded, "truncated": truncated}.items(), stages, decimals
    ):
        text = f"Intermediate results were rounded: {stage} {verb} to {places} decimals."
        if stage == EACH_RESULT and not method.fold and method.rule not in ASSOCIATIVE:
            text += " The sources were thus folded."
        make = partial(_by_hand, method, stage, partial(cut, places=places))
        yield Mistake("rounded intermediates", text, cost, make)


def _by_hand(method: Method, stage: str, cut: Cut, masses: Sequence[Mass]) -> Outcome:
    if stage == THE_AVERAGE:
        return Outcome(method([_cut_mass(Method("average")(masses), cut)] * len(masses)), masses)
    if method.rule == "dempster":
        return _dempster({stage: cut}, [_cells(mass) for mass in masses], masses)
    result = method(masses[:2])
    for mass in masses[2:]:
        result = method([_cut_mass(result, cut), mass])
    return Outcome(result, masses)


def _dempster(cuts: Mapping[str, Cut], sources: Sequence[Cells], masses: Sequence[Mass]) -> Outcome:
    """Dempster's rule on paper, where dividing by 1 − K need not make the masses add up to 1."""

    def after(stage: str, value: Fraction) -> Fraction:
        return cuts[stage](value) if stage in cuts else value

    result, agreement = sources[0], Fraction(1)
    for step, source in enumerate(sources[1:]):
        earlier = {mask: after(EACH_RESULT, value) for mask, value in result.items()} if step else result
        sums: dict[int, Fraction] = defaultdict(Fraction)
        for (first, x), (second, y) in product(earlier.items(), source.items()):
            sums[first & second] += after(EACH_PRODUCT, x * y)
        divisor = after(THE_DIVISOR, 1 - after(EACH_SUM, sums.pop(0, Fraction(0))))
        result = {mask: after(EACH_SUM, value) / divisor for mask, value in sums.items()}
        agreement *= divisor
    return Outcome(_rescaled(masses[0].frame, result), masses, sum(result.values()), 1 - agreement)


def _cells(mass: Mass) -> Cells:
    return {mask: as_fraction(value) for mask, value in mass.by_mask().items()}


def _cut_mass(mass: Mass, cut: Cut) -> Mass:
    return _rescaled(mass.frame, {mask: cut(value) for mask, value in _cells(mass).items()})


def _rescaled(frame: Frame, cells: Cells) -> Mass:
    return frame.from_masks(cells, open_world=True, rescale=True)
