"""Whether a column is a source, a claim or a remark, and when its heading leaves that in doubt."""

import re
from collections.abc import Mapping, Sequence
from itertools import takewhile

from dstheory.rules.registry import BUILT_IN
from dstheory.tables.grid import CLAIMED, Cell

QUANTITIES = {
    "bel": "Bel",
    "belief": "Bel",
    "pl": "Pl",
    "plausibility": "Pl",
    "betp": "BetP",
    "pignistic": "BetP",
}
REMARKS = re.compile(r"notes?|comments?|remarks?|total|sum|.*\(decimal\)", re.IGNORECASE)
CONFLICT = re.compile(r"k|κ|conflict|conflict \(?k\)?|k \(conflict\)", re.IGNORECASE)
BLANK = {"", "-", "\N{EN DASH}", "—"}

_ALSO_NAMES = {"bel", "belief", "pl", "plausibility", "k"}
_RULES = "|".join(name.replace("-", "") for name in BUILT_IN)
_RULE = re.compile(f"m?({_RULES}|dempstershafer|dst?|combination|fusion)s?(rule|combination|result)?")


def claimed_in(column: Sequence[Cell]) -> str | None:
    """The quantity that a column claims, or None for a source or a remark."""
    text = _plain(column[0].text)
    claimed = CLAIMED.fullmatch(text)
    values = {cell.text for cell in column[1:]} - BLANK
    if REMARKS.fullmatch(text) or (text == "k" and len(values) > 1):  # there is but one conflict
        return None
    name = (claimed[1] or "").strip(" _-:()") if claimed else text
    return "K" if CONFLICT.fullmatch(name) else QUANTITIES.get(name, "m" if claimed else None)


def unmarked_claims(headings: Sequence[str], claimed: Mapping[int, str]) -> list[int]:
    """The claims whose heading, like PL, a source might have too, unless the columns around settle it."""
    if {*claimed.values()} >= {*QUANTITIES.values()}:
        return []
    return list(takewhile(lambda at: _plain(headings[at]) in _ALSO_NAMES, claimed))


def named_like_results(headings: Sequence[str]) -> list[str]:
    """The sources that are named after a rule or, like m12 beside m1 and m2, after other sources."""
    names = [re.sub(r"[\W_]", "", heading.lower()) for heading in headings]
    known = set(names)

    def joins_others(name: str) -> bool:
        numbered = re.fullmatch(r"(\D+)(\d{2,9})", name)
        if not numbered or int(numbered[2]) <= len(names):
            return False
        parts = [numbered[1] + digit for digit in numbered[2]]
        return len(known.intersection(parts)) == len(parts)

    return [
        heading
        for heading, name in zip(headings, names, strict=True)
        if len(names) > 2 and (_RULE.fullmatch(name) or joins_others(name))
    ]


def _plain(heading: str) -> str:
    return heading.lower().replace("%", "").replace("()", "").strip()
