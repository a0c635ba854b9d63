"""From an answer to a pack's sections: the same question with no period, so that it moves on with the pack."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise
from typing import Any

from iris_wot.errors import Invalid
from iris_wot.jobs.outdated import lost_names, lost_values
from iris_wot.jobs.pack.agenda import Agenda
from iris_wot.jobs.pack.file import PackFile, SectionEntry
from iris_wot.jobs.pack.reading import agenda_of, dated, period_of, question_of
from iris_wot.jobs.registry import gather, job_of
from iris_wot.questions import word_query
from iris_wot.questions.context import Context, Declined
from iris_wot.questions.proposal import substance
from iris_wot.questions.wording import GRAINS
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.fetching.windows import DAY
from iris_wot.warehouse.periods import MONTHS, Grain, Period, add_months, containing
from iris_wot.warehouse.pinning import unpinned
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.source import Source
from iris_wot.warehouse.terms import Change, Term, rewritten
from iris_wot.wot.agent.desk import Stop


def pack_of(bag: Mapping[str, Any], will: str, title: str, period: str | None, source: Source) -> PackFile:
    """A pack of this answer alone. With no `period`, the first that suits it and that the data has."""
    asked = _asked(bag)
    for query, _ in asked:
        if lost := lost_names(unpinned(query, source.catalog), source) or lost_values(query, source):
            raise Invalid(lost.reason)
    first, faults = asked[0][0], []
    for text in [period] if period else _periods(first, bag["parsed_query"], source):
        try:
            own = period_of(text, Context(source, first.language))
            sections = tuple(dict.fromkeys(_section(query, moved, will, own, source) for query, moved in asked))
            given = {"title": title, "catalog": source.catalog.name, "language": first.language, "period": text}
            pack = PackFile.model_validate(given | {"sections": sections})
            agenda_of(pack, source)
        except Stop as stop:
            faults.append(stop.reason)
        except (Declined, Invalid) as why:
            faults.append(str(why))
        else:
            return pack
    raise Invalid(f"This answer cannot go into the pack. {faults[0]}")


def relative_period(parsed: Mapping[str, Any], source: Source) -> str:
    """For a copy of a pack that was run for one period."""
    return _periods(Agenda.model_validate(parsed).queries[0], parsed, source)[0]


def _asked(bag: Mapping[str, Any]) -> list[tuple[Query, bool]]:
    """Each query, and whether it was shown beside an earlier period."""
    parsed = bag["parsed_query"]
    match job_of(parsed):
        case "report":
            return [(Query.model_validate(parsed), False)]
        case "explanation":
            return [(gather(bag).material.parts[0].query, True)]
        case "pack":
            job: Any = gather(bag)
            agenda: Agenda = job.ask
            narrowed = [({"metrics": (each.metric,)} if each.metric else {}, each) for each in job.items]
            return [(agenda.queries[each.part].model_copy(update=own), each.show == "change") for own, each in narrowed]
    raise Invalid("This answer asks nothing of a catalog for a period, so it cannot go into a pack.")


def _periods(query: Query, parsed: Mapping[str, Any], source: Source) -> list[str]:
    last = Period.model_validate(parsed["period"]) if "period" in parsed else next(reversed(query.periods), None)
    own = [
        grain for grain in MONTHS if last and containing(last.start, grain, source.catalog.fiscal_year_start) == last
    ]
    grains: list[Grain] = [*filter(None, [query.grain] * ("period" not in parsed)), *own, "quarter", "month", "year"]
    days = source.coverage[query.domain].snapshots if query.domain in source.coverage else ()
    step = min(((later - day).days for day, later in pairwise(days)), default=28)

    def latest(grain: Grain) -> str:
        # A month's one snapshot closes it, even on its last business day, when "last month" is still the one before.
        early = step > 28 * MONTHS[grain] - 7 and any((day + DAY).day != 1 for day in days)
        return f"{'this' if early else 'last'} {GRAINS[grain][0]}"

    return list(map(latest, dict.fromkeys(grains)))


def _section(query: Query, moved: bool, will: str, period: Period, source: Source) -> SectionEntry:
    """In the user's own words if they named no period. Either way they are read back, and must ask the same."""
    compared = PERIOD in query.dimensions and not query.grain

    def relative(term: Term) -> Term:
        if not (isinstance(term, Change) and isinstance(term.against, Period)):
            return term
        a_year = query.periods and add_months(term.against.end, 12) == query.periods[-1].end
        return term.model_copy(update={"against": "year" if a_year else "previous"})

    query = unpinned(query, source.catalog)
    measures = {
        name: own.model_copy(update={"term": rewritten(own.term, relative)}) for name, own in query.measures.items()
    }
    dimensions = tuple(name for name in query.dimensions if not (compared and name == PERIOD))
    bare = query.model_copy(update={"periods": (), "dimensions": dimensions, "measures": measures, "assumptions": ()})

    def meaning(read: Query) -> object:
        return substance(dated(read, period, 8, Context(source, read.language)), source)

    wanted = meaning(bare)
    for ask in (will, word_query(bare, source)):
        with suppress(Declined, Invalid, ValueError):
            if meaning(question_of(ask, period, source)) == wanted:
                return SectionEntry(ask=ask, show="change" if (moved or compared) and dimensions else "level")
    raise Invalid("Without its period, its question no longer asks the same. Write the section's question yourself.")
