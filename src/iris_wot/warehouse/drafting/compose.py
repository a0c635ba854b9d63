"""From studied tables to the catalog's text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from iris_wot.errors import Invalid
from iris_wot.warehouse.catalog import NO_CURRENCY, PERIOD, write_catalog
from iris_wot.warehouse.drafting.interview import Interview
from iris_wot.warehouse.drafting.measures import Measures
from iris_wot.warehouse.drafting.table import Study
from iris_wot.warehouse.drafting.words import label, names, slug, subject, term, words

_FACTS = {"stock": "stocks", "flow": "flows", "undecided": "undecided"}


class Composer:
    def __init__(self, name: str, source: str, interview: Interview) -> None:
        self._head = {"format": 1, "name": name, "title": name.replace("_", " "), "source": source}
        self._interview = interview
        self._studies: list[Study] = []
        self._tables: dict[str, Any] = {}
        self._facts: dict[str, Any] = {}
        self._dimensions: dict[str, Any] = {}
        self._metrics: dict[str, Any] = {}

    def add(self, called: str, place: Mapping[str, Any], study: Study, *, qualified: bool) -> str:
        """Gives the table's name. Among several tables, metrics are `qualified` by it."""
        table = slug(words(called)[:30], self._tables)
        self._studies.append(study)
        self._tables[table] = {**place, **study.declared}
        cuts = dict(self._cuts(study))
        counted = {}
        if who := study.customer:
            is_name = who.declared["type"] == "text" and not who.says("identifier")
            counted = {"subject": f"lower({term(who.name)})" if is_name else who.name}
        for base, kind, metric in Measures(study, called, qualified, self._interview).metrics():
            fact = f"{table}_{_FACTS[kind]}"
            shape: dict[str, Any] = {"kind": "stock", "undecided": True} if kind == "undecided" else {"kind": kind}
            shape |= {"date": study.timeline.expression, **counted}
            self._facts[fact] = {"table": table, **shape, "dimensions": dict(cuts)}
            self._metrics[slug(base, {PERIOD, *self._dimensions, *self._metrics})] = {"fact": fact, **metric}
        return table

    def text(self) -> str:
        currencies = {study.units.currency for study in self._studies} - {NO_CURRENCY}
        if len(currencies) > 1:
            raise Invalid(f"The tables are in {' and '.join(sorted(currencies))}. Draft a catalog for each currency.")
        _keep_own_synonyms([*self._dimensions.values(), *self._metrics.values()])
        document = self._head | {
            "currency": next(iter(currencies), NO_CURRENCY),
            "as_of": max(study.timeline.as_of for study in self._studies),
            "tables": self._tables,
            "facts": self._facts,
            "dimensions": self._dimensions,
            "metrics": self._metrics,
            "examples": list(self._examples()),
        }
        notes = ["Drafted by IRIS. Edit it, then run `iris load` on it. It assumed:", *self._interview.assumptions]
        shown = ("".join(c if c.isprintable() else " " for c in note) for note in notes)
        return "".join(f"# {note}\n" for note in shown) + write_catalog(document)

    def _cuts(self, study: Study) -> Iterator[tuple[str, str]]:
        fields = study.of("dimension")
        short = Counter(subject(each.heading) for each in fields)
        labels = {label(each.heading) for each in fields}
        taken = {PERIOD, *self._metrics}
        for each in fields:
            # `Branch name` is the branch, unless a `Branch code` could be as well.
            text = subject(each.heading)
            alone = text and (short[text] == 1 or (text not in labels and not each.says("identifier")))
            called = names(text := text if alone else label(each.heading))
            name = slug(text, taken)
            taken.add(name)
            others = [*called.others, label(each.heading), *text.split()[1:][-1:]]
            declared: dict[str, Any] = {"label": called.text, "plural": called.plural().text, "synonyms": others}
            if each.declared["type"] == "integer" and each.says("months"):
                declared["unit"] = {"en": "months", "fr": "mois"}
            elif each.declared["type"] == "integer" and each.distinct <= 30:
                # A bare number is no name in a sentence, and `stage 3` is.
                numbers = sorted({int(found) for found in each.numbers()})
                declared["aliases"] = {n: sorted({f"{called.en} {n}", f"{called.fr} {n}"}) for n in numbers}
            self._dimensions.setdefault(name, declared)
            yield name, each.name

    def _examples(self) -> Iterator[str]:
        fields = [each for study in self._studies for each in study.of("dimension")]
        sizes = {each.name: each.distinct for each in fields}
        for place, metric in enumerate(list(self._metrics.values())[:3]):
            fact, what = self._facts[metric["fact"]], _english(metric["label"])
            cuts = [name for name, column in fact["dimensions"].items() if 1 < sizes[column] <= 200]
            by = f" by {_english(self._dimensions[cuts[place % len(cuts)]]['label'])}" if cuts else ""
            when = f" in {self._studies[0].timeline.as_of:%B %Y}" if fact.get("undecided") else ""
            yield f"{what[0].upper()}{what[1:]}{by}{when}"
            days = self._studies[0].timeline.days
            if not place and (span := days.max() - days.min()) > 27:
                yearly = span > 1000 or self._studies[0].timeline.expression.endswith("12, 31)")
                yield f"{what[0].upper()}{what[1:]} by {'year' if yearly else 'month'}"


def _english(text: str | dict[str, str]) -> str:
    return text if isinstance(text, str) else text["en"]


def _both(text: str | dict[str, str]) -> Iterable[str]:
    return [text] if isinstance(text, str) else text.values()


def _keep_own_synonyms(entries: list[dict[str, Any]]) -> None:
    """A word that names one column must not also lead to another."""
    labels = {words(text) for entry in entries for text in _both(entry["label"])}
    uses = Counter(key for entry in entries for key in set(map(words, entry["synonyms"])))
    for entry in entries:
        own = {words(text): text for text in entry["synonyms"] if words(text) not in labels and uses[words(text)] == 1}
        entry["synonyms"] = list(own.values())
        if not own:
            del entry["synonyms"]
