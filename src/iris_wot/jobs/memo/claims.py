"""What can be claimed of a deal. A claim's `metric` is its subject: a rule's id, an amount or an owner's name.

| Subject | Figures | Facts, which are so or not |
| --- | --- | --- |
| a rule | `value`, `limit`, `severe`, `headroom`, `remedy` | `status`, `bound`, `no_remedy`, `provide`, `blocks` |
| an amount | `amount`, `move` | `missing` |
| an owner | `stake`, `untraced`, `listed` | `verified`, `kyc`, `beneficial`, `controls`, `flag`, `clear`, `blocks` |
| the deal | `count` | `verdict`, `request`, `every_rule`, `some_rule`, `all_clear` |
"""

from dataclasses import replace

from iris_wot.reports.claims.claim import OPEN, Amount, Claim, Key, Subject, whole
from iris_wot.reports.recipes import Cell, Recipe

DEAL = "deal"
#: The aspects that an author can cite.
CITED = frozenset(
    {"value", "downside", "limit", "severe", "headroom", "remedy", "amount", "stake", "untraced", "listed"}
)
#: Each aspect that the downside case has, with its name there.
STRESSED = {"value": "downside"} | {
    aspect: f"downside_{aspect}"
    for aspect in ("headroom", "status", "amount", "move", "count", "every_rule", "some_rule")
}
UNSTRESSED = {name: aspect for aspect, name in STRESSED.items()}
#: These are the policy's, and hold in both cases.
OF_POLICY = ("limit", "severe", "bound")


def figure(aspect: str, subject: str, amount: Amount = OPEN, **keys: str) -> Claim:
    """Headroom is a gap, so that words can give its direction: `above the maximum by 0.004×`."""
    of = Subject(tuple(Key(name, (value,)) for name, value in sorted(keys.items())))
    return Claim("gap" if aspect == "headroom" else "value", subject, amount, of, aspect=aspect)


def fact(aspect: str, subject: str = DEAL, state: str = "", **keys: str) -> Claim:
    return figure(aspect, subject, whole(1), **keys, **({"is": state} if state else {}))


def count(what: str, number: int) -> Claim:
    """`what` is `rules`, `findings`, `beneficial` or a status."""
    return figure("count", what, whole(number))


def stressed(claim: Claim) -> Claim:
    """The same, of the downside case. Raises `KeyError` if that has no such thing."""
    return claim if claim.aspect in OF_POLICY else replace(claim, aspect=STRESSED[claim.aspect or ""])


def keys_of(claim: Claim) -> dict[str, str]:
    return {key.dimension: key.values[0] for key in claim.of.keys}


def source(about: str, state: str | None = None) -> Recipe:
    """`about` is `aspect:subject`, such as `value:CP-1.02`. With `state`, it is the fact of being in that state."""
    aspect, _, subject = about.partition(":")
    of = Cell(keys={"is": state} if state else {})
    return Recipe(kind="difference" if aspect == "headroom" else "value", metric=subject, aspect=aspect, of=of)


def about(recipe: Recipe | Claim) -> str:
    return f"{recipe.aspect}:{recipe.metric}"
