"""The metrics that a table's columns make."""

from collections.abc import Iterator
from typing import Any

from iris_wot.warehouse.drafting.fields import Field
from iris_wot.warehouse.drafting.interview import Interview
from iris_wot.warehouse.drafting.kinds import Kind
from iris_wot.warehouse.drafting.table import Study
from iris_wot.warehouse.drafting.words import Names, counted, label, names, says, subject, term, words

_WHEN = {
    "stock": ("at the closing date", "à la date d'arrêté"),
    "flow": ("over the period", "sur la période"),
    "undecided": (
        "at one date only: nobody has said yet whether it is a stock or a flow",
        "à une seule date : il reste à dire s'il s'agit d'un stock ou d'un flux",
    ),
}


class Measures:
    """One table's metrics, each as the base of its name, its kind and its declaration."""

    def __init__(self, study: Study, called: str, qualified: bool, interview: Interview) -> None:
        self._study, self._interview = study, interview
        own = subject(study.own.heading) if study.own else ""
        # A file named `loans` holds loans, unless its rows are sums of them.
        held = [word.removesuffix("s") for word in words(called).split() if study.own or study.kind == "flow"]
        known = [word for word in held if says(word, "thing")]
        self._thing = names(own if own and not says(own, "counter") else known[0] if known else "row")
        self._qualifier = label(called) if qualified else ""
        if qualified and self._thing.en == "row":
            self._thing = names(f"{self._qualifier} row")

    def metrics(self) -> Iterator[tuple[str, Kind, dict[str, Any]]]:
        study = self._study
        # The column that is most surely money leads.
        amounts = sorted(
            study.of("amount"), key=lambda each: (each.says("undrawn"), not each.says("stock"), not each.says("money"))
        )
        yield from map(self._sum, (*amounts, *study.of("count")))
        things = self._thing.plural()
        yield f"{self._thing.en} count", study.kind, self._counting(things, {"kind": "count"}, "the rows", "les lignes")
        seen = {self._thing.en}
        for each in study.of("identifier"):
            what = names(subject(each.heading))
            if what.en and what.en not in seen and each is not study.own:
                seen.add(what.en)
                en, fr = f"the distinct values of “{each.heading}”", f"les valeurs distinctes de « {each.heading} »"
                how = {"kind": "distinct", "value": each.name}
                yield f"{what.en} count", study.kind, self._counting(what.plural(), how, en, fr)
        headings = {each.heading: each for each in amounts}
        told = self._interview.answer("weight", [*headings, "none"])
        weight = headings.get(told) if told else next(iter(amounts), None)
        if study.of("percent") and len(amounts) > 1 and not told:
            choices = {heading: heading for heading in headings} | {"none": "Nothing: each row counts alike"}
            self._interview.ask("weight", "What should rates be weighted by?", choices)
        for each in study.of("percent"):
            basis = f"weighted by {weight.heading!r}" if weight else "with each row counting alike"
            self._interview.assume(f"{each.heading!r} is a rate. It is averaged, {basis}, and never summed.")
            yield self._average(each, weight)
        yield from (self._average(each, None) for each in (*study.of("average"), *amounts))

    def _names(self, each: Field) -> Names:
        called = names(own := label(each.heading))
        if says(called.en, "thing"):  # an amount headed `Crédit` is no loan
            called = Names(own, own)
        others = [*called.others, *([] if self._thing.en == "row" else [f"{self._thing.en} {called.en}"])]
        if self._qualifier:
            return Names(f"{self._qualifier} {called.en}", f"{called.fr} {self._qualifier}", (called.en, *others))
        return Names(called.en, called.fr, tuple(others))

    def _unit(self, each: Field) -> str:
        return "money" if each in self._study.units.money else "percent" if each.role == "percent" else "number"

    def _sum(self, each: Field) -> tuple[str, Kind, dict[str, Any]]:
        called, kind = self._names(each), self._study.kinds[each]
        en, fr = _WHEN[kind]
        synonyms = list(called.others)
        if each.role == "amount" and self._unit(each) != "money":
            synonyms.append(f"{called.en} amount")
        if [each] == self._study.of("amount"):
            synonyms += ["amount", *([] if self._thing.en == "row" else [f"{self._thing.en} amount"])]
        declared = {
            "label": called.text,
            "description": {
                "en": f"The sum of “{each.heading}”, {en}.",
                "fr": f"La somme de « {each.heading} », {fr}.",
            },
            "synonyms": synonyms,
            "kind": "sum",
            "value": self._study.units.values.get(each, each.name),
            "unit": self._unit(each),
        }
        if each.role == "count":
            things = names(counted(each.heading) or called.en).plural()
            declared |= {"unit": "count", "counts": things.text}
            declared["label"] = {"en": f"number of {things.en}", "fr": f"nombre de {things.fr}"}
            declared["synonyms"] = [called.en, things.en, things.fr]
        return f"{self._qualifier} {label(each.heading)}", kind, declared

    def _counting(self, things: Names, how: dict[str, Any], en: str, fr: str) -> dict[str, Any]:
        when = _WHEN[self._study.kind]
        of = "d'" if words(things.fr)[:1] in tuple("aeiou") else "de "
        return {
            "label": {"en": f"number of {things.en}", "fr": f"nombre {of}{things.fr}"},
            "description": {"en": f"Counts {en}, {when[0]}.", "fr": f"Compte {fr}, {when[1]}."},
            "synonyms": [things.en, things.fr, *(["number of rows", "number of records"] * (how["kind"] == "count"))],
            **how,
            "unit": "count",
            "counts": things.text,
        }

    def _average(self, each: Field, weight: Field | None) -> tuple[str, Kind, dict[str, Any]]:
        study, called = self._study, self._names(each)
        value = study.units.values.get(each, each.name)
        en, fr = f"The mean of “{each.heading}”", f"La moyenne de « {each.heading} »"
        if weight:
            value = f"{study.units.values.get(each) or term(each.name)} * {term(weight.name)}"
            en, fr = f"{en}, weighted by “{weight.heading}”", f"{fr}, pondérée par « {weight.heading} »"
        plain = (called.en, called.fr, *called.others)
        mean = each.says("mean")
        bare = mean or (each.role == "percent" and len(called.en.split()) > 1)
        # Beside the sum's own label, "led on average fees" would read as "on average".
        word = "mean" if each.role == "amount" else "average"
        declared = {
            "label": called.text if bare else {"en": f"{word} {called.en}", "fr": f"{called.fr} en moyenne"},
            "description": {"en": f"{en}.", "fr": f"{fr}."},
            "synonyms": [*(f"average {text}" for text in plain if not mean), *(plain * (each.role != "amount"))],
            "kind": "ratio",
            "value": value,
            "per": weight.name if weight else 1,
            "unit": self._unit(each),
        }
        return f"avg {self._qualifier} {label(each.heading)}", study.kinds.get(weight or each, study.kind), declared
