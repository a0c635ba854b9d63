"""A turn: a sentence or a fragment, with what is set before and after it."""

from typing import Any

from iris_wot.language.directions import UPWARD
from iris_wot.language.grammar import Match, Unfit
from iris_wot.language.numbers import Amount
from iris_wot.language.vocabulary import Axis
from iris_wot.questions.formulas import basis_of, grouping_of, term_of
from iris_wot.questions.grammar.counts import how_many
from iris_wot.questions.grammar.courtesy import with_its_asides
from iris_wot.questions.grammar.rankings import is_a_ratio, ranking_by
from iris_wot.questions.grammar.rules import joined, phrasing, rule, says, words
from iris_wot.questions.lexicon import Measure
from iris_wot.questions.request import Bound, Request, signed
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.terms import Change, Concentration, EverRate, Records, Share


def extended(m: Match, before: Request, adjunct: Request, pause: Any = None) -> Request | None:
    """With no pause, values after an exclusion could belong to it: `excluding SMEs in Lyon`."""
    kept = any(not only.exclude for only in adjunct.picks)
    if pause is None and kept and before.picks and before.picks[-1].exclude:
        return None
    counted = "numbers" in adjunct.signs or (adjunct.basis and m.world.records(adjunct.basis))
    if counted and before.measures and all(map(m.world.is_by_number, before.measures)):
        return joined(m, before, adjunct._replace(basis=None, signs=adjunct.signs - {"numbers"}))
    if adjunct.basis and not all(basis_of(term_of(name)) for each in before.measures for name in each.names):
        return None
    opening = [token.text for token in m.tokens[m.start : m.start + 3]]
    of_a_part = opening[::2] == ["how", "of"] and (before.picks or before.where) and not before.within
    if of_a_part and adjunct.signs & {"share", "relative"}:
        return None  # see `how_much_of_it_in_percent`
    choosing = (before.ranking and before.ranking.measure, *(bound.measure for bound in before.bounds))
    choosing += before.measures[:1] if "ordered" in before.signs else ()
    if pause is None and before.axes and any(is_a_ratio(m, measure, adjunct) for measure in choosing):
        return None
    of_a_whole = adjunct.basis or (adjunct.about and not (kept or adjunct.where))
    if of_a_whole and before.has(Share) and before.picks and not before.axes:
        return None  # `the share of gold cards in all cards` is a part's
    chooses = bool(kept or adjunct.where) and pause is None
    state = adjunct.where or "so" in adjunct.signs or any(m.world.is_state(o.pick.dimension) for o in adjunct.picks)
    if chooses and state and not before.axes and (before.has(Share) or "part" in before.signs):
        return None  # it is the part whose share is asked for
    if state and before.notes and before.has(EverRate):
        return None  # it is the curve's condition, in default's place
    if adjunct.where and pause is None and before.axes and not (adjunct.about or says(m, "records", "enregistrements")):
        own = (grouping_of(name) for name in before.axes)
        if not any(isinstance(each, Records) for each in own):
            return None  # `by sector with a rate above 5%` may be said of the sectors
    # `Send the loans by region to Prague` does not lend to Prague.
    if (
        before.axes
        and not (before.ranking or before.bounds)
        and any(role == "to" and who for role, who in adjunct.roles)
    ):
        return None if pause is None and m.tokens[m.start].text != "how" else joined(m, before, adjunct)
    return joined(m, before, adjunct)


@rule("phrase", "<before:phrase> <adjunct>")
def a_longer_phrase(m: Match, before: Request, adjunct: Request) -> Request | None:
    """loans in Prague"""
    return extended(m, before, adjunct)


@rule("body", "<before:body> [<pause>] <adjunct> | <before:body> <pause:opens> <adjunct> \\)")
def a_longer_body(m: Match, before: Request, adjunct: Request, pause: Any = None) -> Request | None:
    """how many loans are there in Prague, by duration"""
    return extended(m, before, adjunct, pause)


words("opens", True, "(")
phrasing("sentence", "a_sentence", "how many loans are there", "<clause> | <topic>")
phrasing("body", "a_body", "by region", "<sentence> | <adjunct> | <afterword>")


