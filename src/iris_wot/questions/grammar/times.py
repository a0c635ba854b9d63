"""Stretches of time with open ends, and periods as a question's adjuncts."""

from typing import Any

from iris_wot.language.grammar import Match
from iris_wot.language.periods import DAY, When
from iris_wot.questions.grammar.periods import dated, from_to
from iris_wot.questions.grammar.rules import before, joined, phrasing, rule, says, words
from iris_wot.questions.request import Request, Span, signed
from iris_wot.warehouse.periods import MONTHS, Grain, add_months, containing

words(
    "during",
    en="in, during, for, over, throughout, within, across, on, at, of, back in, over the course of",
    fr="en, au, à, aux, sur, pour, pendant, durant, dans, de, du, des, au cours {de|du|des}",
)
words(
    "year_before",
    en="{a|one} year {earlier|ago|before}, the year before, "
    "{|the }same {period|time|quarter|month} {last year|a year ago|a year earlier}",
    fr="un an {plus tôt|auparavant}, il y a un an, "
    "{|la }même période {|de }le {an|année} {dernier|dernière|précédente}",
)
words(
    "adjunct",
    signed("now"),
    en="{right|as of|as at} now, {|as of |as at }today, currently, at {present|the moment}, "
    "{in|at|as of} the {latest|most recent} {snapshot|date|data}, "
    "{at|as of|as at|on} the {last|latest|most recent} {reporting date|snapshot date}, "
    "presently, these days, nowadays, as things stand",
    fr="actuellement, aujourd'hui, en ce moment, actuel{|s|le|les}, à présent",
)
words(
    "adjunct",
    signed("ever"),
    en="ever, so far, to date, {|of |for |over |across }all time, "
    "{|in |for |over |across }all {|the }years{| combined}, "
    "{over|for|across} the {whole|entire|full} {period|history}, {up to|until} now, from day one, "
    "{in|over} {our|its|the bank's} {|whole |entire }history, regardless of {date|year}",
    fr="à ce jour, sur toute la période, toutes années confondues, depuis toujours, jusque à présent, "
    "toutes périodes confondues",
)
words(
    "adjunct",
    signed("end"),
    en="at {|the }{period end|end of the {period|range|window}|close}, "
    "{|just |just the |the }{closing|ending|final} {figure|balance|value|number|position}{| only}, "
    "{at|by|as of|as at} {|the }end of {that|this} {period|range|window}, "
    "as {of|at} {|the }{period end|end of the period}, on a {closing|period end} basis",
    fr="de clôture, en fin de période, à la {clôture|fin de la période}",
)
words(
    "future",
    en="will, forecast{|s}, predict{|ion}, project{ed|ion}, expect{|ed}, going forward, next {year|quarter|month}",
    fr="prévision{|s}, prévoi{r|s}, ser{a|ont}, {an|année|mois|trimestre} prochain{|e}",
)


@rule("opening", "[<the>] <point> | [<the>] <start> [<of>] [<the>] <point>")
def an_opening(m: Match, point: Span) -> Span:
    """the start of 1996"""
    said = {token.text for token in m.tokens[m.start : m.start + 2]}
    return point._replace(note="start") if said & {"start", "beginning", "debut"} else point


@rule(
    "stretch",
    en="(from | since) <opening> <until> [the] <last:point> | between <opening> and [the] <last:point>",
    fr="(de | du | depuis) <opening> <until> [<the>] <last:point> | entre <opening> et [<the>] <last:point>",
)
def from_one_point_to_another(m: Match, opening: Span, last: Span) -> Span | None:
    """from the start of 1997 until the end of June 1998"""
    if opening.undated and last.end:
        first = dated(m, opening.undated[0], last.end)
        span = from_to(first and first._replace(note=opening.note), last)
        loose = last.undated and not (opening.note or last.note)
        return span._replace(undated=opening.undated + last.undated) if span and loose else span
    return from_to(opening, last.within(opening, m.world.catalog.fiscal_year_start))


