"""The stages in order, from the text of one turn to its draft. What no stage takes up is named in a decline."""

from itertools import pairwise
from typing import NoReturn

from iris_wot.questions.asides import read_asides
from iris_wot.questions.breakdowns import read_breakdowns, read_prepositions
from iris_wot.questions.codes import read_codes
from iris_wot.questions.context import Context
from iris_wot.questions.draft import Draft, Sheet
from iris_wot.questions.items import Item, rewrite
from iris_wot.questions.lexer import lex
from iris_wot.questions.metrics import read_metrics
from iris_wot.questions.nouns import read_nouns
from iris_wot.questions.quantities import read_bounds, read_numbers
from iris_wot.questions.ranges import read_periods
from iris_wot.questions.scopes import check_scopes
from iris_wot.questions.selections import first_n, read_ranking, read_thresholds
from iris_wot.questions.signs import finer_signs
from iris_wot.questions.spelling import nearest_values
from iris_wot.questions.tenses import check_tenses
from iris_wot.questions.values import LINKS, read_values
from iris_wot.questions.wholes import check_wholes

_SIGNS = (
    *("apart", "together", "total", "compare", "versus", "more", "split", "all"),
    *("trend", "change", "yearly", "earlier", "now", "latest", "ever", "end"),
    *("only", "also", "instead"),
)
_THEN_BY = ("then by", "puis par")
_PUNCTUATION = ("and", "comma", "stop", "which", "where", "who", "across", "level")


def draft_of(context: Context) -> Draft:
    items = lex(context)
    _refuse_unknown(items, context)
    items = rewrite(items, "by dimension", lambda found: [] if _is_once(found, context) else None)
    items = rewrite(items, "ending word", lambda found: [found[0].be("closing"), found[1]])
    items = rewrite(items, "also", lambda f: [f[0], f[0].be("by")] if f[0].text in _THEN_BY else None)
    items = read_periods(read_numbers(items, context), context)
    items = read_values(read_bounds(read_codes(items, context)), context)
    draft = Draft()
    items = read_nouns(_join_lists(items, draft, context), context)
    draft.words = {word for item in items if item.kind == "word" for word in item.value}
    # "Total disbursed" is a metric's name, and says nothing about adding groups up.
    items = rewrite(items, "total word | word total", lambda found: _in_name(found, context))
    items = rewrite(first_n(read_metrics(items, context)), "metric versus metric", _side_by_side)
    sheet = Sheet(items, draft, context)
    _refuse_two_questions(sheet.items, context)
    draft.metrics = list({item.value.name: item.value for item in sheet.take("metric")}.values())
    draft.spans = list(dict.fromkeys(item.value for item in sheet.take("period")))
    draft.picks = [item.value for item in sheet.take("pick")]
    draft.signs |= {item.kind for item in sheet.take(*_SIGNS)} | finer_signs(sheet)
    for stage in (read_breakdowns, read_ranking, read_thresholds, read_prepositions, read_asides):
        stage(sheet)
    sheet.take("aspect", *_PUNCTUATION)
    if left := [item for place, item in enumerate(sheet.items) if place not in sheet.used]:
        _refuse_words(left, context)
    for check in (check_scopes, check_tenses, check_wholes):
        check(sheet)
    return draft


def _is_once(found: list[Item], context: Context) -> bool:
    """To count "each bank once" is no breakdown."""
    after = context.text[found[-1].end :].split()[:2]
    return found[0].text in ("each", "every") and any(word.strip(".,?") == "once" for word in after)


def _refuse_words(items: list[Item], context: Context) -> NoReturn:
    said = list(dict.fromkeys(context.text[item.start : item.end] for item in items))
    listed = ", ".join(map(context.quoted, said[:8])) + ("…" if len(said) > 8 else "")
    near = [pair for words in said[:3] for pair in nearest_values(words, context.vocabulary)][:5]
    names = "; ".join(f"{name} ({context.dimension(dimension)})" for dimension, name in near)
    context.refuse(
        f"Not understood: {listed}. Nothing is answered with words left out. "
        + (f"The nearest names in the data: {names}. " if near else "")
        + context.offer()
        + context.limits(),
        f"Non compris : {listed}. Aucune réponse n'est donnée en ignorant des mots. "
        + (f"Les noms les plus proches dans les données : {names}. " if near else "")
        + context.offer()
        + context.limits(),
        unread=said,
    )


