"""A migration: where records were at the opening date, and where they are at the closing one.

    loan   June      September    from      to         amount
    1      Stage 1   Stage 2      Stage 1   Stage 2    June's
    2      Stage 1                Stage 1   (closed)   June's
    3                Stage 1      (new)     Stage 1    September's

A scope, a filter or another breakdown goes by a record's closing values, or by its opening ones if it has gone.
"""

from dataclasses import replace
from datetime import date
from typing import Literal

from iris_wot.hive.clickhouse_names import quoted
from iris_wot.warehouse.catalog import Dimension, Language, Text
from iris_wot.warehouse.fetching.algebra import movement
from iris_wot.warehouse.fetching.algebra.filtered import check_cuts
from iris_wot.warehouse.fetching.algebra.measure import Bind, Measure
from iris_wot.warehouse.fetching.algebra.movement import AMOUNT, Listed
from iris_wot.warehouse.fetching.algebra.setting import Setting, french
from iris_wot.warehouse.fetching.algebra.share import share
from iris_wot.warehouse.fetching.cells import MISSING, Table, combined, spot_of
from iris_wot.warehouse.fetching.frame import Condition, Frame
from iris_wot.warehouse.fetching.reading import Reader
from iris_wot.warehouse.fetching.statements import side_by_side
from iris_wot.warehouse.layout import RECORD, identity_column
from iris_wot.warehouse.nouns import either
from iris_wot.warehouse.scope import shown_names
from iris_wot.warehouse.terms import CLOSED, FROM, NEW, OTHER, TO, Moved

_CONVENTION = Text(
    en="Only the period's two ends count. A record that appears is new, and one that goes is closed.",
    fr="Seules comptent les deux bornes. Ce qui apparaît est une entrée, et ce qui disparaît une sortie.",
)
_AMOUNTS = Text(
    en=" Amounts are those of the opening date, and for new records of the closing date.",
    fr=" Les montants sont ceux de l'ouverture, et pour les entrées ceux de la clôture.",
)


