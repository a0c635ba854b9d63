"""What the operators of one query share: its source, its groupings and whether it takes the right to records."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import islice
from typing import Any, NoReturn

from iris_wot.warehouse.catalog import BLANK, Catalog, Dimension, Language, RecordColumn, Text
from iris_wot.warehouse.fetching.frame import Parameters
from iris_wot.warehouse.layout import record_value
from iris_wot.warehouse.nouns import Noun, noun
from iris_wot.warehouse.record_words import written
from iris_wot.warehouse.source import Source
from iris_wot.wot.agent.desk import Stop


class Axis(ABC):
    """A dimension that a query defines. Its column holds codes, which a report shows as labels."""

    dimension: Dimension
    sql: Mapping[str, str]
    """For each fact that can be cut by it. Empty where a movement brings the column."""
    within: Mapping[str, "Axis"] = {}
    """The coarser axes that it lies in, the nearest last. Small cells are pooled along them."""
    listing: bool = False
    """Each value is one record."""

    def label(self, code: str) -> str:
        return code

    def code(self, label: str) -> str | None:
        """None where no value has that label."""
        return label

    @abstractmethod
    def position(self, code: str) -> tuple[Any, ...] | None:
        """None where its values have no order."""


@dataclass
class Setting:
    source: Source
    language: Language = "en"
    dimensions: tuple[str, ...] = ()
    """The query's."""
    dated: bool = True
    """The query names a period or a trend."""
    axes: dict[str, Axis] = field(default_factory=dict)
    parameters: Parameters = field(default_factory=Parameters)
    restricted: bool = False
    """It takes the right to records."""
    protected: bool = True

    @property
    def catalog(self) -> Catalog:
        return self.source.catalog

    def refuse(self, en: str, fr: str) -> NoReturn:
        raise Stop("unsupported", fr if self.language == "fr" else en)

    def unknown(self, kind: str, name: str, known: Iterable[str]) -> NoReturn:
        names = list(known)
        near = get_close_matches(name[:80], names, 5, 0.5)
        offer = f"Nearest: {', '.join(near)}" if near else f"Some that exist: {', '.join(islice(names, 12))}"
        raise Stop("unsupported", f"There is no {kind} named {name[:80]!r}. {offer}.")

    def lacks(self, en: str, fr: str) -> NoReturn:
        """Of what a catalog did not keep: an earlier release kept less than today's."""
        name, old = self.catalog.name, self.source.layout < 2
        self.refuse(
            f"Catalog {name} " + (f"was loaded without {en}. Load it again." if old else f"does not declare {en}."),
            f"Le catalogue {name} "
            + (f"a été chargé sans {fr}. Chargez-le à nouveau." if old else f"ne déclare pas {fr}."),
        )

    def needs_records(self, en: str, fr: str) -> None:
        if not self.source.records:
            reason = {
                "en": f"{en} takes the right to records, which catalog {self.catalog.name} does not give you.",
                "fr": f"{fr} demande le droit aux enregistrements, que {self.catalog.name} ne vous donne pas.",
            }
            raise Stop("denied", reason[self.language])
        self.restricted = True

    def could_single_out(self, facts: Iterable[str], en: str, fr: str) -> None:
        """Under a `min_cell`, for what could be narrowed down to one record."""
        if any(map(self.catalog.guards, facts)):
            self.needs_records(en, fr)

    def dimension(self, name: str) -> Dimension:
        """Whatever is cut by people's names is restricted, and then withholds nothing."""
        if name in self.axes:
            return self.axes[name].dimension
        if name not in self.catalog.dimensions:
            self.unknown("dimension", name, self.catalog.dimensions)
        if self.catalog.dimensions[name].personal and self.source.records:
            self.restricted, self.protected = True, False
        return self.catalog.dimensions[name]

    def cuts(self, fact: str) -> tuple[str, ...]:
        return (*self.catalog.facts[fact].dimensions, *(name for name, axis in self.axes.items() if fact in axis.sql))

    def column(self, name: str, *, date: bool = False) -> tuple[RecordColumn, dict[str, str]]:
        """With its SQL, for each fact that has it."""
        catalog = self.catalog
        facts = [fact for fact in catalog.facts if name in catalog.columns_of(fact)]
        if not facts and name in catalog.metrics:
            label = catalog.metrics[name].label
            self.refuse(
                f"The {label.en} is of a group of records. A single record has none.",
                f"L'indicateur « {label.to('fr')} » porte sur un groupe, pas sur un enregistrement.",
            )
        if self.source.layout < 2 and (not facts or catalog.metrics[name].where):
            self.lacks(f"each record's {name[:80]}", f"« {name[:80]} » pour chaque enregistrement")
        if not facts:
            self.unknown("column", name, (each for fact in catalog.facts for each in catalog.columns_of(fact)))
        column = catalog.column(name)
        if (column.unit == "date") != date:
            self.refuse(
                f"The {column.label.en} is not a {'date' if date else 'number'}.",
                f"« {column.label.to('fr')} » n'est pas {'une date' if date else 'un nombre'}.",
            )
        return column, dict.fromkeys(facts, record_value(catalog, name))

    written = staticmethod(written)


def french(label: Text) -> Noun:
    return noun(label.to("fr"), "fr")


def or_blank(sql: str) -> str:
    return f"ifNull({sql}, '{BLANK}')"