@rule("body", "<preface> [<pause>] [and] [<please> | <would_you> | <wanted:wanting>] <sentence>")
def after_a_preface(m: Match, preface: Request, sentence: Request, wanted: Request | None = None) -> Request | None:
    """For Colombia I need the number of loans

    `In March I need…` and `From Prague:` tell of the asker.
    """
    opener = m.tokens[m.start].text
    if preface.spans and sentence.has(EverRate) and preface.spans[0].months == 12 and opener.isdigit():
        return None  # `2024 vintage curve`
    of_the_asker = opener in ("in", "at", "on", "since", "en", "a") and wanted
    return None if of_the_asker or (opener == "from" and preface.picks) else joined(m, preface, sentence)


@rule(
    "body",
    en="<preface> [<pause>] [<show> | what <be>] (<ranked> (in | for | of) each [one | of them] <on> <phrase>"
    " | <selection> (in | for) each [one | of them])",
)
def the_top_in_each_of_them(
    m: Match,
    preface: Request,
    ranked: Request | None = None,
    phrase: Request | None = None,
    selection: Request | None = None,
) -> Request | None:
    """for Texas and Utah, the top 2 banks in each by deposits"""
    listed = tuple(only.pick.dimension for only in preface.picks if only.pick.listed and not only.exclude)
    top = ranking_by(m, ranked, phrase) if ranked and phrase else selection
    return joined(m, preface._replace(within=listed), top, signed("apart")) if top and len(listed) == 1 else None


phrasing("preface", "a_preface", "In 1997, by region", "[<preface> [,]] <adjunct>")


@rule("named", "<scope> | <sides> | <axes>")
def named_alone(m: Match, **parts: Any) -> Request | None:
    """Illinois | men vs women"""
    (own,) = parts.values()
    return own if own.picks or own.spans or set(own.axes) - {PERIOD} else None


@rule(
    "preface",
    "(<named> | <named:scope>) [<adjunct>] (: | -)",
    en="(<named:scope> | <named:sides>) , | <only> <named:scope> (: | -) | <named:scope> <only> (: | -)",
)
def a_heading(m: Match, named: Request, adjunct: Request | None = None) -> Request | None:
    """FSL loans:"""
    return joined(m, named, adjunct) if named.picks or named.axes or named.spans else None


@rule("body", "<body> <pause> <named> [<only>] | <body> \\( <named> \\)")
def then_a_name(m: Match, body: Request, named: Request) -> Request | None:
    """annual branch count trend, Illinois

    After an exclusion, or others of its dimension, it belongs to that list.
    """
    if named.picks and body.picks and body.picks[-1].exclude:
        return None
    taken = {only.pick.dimension for only in body.picks}
    return None if named.about or any(only.pick.dimension in taken for only in named.picks) else joined(m, body, named)


@rule("body", "<named>")
def a_name(m: Match, named: Request) -> Request | None:
    """Prague"""
    return None if named.about or named.axes else named


@rule(
    "body",
    "<body> [<pause>] [<and> | (but | mais) <only>] <afterword> | <body> \\( <afterword> \\)",
    en="<body> <pause> [<show>] <afterword:ranked> [<only>]",
)
def then_a_selection(m: Match, body: Request, afterword: Request) -> Request | None:
    """deposits by bank, top 5"""
    own, more, catalog = body.ranking, afterword.ranking, m.world.catalog
    tested = [name for bound in afterword.bounds if bound.measure for name in bound.measure.names]
    of_records = tested and all(name in catalog.columns_of(catalog.metrics[name].fact) for name in tested)
    senses = m.world.vocabulary.phrases.edges(m.tokens[m.start : m.end])
    of_records = of_records or (tested and any(edge.category == "column" and edge.start for edge in senses))
    if (
        of_records
        and body.measures
        and not (body.axes or says(m, "those", "ones", "only", "seulement", "uniquement", "ceux", "celles"))
    ):
        return None  # see `a_figure_where_each_passes`
    if (
        own
        and more
        and (more.way == "first" or (more.way == "last" and own.way not in UPWARD | {"bad"}))
        and own.keep in (None, 1, more.keep)
    ):
        return joined(m, body._replace(ranking=own._replace(keep=more.keep)), afterword._replace(ranking=None))
    return joined(m, body, afterword)