@rule(
    "stretch",
    en="([ever] since | (starting | beginning) [in | from | with] | [going] back to) <opening>"
    " | between <opening> and <present>"
    " | from the <start> of <opening>"
    " | [from] <opening> (on | onward{|s} | and on | + | <until> <present>)"
    " | [from | in] <opening> (and | or) (later | after | ever since)"
    " | ((on | in) or after | no earlier than) <opening>",
    fr="(depuis | dès | à partir <of>) <opening> | entre <opening> et <present> | de <opening> <until> <present>",
)
def since(m: Match, opening: Span) -> Span:
    """since 1996 | from January 1997 to date"""
    return Span(opening.end, None, "after") if opening.note == "end" else Span(opening.start, None, since=opening)


@rule(
    "stretch",
    en="[(from | since) <origin>] (until | till | up to [and including] | up until | through to) [the] <point>"
    " | (from | since) <origin> <until> [the] <point> | (through | by) [the] end of <point>"
    " | ((on | in) or before | no later than) <point> | [in] <point> (and | or) (earlier | before)",
    fr="[depuis <origin>] jusque (à | au | en) [<the>] <point> | au plus tard [<the> | en] <point>",
)
def until(m: Match, point: Span) -> Span | None:
    """up to the end of 1994

    With no year, or `this` one, it may be the asker's own deadline.
    """
    near = any(token.text in ("this", "current", "ce", "cette") for token in m.tokens[m.start : m.end])
    return None if point.undated or near else Span(None, point.end)


@rule("stretch", en="(<side> | prior to) [the] <point>", fr="<side> [<the>] <point>")
def before_or_after(m: Match, point: Span, side: int = -1) -> Span | None:
    """before 1995"""
    if point.undated or not side or point.note == "end":
        return None
    return Span(None, point.start) if side < 0 else Span(point.end, None)


@rule(
    "stretch", en="as (of | at | on) [the] <point>", fr="(à la date <of> | en date <of> | arrêté{|e|s|es} au) <point>"
)
def as_of(m: Match, point: Span) -> Span | None:
    """as of June 30, 2021"""
    if point.note == "latest":
        return None  # it may or may not have ended
    return point if point.note == "middle" else point._replace(note="asof")


@rule("periods", "<dates>")
def listed_dates(m: Match, dates: tuple[When, ...]) -> tuple[Span, ...] | None:
    """Q1 and Q2 1998"""
    spans = tuple(filter(None, (dated(m, when) for when in dates)))
    start = m.world.catalog.fiscal_year_start
    return tuple(span.within(spans[0], start) for span in spans) if len(spans) == len(dates) else None


@rule("periods", "(<period> | <rest:periods>) [,] <and> [<during>] [<the>] <last:period>")
def listed_periods(
    m: Match, last: Span, period: Span | None = None, rest: tuple[Span, ...] = ()
) -> tuple[Span, ...] | None:
    """1995 and in 1998"""
    spans = (*filter(None, [period]), *rest, last)
    return None if any(span.undated for span in spans) else spans


@rule("when", "[<during>] [<the>] (<period> | <periods>) | <period:stretch> [inclusive | inclus]")
def in_a_period(m: Match, period: Span | None = None, periods: tuple[Span, ...] = ()) -> Request | None:
    """in 1997 | since 1996"""
    lasting = m.tokens[m.start].text in ("over", "during", "throughout", "across", "sur", "pendant", "durant")
    return Request(spans=(period,) if period else periods, signs=frozenset({"over"} if lasting else ()))


@rule("adjunct", "<when> [<only>] | <only> <when>")
def at_some_time(m: Match, when: Request) -> Request:
    """in 1997"""
    return when


@rule(
    "when",
    en="<when> [,] ((up to | until | through | to) [the end of] <part> | (from | since) <part> [on | onward{|s}])",
)
def some_of_a_year(m: Match, when: Request, part: When) -> Request | None:
    """in 1996 up to June | in 1996 from June on"""
    year, own = when.spans[0], dated(m, part)
    if len(when.spans) > 1 or year.months != 12 or year.ends or not own or m.tokens[m.start].text != "in":
        return None
    edge = own.within(year, m.world.catalog.fiscal_year_start)
    span = Span(edge.start, year.end) if says(m, "from", "since") else Span(year.start, edge.end)
    return None if edge.undated else Request(spans=(span,))


phrasing("modifier", "dated_so", "1997", en="<dates_of>")


