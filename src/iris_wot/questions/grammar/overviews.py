"""Open questions, which name a group, a topic or the whole business, and no one figure. Their goal is `open_turn`."""

from typing import Any, NamedTuple

from iris_wot.language.grammar import Match
from iris_wot.language.names import Pick
from iris_wot.questions.grammar.rules import joined, rule, words
from iris_wot.questions.request import NOTHING, Only, Request

#: Every open question has one of these senses, unless it follows another.
CUES = ("faring", "how_goes", "open_view", "brief_me")
_HARMLESS = frozenset({"asked", "whole", "now", "everywhere"})


class Open(NamedTuple):
    request: Request = NOTHING
    """Its groups, its period and any breakdown."""
    topic: str = ""
    is_figure: bool = False
    """The topic's words are also a metric's name, as `deposits` is."""
    follows: bool = False


def _with(m: Match, own: Open, *parts: Any) -> Open | None:
    """None if the parts ask for more than an overview can give, so that no word is passed over."""
    whole = joined(m, own.request, *parts)
    if whole is None or whole.spans[1:] or whole.axes[1:] or any(role != "to" for role, _ in whole.roles):
        return None
    taken = Request(axes=whole.axes, picks=whole.picks, spans=whole.spans, about=whole.about)
    rest = whole._replace(signs=whole.signs - _HARMLESS, roles=frozenset(), within=())
    return own._replace(request=taken) if rest == taken and set(whole.axes) <= whole.cuts else None


words("faring", en="doing, performing, faring, going, looking, getting on, holding up, shaping up")
words("fare", en="do, perform, fare, go, look")
words("how_goes", en="how did, where {do|does|did}")
words(
    "how_goes",
    fr="où en {est|sont|était|étaient|sommes nous|est on}, comment {va|vont|allons nous}, "
    "comment se {porte|portent|comporte|comportent|portait|portaient}, comment se est {porté|comporté}{|e}",
)
words(
    "open_view",
    en="overview, briefing, brief, update, status update, review, health check, big picture, state of play",
    fr="point{| de situation| complet}, vue de ensemble, tour de horizon, état des lieux, bilan, aperçu, panorama",
)
words(
    "brief_me",
    en="{brief|update} {me|us}, {bring|get} {me|us} up to {speed|date}, {catch|fill} {me|us} {up|in}",
    fr="{briefe|briefez} {moi|nous}",
)
words(
    "the_business",
    en="{the|our} {|whole }{bank|business}, we, things, business",
    fr="{la|notre} banque, {le|notre} activité, les affaires",
)


@rule(
    "covered",
    "[<det> | du | des] <named_topic>",
    en="[<det>] <groups> <named_topic>",
    fr="<det> <named_topic> <groups>",
)
def a_named_topic(m: Match, named_topic: tuple[str, bool], groups: Pick | None = None) -> Open:
    """credit risk | SME lending"""
    return Open(Request(picks=(Only(groups),)) if groups else NOTHING, *named_topic)


@rule("covered", "<scope> | <the_business>")
def a_group_or_all(m: Match, scope: Request | None = None) -> Open | None:
    """Marseille | the bank"""
    return _with(m, Open(), scope) if scope is None or scope.picks else None


@rule("covered", "<covered> <adjunct>")
def covered_more_narrowly(m: Match, covered: Open, adjunct: Request) -> Open | None:
    """credit risk in Q3"""
    return _with(m, covered, adjunct)


@rule(
    "open_question",
    en="how (<be> | 's) <covered> [been] <faring> | how (has | have) <covered> been <faring>"
    " | <how_goes> <covered> (<fare> | stand)",
    fr="<how_goes> [<covered>]",
)
def how_it_is_doing(m: Match, covered: Open | None = None) -> Open | None:
    """how is Marseille doing | où en est Lyon

    Asked of one figure, it wants that figure.
    """
    if covered is None:
        return Open() if m.tokens[m.end - 1].text in ("nous", "on") else None
    return None if covered.is_figure else covered


@rule(
    "open_question",
    en="[<show> | <i_want>] [<a> | the] [quick | short | general | full] "
    "(<open_view> [(of | on | for | about) <covered>] | <covered> <open_view>) | <brief_me> [(on | about) <covered>]",
    fr="[<show> | <i_want>] [<a> | <det>] [petit | rapide] <open_view> [(<of> | sur | pour) <covered>]"
    " | <brief_me> [sur <covered>]",
)
def an_overview_of_it(m: Match, covered: Open | None = None) -> Open:
    """brief me on credit risk | give me an overview of SME lending | fais-moi un point sur les dépôts"""
    return covered or Open()


@rule("open_question", "<open_question> [,] <adjunct> | <adjunct> , <open_question>")
def an_open_question_narrowed(m: Match, open_question: Open, adjunct: Request) -> Open | None:
    """how is Marseille doing in 2025"""
    return _with(m, open_question, adjunct)


@rule("open_sequel", "[<and_then>] [<what_about>] (<covered> | <adjunct>) [<instead>]")
def the_same_for_another(m: Match, covered: Open | None = None, adjunct: Request | None = None) -> Open | None:
    """and Lyon | what about Q2

    A figure or a breakdown makes it a question for a report.
    """
    own = _with(m, covered or Open(), adjunct)
    said = own and (own.topic or own.request.picks or own.request.spans or covered)
    return own._replace(follows=True) if own and said and not (own.is_figure or own.request.axes) else None


@rule(
    "open_turn",
    "[<preamble>] [<and_then>] [<asking>] <own:open_question> [<sign_off>] | <own:open_sequel> [<sign_off>]",
)
def an_open_turn(m: Match, own: Open, **parts: Any) -> Open | None:
    """Hi, how is Marseille doing? Thanks!"""
    return _with(m, own, *parts.values())