@rule(
    "body",
    en="<body> [<pause>] (use | using | based on | going by) [<det>] <metric> [column]",
    fr="<body> [<pause>] (utilise{|z} | en utilisant | de après) [<det>] [colonne] <metric>",
)
def then_its_column(m: Match, body: Request, metric: Measure) -> Request | None:
    """how much did we lend in 2025? Use the original amount
    The column of an amount lent says which of a tape's flows it is.
    """
    metrics = m.world.catalog.metrics
    flows = frozenset(twin for name in metric.names if (twin := metrics[name].flow))
    if len(body.measures) != 1 or body.ranking or body.bounds or not flows:
        return None
    (own,) = body.measures
    lent = all(name in (each.flow for each in metrics.values()) or metrics[name].flow for name in own.names)
    same = lent and m.world.unit(own.names) == m.world.unit(flows) == "money"
    return (
        body._replace(measures=(own._replace(names=flows if m.world.is_lending(own) else metric.names),))
        if same
        else None
    )


phrasing("body", "then_an_order", "deposits? Show it by year", "<body> <pause> [<asking>] <instruction>")


@rule("body", "<body> (<pause> | [,] <and>) (how many | count)", fr="<body> <pause> combien")
def then_how_many(m: Match, body: Request) -> Request | None:
    """loans granted in 1996, how many"""
    return how_many(m, body) if body.measures else None


@rule("body", en="<things> [<only>] <pause> how many")
def things_then_how_many(m: Match, things: Request) -> Request | None:
    """gold cards only: how many"""
    return then_how_many(m, things)


@rule(
    "body",
    "<body> ? <and> (<place> | <place:when>)",
    en="<body> [, | ?] and how (many | much) [<be>] (<place> | <place:when>)",
)
def and_how_many_there(m: Match, body: Request, place: Request) -> Request | None:
    """how many banks are in Virginia, and how many in West Virginia | how many loans in 1997? And in 1998"""
    there = len(body.picks) == len(place.picks) == 1 and body.cuts - set(body.axes) == place.cuts
    same = there or len(body.spans) == len(place.spans) == 1
    return joined(m, body, joined(m, place, signed("versus"))) if same else None


@rule(
    "body",
    en="<body> <pause> [but] (<only> [<keep>] | <keep> [<only>]) (<selection> | [<det>] <axis> [with"
    " | that have] <limit>)",
)
def then_only_some(
    m: Match,
    body: Request,
    selection: Request | None = None,
    axis: Request | None = None,
    limit: tuple[Amount, ...] = (),
) -> Request | None:
    """loans by region, but only regions with more than 80"""
    kept = selection or joined(m, axis, Request(bounds=tuple(map(Bound, limit))))
    return joined(m, body, kept._replace(measures=())) if kept and kept.bounds and kept.axes == body.axes else None


words("also", en="also, and also, plus", fr="aussi, également")
words("add", en="add{| in}, include, also {show|give me|include|add}", fr="ajout{e|er|ez}, inclu{re|ez}")
words("too", en="too, as well, also", fr="aussi, également")
words("instead", en="instead, rather", fr="plutôt, à la place")
words(
    "what_about",
    en="{what|how} about, {|the |do the }same{| thing| question| again}{| but}, i mean{|t}, make {it|that}, "
    "switch to, use, "
    "it should be, change {|it |that }to, try",
    fr="{|la }même {chose|question}, idem, pareil, que en est il{| de| du| des}, utilise{|r|z}, plutôt",
)
words("and_then", en="and, now, and now, but, then", fr="et, maintenant, et maintenant, mais, puis")

phrasing(
    "instruction",
    "show_it_so",
    "show it by region | split by duration",
    "<show> [<it> | them] (<adjunct> | <afterword>)",
    en="(<i_want> | <only> <show>) [<it> | them] (<adjunct> | <afterword>)",
)
phrasing(
    "instruction",
    "add_it",
    "add the default rate",
    "<add> (<phrase> | <named> | <adjunct>) [<too>]",
    adds=signed("also", "continues"),
)
phrasing("body", "an_instruction", "add the default rate", "<instruction>")
phrasing(
    "preface",
    "first_do_this",
    "add up Prague and south Moravia and",
    en="((pool | combine | add up) <scope> [together] | (take | treat | add | put | lump) <scope> (together | as "
    "one)) (and | , | . | :)",
    adds=signed("together"),
)
phrasing("body", "and_add", "default rate and add the loan count", "<body> [,] <and> <instruction>")


