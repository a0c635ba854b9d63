"""A catalog while it is being written: its entries, the words that lead to them, and the doubts that they rest on."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from iris_wot.warehouse.catalog import PERIOD, Text
from iris_wot.warehouse.drafting.books import Book, Seen
from iris_wot.warehouse.drafting.interview import Interview
from iris_wot.warehouse.drafting.lending import Lending
from iris_wot.warehouse.drafting.spellings import plain
from iris_wot.warehouse.drafting.words import LINKS, Names, slug, term

Section = Literal["dimensions", "columns", "metrics"]
When = Literal["always", "over_time", "across_dates"]
Kind = Literal["stock", "flow"]

#: Ends the name of the fact that dates a tape's loans by origination.
LENDING = "_lending"


@dataclass(frozen=True)
class Called:
    """A word that names one column must not lead to another, so each goes to whoever has the best claim to it."""

    label: Text
    headings: Sequence[str] = ()
    """As good a claim as a label."""
    usual: Sequence[str] = ()
    loose: Sequence[str] = ()

    @classmethod
    def of(cls, found: Names, *headings: str, loose: Sequence[str] = ()) -> "Called":
        return cls(Text(en=found.en, fr=found.fr), headings, found.others, loose)

    @property
    def claims(self) -> list[tuple[int, str]]:
        best = (self.label.en, self.label.to("fr"), *self.headings)
        return [(rank, text) for rank, texts in enumerate((best, self.usual, self.loose)) for text in texts if text]


@dataclass(eq=False)
class Entry:
    name: str
    called: Called
    declared: dict[str, Any]
    owner: str
    """Entries that are of one column may share their words."""
    doubts: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class Question:
    text: Text
    choices: Mapping[str, Text]
    when: When
    of_data: bool
    """It is about how the file is read, and not about what a word of lending is to mean."""
    facts: list[str] = field(default_factory=list)
    """Those whose every figure rests on it."""


class Draft:
    def __init__(self, lending: Lending, interview: Interview, several: bool) -> None:
        self.lending, self.interview, self._several = lending, interview, several
        self.entries: dict[Section, dict[str, Entry]] = {"dimensions": {}, "columns": {}, "metrics": {}}
        self.facts: dict[str, dict[str, Any]] = {}
        self.questions: dict[str, Question] = {}

    @property
    def metrics(self) -> dict[str, Entry]:
        return self.entries["metrics"]

    def key(self, table: str, key: str) -> str:
        return f"{key}@{table}" if self._several else key

    def doubt(
        self, table: str, key: str, text: Text, choices: Mapping[str, Text], when: When = "always", of_data: bool = True
    ) -> str:
        """Gives the key by which entries rest on it."""
        self.questions.setdefault(key := self.key(table, key), Question(text, choices, when, of_data))
        return key

    def add(
        self,
        section: Section,
        base: str,
        called: Called,
        declared: dict[str, Any],
        *,
        owner: str = "",
        on: Iterable[Seen] = (),
        doubts: Iterable[str] = (),
    ) -> Entry:
        """A dimension or a column that another book has added already is shared with it."""
        own = self.entries[section]
        rivals = ("dimensions", "columns") if section == "metrics" else ("metrics",)
        taken = {PERIOD, *(each for rival in rivals for each in self.entries[rival])}  # type: ignore[index]
        alike = (
            n for n, e in own.items() if owner and e.owner == owner and e.declared.get("unit") == declared.get("unit")
        )
        shared = next(alike, None) if section != "metrics" else None
        name = shared or slug(base, taken | own.keys())
        entry = own.setdefault(name, Entry(name, called, declared, owner or f"{section}.{name}"))
        entry.doubts |= {*doubts, *(key for each in on for key in each.doubts)}
        return entry

    def fact(self, book: Book, kind: Kind, *, tests: Mapping[str, str] | None = None, **more: Any) -> str:
        """`tests` narrow its rows, each under a word for the fact's name."""
        table, tests = book.table, tests or {}
        name = slug(f"{table.name} {kind}s {' '.join(tests)}"[:44]) if tests else f"{table.name}_{kind}s"
        name = more.pop("name", name)
        declared: dict[str, Any] = {"table": table.name, "kind": kind, "date": table.date}
        if tests:
            declared["where"] = " AND ".join(tests.values())
        if table.customer:
            who = table.columns[table.customer]
            is_name = who.type == "text" and who.role != "identifier"
            declared["subject"] = f"lower({term(who.name)})" if is_name else who.name
        if table.own:
            thing = book.thing
            declared["record"] = {"key": table.own, "label": thing.text, "plural": thing.plural().text}
        declared |= {"impersonal": True} if book.is_budget and not (table.customer or table.own) else {}
        # These two are the book's own, and may still grow.
        declared |= {"dimensions": book.cuts, "columns": book.columns}
        declared |= {"originated": book.originated} if book.originated else {}
        declared = {key: value for key, value in (declared | more).items() if value is not None}
        while self.facts.setdefault(name, declared).get("where") != declared.get("where"):
            name = slug(name, self.facts)
        return name

    def section(self, section: Section) -> dict[str, Any]:
        claims: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for entry in (each for entries in self.entries.values() for each in entries.values()):
            for rank, text in entry.called.claims:
                claims[_spoken(text)].append((rank, entry.owner))
        written = {}
        for name, entry in self.entries[section].items():
            label, synonyms = entry.called.label, dict[str, str]()
            for _, text in entry.called.claims:
                best = min(rank for rank, _ in claims[_spoken(text)])
                if {owner for rank, owner in claims[_spoken(text)] if rank == best} == {entry.owner}:
                    synonyms.setdefault(_spoken(text), text[:200])
            others = [text for key, text in synonyms.items() if key not in map(_spoken, (label.en, label.to("fr")))]
            written[name] = {"label": as_written(label), **({"synonyms": others} if others else {}), **entry.declared}
        return written

    def open_questions(self) -> dict[str, Any]:
        written = {}
        for key, question in self.questions.items():
            about: dict[str, list[str]] = {
                section: resting
                for section, entries in self.entries.items()
                if (resting := [name for name, entry in entries.items() if key in entry.doubts])
            }
            choices = {value: as_written(label) for value, label in question.choices.items()}
            when = {"when": question.when} if question.when != "always" else {}
            about |= {"facts": list(dict.fromkeys(question.facts))} if question.facts else {}
            if about:
                written[key] = {"text": as_written(question.text), "choices": choices, **about, **when}
        return written


def as_written(text: Text) -> str | dict[str, str]:
    return text.en if text.to("fr") == text.en else {"en": text.en, "fr": text.to("fr")}


def _spoken(text: str) -> str:
    return " ".join(word for word in re.findall(r"[^\W_]+", plain(text)) if word not in LINKS) or text