@rule("dates_of", en="<period> ['s] | <periods>")
def of_a_period(m: Match, period: Span | None = None, periods: tuple[Span, ...] = ()) -> Request | None:
    """1997 | last year's

    `Rolling 12-month` is a rolling total and `2024 vintage` a cohort, and neither is a period.
    """
    cohort = before(m, "vintage", "vintages", "cohort", "cohorts")
    return None if cohort or m.tokens[m.start].text in ("rolling", "trailing") else in_a_period(m, period, periods)


phrasing(
    "adjunct",
    "against_a_period",
    "versus 1997 | than in 2021",
    "(<versus> | <than>) [that | those | celui | ceux] <when>",
    en="than (we did | it (was | did) | they (were | did) | there were) <when>",
    adds=signed("versus"),
)
phrasing(
    "adjunct",
    "against_a_year_before",
    "versus a year ago",
    "(<versus> | <than>) <year_before>",
    adds=signed("versus", "earlier"),
)
phrasing("adjunct", "against_now", "versus today", "<versus> <present>", adds=signed("versus", "now"))
phrasing("adjunct", "a_year_before", "a year ago", "<year_before>", adds=signed("earlier"))


@rule("adjunct", en="<when> or <other:when>", fr="<when> ou <other:when>")
def in_one_or_the_other(m: Match, **parts: Any) -> Request | None:
    """in 1995 or in 1996"""
    first, second = parts.values()
    return joined(m, first, joined(m, second, signed("versus")))


phrasing("adjunct", "since_the_start", "since inception", "(since | depuis) <origin>", adds=signed("ever"))
phrasing("body", "as_it_is_now", "how many banks are there now", "<body> (now | maintenant)", adds=signed("now"))


@rule("phrase", en="[<det>] year end <phrase>")
def at_the_years_end(m: Match, phrase: Request) -> Request | None:
    """the year-end deposits for 2022"""
    years = phrase.spans and all(span.months % 12 == 0 for span in phrase.spans)
    return joined(m, phrase, signed("end")) if years and m.world.is_stock(phrase.measures[0]) else None


@rule("body", en="<body> at the (end | close) [of it]", fr="<body> à la fin")
def at_its_end(m: Match, body: Request) -> Request | None:
    """deposits over 2021-2023 at the end"""
    return joined(m, body, signed("end")) if body.spans else None


@rule("when", "<when> [,] [<and> | but] (not | pas | rather than | instead of) <other:when>")
def one_period_and_not_another(m: Match, when: Request, other: Request) -> Request | None:
    """in 1997, not 1998"""
    (one, *more), (two, *others) = when.spans, other.spans
    if more or others or one.undated or two.undated or not (one.start and one.end and two.start and two.end):
        return None
    return when if one.end <= two.start or two.end <= one.start else None


@rule(
    "adjunct",
    "(<at> | <of>) [<det>] <things> [[<that> <be>] <done>] <when>",
    en="(<at> | <of>) [<det>] <when:dates_of> <things>",
)
def things_of_a_period(m: Match, things: Request, when: Request, done: str | None = None) -> Request | None:
    """for loans granted in 1996 | on 1994 loans

    The metric must be dated as those things are: write-offs are not dated by the loan's granting.
    """
    own = joined(m, things, Request(deed=done))
    facts = {m.world.catalog.metrics[name].fact for name in own.measures[0].names} if own else ()
    if not own or len(facts) != 1 or m.world.is_some(own.measures[0]) or m.world.is_stock(own.measures[0]):
        return None
    return joined(m, things._replace(measures=(), roles=frozenset(("dated", fact) for fact in facts)), when)


@rule("adjunct", en="(at | as (of | at)) [the] <grain> end", fr="(à | en) fin de <grain>")
def at_the_last_close(m: Match, grain: Grain) -> Request | None:
    """at quarter end

    It is the latest one, as `Q3` is. Beside steps in time it would be each one's, and `at year end` is often to come.
    """
    if grain == "year":
        return None
    catalog = m.world.catalog
    end = containing(catalog.as_of + DAY, grain, catalog.fiscal_year_start).start
    said = f"“{m.text}” was read as the latest one.|« {m.text} » a été lu comme la dernière en date."
    span = Span(add_months(end, -MONTHS[grain]), end, "end")
    return signed("end", "last close")._replace(spans=(span,), notes=frozenset({said}))