class Migrating(Measure):
    def __init__(self, term: Moved, setting: Setting, bind: Bind) -> None:
        self.term, self.setting, self.along, self.is_rate = term, setting, term.along, term.op == "move_rate"
        of = bind(term.of)
        self.fact, self.amount = movement.of_records(of, setting)
        check_cuts(of, [term.along], setting)
        if term.along not in setting.catalog.dimensions:
            setting.refuse(
                "A migration is along one of the catalog's dimensions.", "Une migration suit un axe du catalogue."
            )
        along, own = setting.dimension(term.along), of.nature
        names = shown_names(along, setting.source.values[term.along])
        self.known = dict(sorted(names.items(), key=lambda pair: along.position(pair[1])))
        self.start, self.end = self._side(FROM, along, term.start, NEW), self._side(TO, along, term.end, CLOSED)
        moves = Text(en=_moves(term, along, self.known, "en"), fr=_moves(term, along, self.known, "fr"))
        amounts = _AMOUNTS if own.kind == "sum" else Text(en="", fr="")
        self.nature = replace(
            own,
            label=Text(
                en=f"{own.label.en} {moves.en or 'tracked'}", fr=f"{own.label.to('fr')} {moves.fr or 'en suivi'}"
            ),
            description=Text(en=_CONVENTION.en + amounts.en, fr=f"{_CONVENTION.fr}{amounts.fr}"),
            cuts=(*own.cuts, FROM, TO),
            stock=False,
            worse=_worse(term, along),
            counts=None,
            steps_combine=False,
            brief=own.label,
        )
        if self.is_rate:
            basis = Text(en=f"by {own.label.en}", fr=f"en {own.label.to('fr')}")
            self.nature = replace(
                self.nature,
                label=Text(
                    en=f"share of {own.things.en} {moves.en}" if moves.en else "migration rate",
                    fr=f"part {french(own.things).of_the} {moves.fr}" if moves.fr else "taux de migration",
                ),
                description=Text(
                    en=f"Over all that started in the same {along.label.en}, {basis.en}, with those that "
                    "closed. New records have none.",
                    fr=f"Rapporté à tout ce qui avait le même point de départ, {basis.fr}, sorties comprises. "
                    "Les entrées n'en ont pas.",
                ),
                kind="derived" if {FROM, TO} & set(setting.dimensions) else "ratio",
                unit="percent",
                arithmetic="quotient",
            )

    async def evaluate(self, frame: Frame, reader: Reader) -> Table:
        if not self.is_rate:
            return await self._moved(frame.narrowed(*self.start, *self.end), reader)
        started = frame.narrowed(*self.start, *[Condition(FROM, (NEW,), exclude=True)] * (FROM not in frame.dimensions))
        moved = await self._moved(started.narrowed(*self.end), reader)
        # In a plain matrix, the rows' totals are among the subtotals.
        rows = (
            started
            if frame.dimensions in ((FROM, TO), (TO, FROM))
            else started.by(d for d in frame.dimensions if d != TO)
        )
        wholes = await self._moved(rows, reader)
        cells = {}
        for spot in moved.cells if TO in frame.dimensions else wholes.cells:
            keys = moved.keys(spot)
            whole = wholes.at(spot_of(spot[0], keys | {TO: None}, wholes.dimensions))
            has_row = keys.get(FROM, NEW) != NEW or FROM not in frame.dimensions
            cells[spot] = combined(moved.at(spot), whole, share) if has_row else moved.at(spot)._replace(value=None)
        return Table(frame.dimensions, cells, moved.covered, MISSING)

    async def _moved(self, frame: Frame, reader: Reader) -> Table:
        ends = movement.ends(frame, self.fact, self.setting)
        tables = await side_by_side(
            movement.read_moves(frame, self.nature, self._table(frame, *days), days[1], (FROM, TO), reader)
            for days in ends.values()
        )
        return movement.stitched(frame, dict(zip(ends, tables, strict=True)))

    def _table(self, frame: Frame, opening: date, closing: date) -> str:
        before, after = (movement.snapshot(frame, self.fact, day, self.amount) for day in (opening, closing))
        value, bind = identity_column(self.setting.catalog, self.along), frame.parameters.bind
        was = f"was.{value}"
        if frame.source.scope:  # a record may have come from outside it
            was = f"if({was} IN {bind('Array(String)', list(self.known))}, {was}, '{OTHER}')"
        selected = [
            f"{bind('Date32', str(closing))} AS _day",
            *(f"if(now._there, now.{c}, was.{c}) AS {c}" for c in map(quoted, movement.columns_of(frame, self.fact))),
            f"if(was._there, {was}, '{NEW}') AS {quoted(FROM)}",
            f"if(now._there, now.{value}, '{CLOSED}') AS {quoted(TO)}",
            f"if(was._there, was._amount, now._amount) AS {AMOUNT}",
        ]
        joined = f"{before} AS was FULL JOIN {after} AS now ON was.{RECORD} = now.{RECORD}"
        return f"(SELECT {', '.join(selected)} FROM {joined} SETTINGS join_use_nulls = 0)"

    def _side(self, name: str, along: Dimension, values: tuple[str, ...], outside: str) -> tuple[Condition, ...]:
        """Defines the axis of one end, and gives the condition that its `values` make."""
        label, opens = along.label, name == FROM
        en, fr = ("opening", "à l’ouverture") if opens else ("closing", "à la clôture")
        plural = along.plural and Text(en=f"{en} {along.plural.en}", fr=f"{along.plural.to('fr')} {fr}")
        dimension = along.model_copy(
            update={
                "label": Text(en=f"{en} {label.en}", fr=f"{label.to('fr')} {fr}"),
                "plural": plural,
                "synonyms": (),
                "aliases": {},
                "key_label": None,
            }
        )
        axis = Listed(dimension, self.known | {OTHER: OTHER, outside: outside})
        taken = name in self.setting.catalog.dimensions or self.setting.axes.setdefault(name, axis) != axis
        if taken and (name in self.setting.dimensions or name in self.setting.catalog.dimensions):
            self.setting.refuse(f"Two dimensions would be named {name!r}.", f"Deux axes s'appelleraient « {name} ».")
        codes = {shown: code for code, shown in axis.labels.items()}
        found = [codes.get(value) or self.setting.unknown(label.en, value, codes) for value in values]
        return (Condition(name, tuple(sorted(found))),) if found else ()


def _moves(term: Moved, along: Dimension, known: dict[str, str], language: Language) -> str:
    """`moved from Stage 1 to Stage 2`, or nothing for all moves."""
    is_french, default = language == "fr", set(along.default)
    sound = set(known.values()) - default
    if default and set(term.end) == default and set(term.start) - {NEW} == sound:
        return "entrant en défaut" if is_french else "newly in default"
    if default and set(term.start) == default and set(term.end) == sound:
        return "sortant du défaut" if is_french else "cured"
    leads = ("de", "vers") if is_french else ("from", "to")
    sides = [
        f"{lead} {either(each, language)}" for lead, each in zip(leads, (term.start, term.end), strict=True) if each
    ]
    return " ".join(["passant" if is_french else "moved", *sides]) if sides else ""


def _worse(term: Moved, along: Dimension) -> Literal["high", "low"] | None:
    """A move is for the worse or the better only along a dimension that has a default."""
    starts, ends = (
        [along.position(value) for value in side if value not in (NEW, CLOSED)] for side in (term.start, term.end)
    )
    if not (along.default and starts and ends) or CLOSED in term.end:
        return None
    if set(term.end) <= set(along.default) or set(term.start) <= set(along.default):
        into, out = (bool(set(side) & set(along.default)) for side in (term.end, term.start))
        return None if into == out else "high" if into else "low"
    return (
        None if not along.order else "high" if max(starts) < min(ends) else "low" if max(ends) < min(starts) else None
    )
