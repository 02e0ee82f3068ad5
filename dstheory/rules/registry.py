"""Rules by name, and `combine`."""

from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any, TypeAlias

from dstheory.errors import EvidenceError
from dstheory.mass import Mass, as_list
from dstheory.rules import averaging, intersecting, proportional, weighted
from dstheory.rules.plugins import added_rules

Rule: TypeAlias = Callable[..., Mass]
"""A function of a list of masses, and of any keyword options, that returns their combination."""

BUILT_IN: dict[str, Rule] = {
    "dempster": intersecting.dempster,
    "conjunctive": intersecting.conjunctive,
    "disjunctive": intersecting.disjunctive,
    "yager": intersecting.yager,
    "dubois-prade": intersecting.dubois_prade,
    "pcr5": proportional.pcr5,
    "pcr6": proportional.pcr6,
    "average": averaging.average,
    "murphy": averaging.murphy,
    "deng": averaging.deng,
    "inagaki": intersecting.inagaki,
    "zhang": intersecting.zhang,
    "cautious": weighted.cautious,
    "bold": weighted.bold,
}


def named_rules(plugins: Iterable[object] = ()) -> dict[str, Rule]:
    """The built-in rules, then those of installed packages and of the modules or objects in `plugins`."""
    return BUILT_IN | added_rules(BUILT_IN, plugins)


def combine(
    sources: Iterable[Mass], rule: str | Rule = "dempster", *, fold: bool = False, **options: Any
) -> Mass:
    """Combine any number of masses on one frame.

    `rule` is one of `named_rules()`, or your own function of a list of masses. It gets the `options`, such
    as Inagaki's `k`. The sources are combined all at once, so their order does not matter. With `fold` they
    are combined two at a time from the left, which differs for rules that are not associative.

    >>> from dstheory import Frame
    >>> a, b = map(Frame(["a", "b"]).categorical, "ab")
    >>> combine([a, b, b], rule="yager"), combine([a, b, b], rule="yager", fold=True)
    (Mass({...: 1}), Mass({'b': 1}))
    """
    masses = as_list(sources)
    function = BUILT_IN.get(rule) if isinstance(rule, str) and not options else None
    function = function or _guarded(rule, options)
    if fold and len(masses) > 1:
        return reduce(lambda so_far, source: function([so_far, source]), masses)
    return function(masses)


def _guarded(rule: str | Rule, options: dict[str, Any]) -> Rule:
    """A rule with its options applied, which explains a wrong name, option or result."""
    from inspect import signature

    rules = BUILT_IN if callable(rule) or rule in BUILT_IN else named_rules()
    if not callable(rule) and rule not in rules:
        raise EvidenceError(f"There is no rule {rule!r}. Choose from {', '.join(rules)}.")
    function = rule if callable(rule) else rules[rule]
    try:
        signature(function).bind([], **options)
    except TypeError as error:
        raise EvidenceError(f"The options do not suit this rule: {error}.") from None

    def apply(sources: list[Mass]) -> Mass:
        result = function(sources, **options)
        if not isinstance(result, Mass):
            raise EvidenceError(f"The rule returned a {type(result).__name__}. Return frame.mass(...).")
        return result

    return apply
