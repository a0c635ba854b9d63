"""Items to a draft: what one turn of a conversation says, before anything is assumed about what it leaves out."""

from dataclasses import dataclass, field
from typing import NoReturn

from iris_wot.specialists.questions.context import Context
from iris_wot.specialists.questions.dates import Span, read_dates
from iris_wot.specialists.questions.items import ARTICLES, Item, at, rewrite
from iris_wot.specialists.questions.lexer import lex
from iris_wot.specialists.questions.metrics import Mention, read_metrics
from iris_wot.specialists.questions.nouns import read_nouns
from iris_wot.specialists.questions.quantities import Bound, read_bounds, read_numbers
from iris_wot.specialists.questions.spelling import nearest_values
from iris_wot.specialists.questions.values import LINKS, Pick, read_numeric_values, read_values
from iris_wot.specialists.questions.vocabulary import Axis
from iris_wot.specialists.questions.wordlists import grammar
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.periods import Grain

#: Kinds that colour a question as a whole. They are kept as `Draft.signs`, and compose.py weighs them.
_SIGNS = frozenset(
    {"apart", "together", "total", "compare", "versus", "more", "trend", "change", "yearly", "earlier", "now", "latest"}
    | {"ever", "end", "split", "only", "also", "instead", "all"}
)
_PUNCTUATION = frozenset({"and", "comma", "stop", "which", "where", "who", "across"})
_CUES = ("by", "which", "rank", "number", "across", "all", "split", "compare")
_EACH = frozenset({"each", "every", "chaque", "chacun", "chacune"})


@dataclass
class Ranking:
    sense: str
    """As in the word lists: top, fewest, worst..."""
    count: int | None = None
    metric: str | None = None


@dataclass
class Draft:
    metrics: list[Mention] = field(default_factory=list)
    dimensions: list[str] = field(default_factory=list)
    grain: Grain | None = None
    spans: list[Span] = field(default_factory=list)
    picks: list[Pick] = field(default_factory=list)
    bounds: list[tuple[str | None, Bound]] = field(default_factory=list)
    ranking: Ranking | None = None
    signs: set[str] = field(default_factory=set)
    words: set[str] = field(default_factory=set)
    """Those that named the metrics."""


def draft_of(context: Context) -> Draft:
    items = lex(context)
    _refuse_unknown(items, context)
    items = read_dates(read_numbers(items, context), context)
    items = read_values(read_bounds(read_numeric_values(items, context)), context)
    draft = Draft()
    items = read_nouns(_join_lists(items, draft, context), context)
    draft.words = {word for item in items if item.kind == "word" for word in item.value}
    # "Total disbursed" is a metric's name, and says nothing about adding groups up.
    items = rewrite(items, "total word | word total", lambda found: _in_name(found, context))
    return _Shaper(read_metrics(items, context), draft, context).run()


def refuse_words(items: list[Item], context: Context) -> NoReturn:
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
        refuse_words(strange, context)


def _in_name(found: list[Item], context: Context) -> list[Item] | None:
    total, word = found if found[0].kind == "total" else found[::-1]
    named = any(
        name.startswith("total_") and word.value <= bags[0] | {"#amount"}
        for name, bags in context.vocabulary.bags.items()
    )
    return [word] if named and total.text == "total" and not found[1].lead else None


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
                continue
            if item.kind == "or" and left.kind == right.kind == "dimension" and left.value.name == right.value.name:
                continue
        kept.append(item)
    return kept