@rule("afterword", en="<dimension> only")
def only_such_groups(m: Match, dimension: Axis) -> Request | None:
    """regions only"""
    return Request(axes=(dimension.name,)) if dimension.plural else None


words("afterword", signed("all"), en="{|show }all{| of them}, show everything", fr="tous, toutes")

phrasing("said", "said_plainly", "please show the default rate", "[<asking>] <body>")
phrasing("said", "going_on", "and by region", "<and_then> [,] [<asking>] <body>", adds=signed("continues"))
phrasing(
    "said",
    "as_well",
    "also by region | and the default rate too",
    "[<and_then>] [<asking>] (<also> <body> | <body> <too>)",
    adds=signed("also", "continues"),
)
phrasing(
    "said",
    "in_its_place",
    "what about 1998 | by region instead",
    "[<and_then>] [<asking>] (<what_about> [,] (<body> | <axes>) [<instead>] | (<body> | <axes>) <instead>)",
    adds=signed("instead", "continues"),
)


@rule("turn", "[<preamble>] <said> [<sign_off>]", en="<greeting> <said:asked> [<sign_off>]")
def a_turn(m: Match, **parts: Any) -> list[Request] | None:
    """Hi, what is the default rate? Thanks!"""
    whole = joined(m, *parts.values())
    if not whole or whole.deed or any(not each.names for each in whole.measures):
        return None
    if whole.about and not (whole.measures or whole.picks or whole.where or whole.ranking):
        return None
    if not _has_its_parts(whole) or ("listed" in whole.signs and whole.about and not (whole.measures or whole.axes)):
        return None
    several = whole.spans[1:] or whole.throughout or any(only.pick.values[1:] for only in whole.picks)
    several = several or whole.has(Concentration)
    if "pooled" in whole.signs and whole.measures and not (several or any(span.ends for span in whole.spans)):
        return None
    of_groups = whole.picks and "apart" in whole.signs and not (whole.spans or whole.grain or "yearly" in whole.signs)
    if of_groups and says(m, "difference") and not (whole.ranking or whole.bounds):
        whole = whole._replace(signs=whole.signs - {"change", "delta"})  # it is between them, and not over time
    if "fall" in whole.signs and (whole.ranking or whole.bounds):
        return None
    moves = "change" in whole.signs or ("versus" in whole.signs and len(whole.spans) < 2)
    if (whole.ranking or whole.bounds) and moves and not (whole.why or "delta" in whole.signs or whole.has(Change)):
        raise Unfit(
            "Say whether the groups go by the figure or by its change: “top 5 by growth in…”."
            "|Dites si les groupes sont pris selon le chiffre ou sa variation : « les 5 premiers par croissance de… »."
        )
    if whole.ranking and "together" in whole.signs and not any(only.pick.listed for only in whole.picks):
        raise Unfit("A top N cannot be added up.|On ne peut pas additionner un classement.")
    return with_its_asides(m, whole)


def _has_its_parts(whole: Request) -> bool:
    """Shares are of groups, and only a share or a movement is measured in another figure."""
    selects = bool(whole.picks or whole.where)
    grouped = whole.axes or whole.ranking or whole.throughout or any(only.pick.listed for only in whole.picks)
    if whole.has(Share) and selects and not (grouped or "continues" in whole.signs):
        return False
    based = [basis_of(term_of(name)) for each in whole.measures for name in each.names]
    return not whole.basis or (all(based) if based else not (whole.ranking or whole.axes or selects or whole.spans))


@rule("asked", "<said>")
def after_a_bare_greeting(m: Match, said: Request) -> Request | None:
    """what is the default rate

    With no comma, a name after `Hi` could be a person's.
    """
    return said if not m.tokens[m.start].raw.istitle() and "whole" in said.signs else None