def _refuse_unknown(items: list[Item], context: Context) -> None:
    if future := next((item for item in items if item.kind == "future"), None):
        said, as_of = context.quote(future), context.catalog.as_of
        context.refuse(
            f"{said} asks about the future, and the catalog holds only history, up to {as_of}. A trend by year or "
            f"month is the nearest thing. {context.offer()}",
            f"{said} porte sur l'avenir, or le catalogue ne contient que l'historique, jusqu'au {as_of}. Une évolution "
            f"par année ou par mois s'en approche. {context.offer()}",
            firm=True,
        )
    strange: list[Item] = []
    for before, item in zip([None, *items], items, strict=False):
        if item.kind in ("unknown", "beyond"):
            joined = strange and before and before.end == strange[-1].end and not item.lead
            strange.append(Item("unknown", start=strange.pop().start if joined else item.start, end=item.end))
    if strange:
        _refuse_words(strange, context)


def _in_name(found: list[Item], context: Context) -> list[Item] | None:
    total, word = found if found[0].kind == "total" else found[::-1]
    named = any(
        name.startswith("total_") and word.value <= bags[0] | {"#amount"}
        for name, bags in context.vocabulary.bags.items()
    )
    return [word] if named and total.text == "total" and not found[1].lead else None


def _side_by_side(found: list[Item]) -> list[Item] | None:
    """In "disbursed versus undisbursed" the two figures are the sides of the comparison."""
    one, link, other = found
    return [one, link.be("and"), other] if one.value.name != other.value.name else None


def _join_lists(items: list[Item], draft: Draft, context: Context) -> list[Item]:
    """Take the links out of lists of values, periods and dimensions, so that those left stand between metrics."""
    items = rewrite(items, "bound (period | pick)", lambda found: [found[0].be("versus"), found[1]])
    kept = []
    for place, item in enumerate(items):
        if item.kind in LINKS:
            left = next((near for near in items[max(0, place - 2) : place][::-1] if near.kind not in LINKS), item)
            right = next((near for near in items[place + 1 : place + 3] if near.kind not in LINKS), item)
            same = left.kind == right.kind and left.kind in ("pick", "period")
            if same and (left.kind == "period" or left.value.dimension == right.value.dimension):
                draft.signs |= {item.kind} & {"or", "versus"}
                if (
                    item.kind == "and"
                    and left.kind == "pick"
                    and right.lead[:1] == left.lead[-1:]
                    and not right.touching
                ):
                    draft.signs.add("repeated")  # "to men and to women"
                continue
            if item.kind == "or" and left.kind == right.kind == "dimension" and left.value.name == right.value.name:
                continue
        kept.append(item)
    return kept


def _refuse_two_questions(items: list[Item], context: Context) -> None:
    """Asking for "loans in 1996 and cards in 1997" gives each metric its own conditions, which one query cannot."""
    clauses: list[tuple[set[str], set[object]]] = [(set(), set())]
    for item in items:
        if item.kind in ("and", "versus", "stop"):
            clauses.append((set(), set()))
        elif item.kind == "metric":
            clauses[-1][0].add(item.value.name)
        elif item.kind in ("pick", "period", "dimension"):
            clauses[-1][1].add(item.value)
    full = [clause for clause in clauses if all(clause)]
    for (metrics, terms), (others, their_terms) in pairwise(full):
        alike = {type(term) for term in terms - their_terms} & {type(term) for term in their_terms - terms}
        if metrics != others and alike:
            context.refuse(
                "This reads as two questions, each with its own figure and conditions. Ask them one at a time.",
                "Il y a là deux questions, chacune avec son indicateur et ses conditions. Posez-les séparément.",
            )