class _Shaper:
    """Takes each item out of `items` as it finds its place in the draft. None may be left."""

    def __init__(self, items: list[Item], draft: Draft, context: Context) -> None:
        self.items, self.draft, self.context = items, draft, context
        self.used: set[int] = set()
        self.kinds = {item.kind for item in items}
        self.subjects: dict[int, bool] = {}
        """The dimensions that the question is about ("which regions"), by place, and whether each is plural."""

    def run(self) -> Draft:
        draft = self.draft
        self.items = rewrite(
            self.items, "(ordinal | last) number dimension | number (ordinal | last) dimension", _first_n
        )
        self.kinds = {item.kind for item in self.items}
        for _, item in self._take("metric"):
            if all(known.name != item.value.name for known in draft.metrics):
                draft.metrics.append(item.value)
        draft.spans = list(dict.fromkeys(item.value for _, item in self._take("period")))
        draft.picks = [item.value for _, item in self._take("pick")]
        draft.signs |= {item.kind for _, item in self._take(*_SIGNS)}
        self._refuse_two_questions()
        self._dimensions()
        self._ranking()
        self._bounds()
        self._prepositions()
        self._take("aspect", *_PUNCTUATION)
        if left := [item for place, item in enumerate(self.items) if place not in self.used]:
            refuse_words(left, self.context)
        return draft

    def _take(self, *kinds: str) -> list[tuple[int, Item]]:
        found = [(place, item) for place, item in enumerate(self.items) if item.kind in kinds]
        self.used.update(place for place, _ in found)
        return found

    def _at(self, place: int) -> Item:
        return at(self.items, place)

    def _refuse_two_questions(self) -> None:
        """Asking for "loans in 1996 and cards in 1997" gives each metric its own conditions, which one query cannot."""
        clauses: list[tuple[set[str], set[object]]] = [(set(), set())]
        for item in self.items:
            if item.kind in ("and", "versus", "stop"):
                clauses.append((set(), set()))
            elif item.kind == "metric":
                clauses[-1][0].add(item.value.name)
            elif item.kind in ("pick", "period", "dimension"):
                clauses[-1][1].add(item.value)
        full = [clause for clause in clauses if all(clause)]
        for (metrics, terms), (others, their_terms) in zip(full, full[1:], strict=False):
            alike = {type(term) for term in terms - their_terms} & {type(term) for term in their_terms - terms}
            if metrics != others and alike:
                self.context.refuse(
                    "This reads as two questions, each with its own figure and conditions. Ask them one at a time.",
                    "Il y a là deux questions, chacune avec son indicateur et ses conditions. Posez-les séparément.",
                )

    def _dimensions(self) -> None:
        draft = self.draft
        for place, item in enumerate(self.items):
            if item.kind not in ("dimension", "unit", "grain"):
                continue
            axis = (
                item.value if item.kind == "dimension" else Axis(PERIOD, item.text.endswith("s"), item.kind == "grain")
            )
            cue = place - 1
            while self._at(cue).kind == "pick" or (self._at(cue).kind == "word"):
                cue -= 1
            before, after = self._at(cue), self._at(place + 1)
            if item.text in ("pays", "mois"):
                plural = item.led(frozenset({"les", "des", "aux"})) or before.text in ("quels", "tous")
                axis = axis._replace(plural=plural or (before.kind == "rank" and before.text.endswith(("s", "x"))))
            verdict = self._is_breakdown(item, axis, before, after, cue)
            if verdict is None or (axis.name == PERIOD and draft.grain not in (None, item.value) and verdict):
                continue
            self.used.add(place)
            if verdict:
                draft.grain = item.value if axis.name == PERIOD else draft.grain
                draft.dimensions += [axis.name] * (axis.name not in draft.dimensions)
                if before.kind != "by" and item.kind != "grain":
                    self.subjects[place] = axis.plural

    def _is_breakdown(self, item: Item, axis: Axis, before: Item, after: Item, cue: int) -> bool | None:
        """True for a breakdown, False for a word that only restates the question's scope, None if it is neither."""
        draft, context = self.draft, self.context
        if axis.adjective:
            # "Average monthly lending" is a mean over months, which no metric here is.
            averaged = "#average" in draft.words and any(
                near.kind == "metric" and near.text in ("average", "avg", "mean", "moyen", "moyenne")
                for near in (before, after)
            )
            return None if averaged and item.kind == "grain" and before.kind == "metric" else True
        selects = bool(self.kinds & {"rank", "threshold"})
        named = (
            len(draft.spans)
            if axis.name == PERIOD
            else sum(p.dimension == axis.name and not p.exclude for p in draft.picks)
        )
        if before.kind == "number" and before.value == named and not selects:  # "the two states"
            self.used.add(cue)
            return False
        listed = before.kind in ("and", "comma", "versus") and self._at(cue - 1).kind in ("dimension", "unit", "grain")
        if listed and cue - 1 in self.used and draft.dimensions:
            draft.signs -= {before.kind}
            return True
        crossed = after.kind == "split" or (
            after.kind == "by"
            and (
                after.text in ("x", "by", "par") and self._at(self.items.index(after) + 1).kind in ("dimension", "unit")
            )
        )
        agent = before.kind == "by" and axis.plural and item.other("word") is not None and not selects  # held by banks
        if (before.kind in ("by", "split", "compare") and not agent) or crossed:
            return True
        if axis.name == PERIOD:
            asked = (before.kind in ("which", "rank", "number", "across") and item.touching) or after.kind == "rank"
            return (
                True
                if asked or (selects and not draft.dimensions and "dimension" not in self.kinds)
                else False
                if named
                else None
            )
        numeric = all(value.name.isdigit() for value in context.source.values.get(axis.name, ()))
        if numeric and not axis.plural and not (before.kind == "which" and not item.lead):
            return (
                True
                if after.kind in ("and", "comma")
                or (selects and before.kind not in ("rank", "metric") and after.kind != "metric")
                else None
            )
        if selects or (before.kind == "which" and (axis.plural or not item.lead)):
            return True
        if not axis.plural:
            refers = (
                item.led(ARTICLES | {"that", "this", "ce", "cette"})
                or ("#average" in draft.words
                and before.kind == "metric")
            )
            return False if named and refers else None if refers else True
        if axis.name in draft.dimensions or named:
            return axis.name in draft.dimensions
        spans_all = (before.kind == "all" and self._at(cue - 1).kind == "across") or before.text == "le ensemble"
        if spans_all or (draft.signs & {"together", "total"} and before.kind != "across"):
            return False
        if before.kind == "across" or draft.signs & {"split", "compare", "apart"} or self._at(cue - 1).kind == "which":
            return True
        if (
            before.kind != "all"
            and item.other("word") is None
            and not {"how much", "how many"} & {i.text for i in self.items}
        ):
            return True
        what = context.dimension(axis.name)
        options = {context.say(f"by {what}", f"par {what}"): True, context.say("one total", "un seul total"): False}
        said = context.quote(item)
        return context.choose(
            f"Should {said} be shown one by one, or as one total?",
            f"Faut-il détailler {said}, ou donner un seul total ?",
            options,
        )

    def _ranking(self) -> None:
        ranks = [(place, item) for place, item in enumerate(self.items) if item.kind == "rank"]
        if not ranks:
            return
        # In "top 5 by lowest rate", "top" only says that there is a cut.
        telling = [(place, item) for place, item in ranks if item.text != "top"] or ranks
        lows = {item.value in ("bottom", "smallest", "fewest") for _, item in telling}
        paired = any(self._at(place - 1).kind in ("and", "or", "versus") for place, _ in ranks[1:])
        if len(lows) > 1 or paired:
            return
        self.used.update(place for place, _ in ranks)
        ranking = Ranking(telling[-1][1].value)
        counts = [
            place
            for place, item in enumerate(self.items)
            if item.kind == "number" and place not in self.used and item.value >= 1
            if self._at(place - 1).kind in ("rank", "only")
            or self._at(place + 1).kind in ("rank", "dimension", "unit", "pick")
        ]
        if len({self.items[place].value for place in counts}) == 1:
            ranking.count = int(self.items[counts[0]].value)
            self.used.update(counts)
        elif self.subjects and not any(self.subjects.values()):
            ranking.count = 1
        elif not self.subjects and self.draft.dimensions:
            self.used.remove(ranks[0][0])  # "highest amount by region" may want the largest loan of each
        later = [
            (place, item) for place, item in enumerate(self.items) if item.kind == "metric" and place > ranks[0][0]
        ]
        after_cue = [item for place, item in later if self._at(place - 1).kind in ("by", "rank")]
        if after_cue or len({item.value.name for _, item in later}) == 1:
            ranking.metric = (after_cue[0] if after_cue else later[0][1]).value.name
        self.draft.ranking = ranking

    def _bounds(self) -> None:
        mentions = [(place, item) for place, item in enumerate(self.items) if item.kind == "metric"]
        for place, item in enumerate(self.items):
            if item.kind != "threshold":
                continue
            after = self._at(place + 2) if self._at(place + 1).kind in ("pick", "threshold") else self._at(place + 1)
            earlier = [mention for spot, mention in mentions if spot < place]
            before = self._at(place - 1)
            if after.kind == "metric" and (after.touching or after.lead in (("in",), ("en",))):
                metric = after
            else:
                metric = earlier[-1] if earlier else mentions[0][1] if mentions else None
                noun = before.kind == "metric" and any(
                    sense.kind == "word" and sense.value <= self.context.vocabulary.counted
                    for sense in (
                        *grammar("en").get((before.text,), ()),
                        *self.context.vocabulary.table.get((before.text,), ()),
                    )
                )
                about_groups = any(spot < place for spot in self.subjects) or "where" in self.kinds
                if noun and not (
                    about_groups
                    and self._at(place - 2).kind == "metric"
                    and not before.value.bare
                    and self.context.catalog.metrics[before.value.name].unit == "count"
                ):
                    if not (about_groups and "#average" in self.draft.words):
                        self._refuse_single(item)
            grouped_before = any(self.items[spot].kind in ("dimension", "unit", "grain") for spot in range(place))
            if self.draft.dimensions and not grouped_before and not self.subjects:
                self._refuse_single(item)
            self.used.add(place)
            self.draft.bounds.append((metric.value.name if metric else None, item.value))

    def _refuse_single(self, item: Item) -> NoReturn:
        said = self.context.quote(item)
        self.context.refuse(
            f"{said} seems to select single records, and a threshold can only select groups, as in “regions whose "
            "total is over 2 million”.",
            f"{said} semble porter sur des lignes individuelles, or un seuil ne retient que des groupes, comme dans "
            "« les régions dont le total dépasse 2 millions ».",
        )

    def _prepositions(self) -> None:
        """A "by" must lead to something: a breakdown, the metric of a ranking, or who did the thing."""
        draft = self.draft
        for place, item in enumerate(self.items):
            after = self._at(place + 1)
            if item.kind in ("where", "who") and self._at(place - 1).kind in ("nothing", "stop"):
                draft.signs.add("whom")
            if item.kind == "which" and any(spot > place for spot in self.subjects):
                draft.signs.add("which")
            if item.kind == "split" and item.text in ("level", "basis", "group") and not draft.dimensions:
                draft.signs.discard("split")
            if item.kind == "now" and item.text in ("today", "aujourdhui"):
                draft.words.add("today")
            if item.kind != "by":
                continue
            each = not _EACH.isdisjoint(item.text.split())
            ranks = after.kind in ("metric", "total", "rank", "period", "now", "latest") and bool(
                self.subjects or draft.ranking
            )
            if after.kind in ("dimension", "unit", "grain", "by") or (ranks and not each):
                self.used.add(place)
            elif each and after.kind == "period" and len(draft.spans) == 1 and not draft.grain:
                unit = grammar("en").get((after.text.split()[-1],), ())
                if unit and unit[0].kind == "unit":  # each of the last four quarters
                    draft.grain = unit[0].value
                    draft.dimensions.append(PERIOD)
                    self.used.add(place)
            elif each and after.kind not in ("metric", "aspect"):
                draft.signs.add("apart")
                self.used.add(place)
            elif after.kind in ("pick", "all") or (each and len(draft.picks) > 1):
                draft.signs |= {"apart"} if each else set()
                self.used.add(place)


def _first_n(found: list[Item]) -> list[Item] | None:
    """Les cinq premières agences."""
    word = next(item for item in found if item.kind in ("ordinal", "last"))
    if word.kind == "ordinal" and word.value != 1:
        return None
    return [item.be("rank", "top" if word.kind == "ordinal" else "bottom") if item is word else item for item in found]
