"""Values that are left out, the states that things are in, and the words for all the data."""

from iris_wot.language.grammar import Match, Unfit
from iris_wot.language.groups import joined as listed
from iris_wot.language.names import Pick
from iris_wot.language.tokens import phrase
from iris_wot.language.vocabulary import Axis
from iris_wot.questions.grammar.filters import LACKS
from iris_wot.questions.grammar.rules import joined, phrasing, rule, says, words
from iris_wot.questions.request import NOTHING, Only, Request, signed

words(
    "except",
    en="excepting, all except, cut{|ting} out, set aside, excluding, exclude, excl, ex, except{| for}, "
    "with the exception of, other than, {apart|aside} from, besides, outside{| of}, not, "
    "{everywhere|everything} {but|except}, bar, barring, omit{|ting}, ignor{e|ing}, "
    "{leave|leaving|take|taking|strip|stripping|filter|filtering} out, drop{|ping}, remov{e|ing}, skip{|ping}, "
    "{|do }not {count|counting|include|including}, disregard{|ing}, {setting|leaving} aside, minus, "
    "if {we|you} {exclude|ignore|omit|drop|remove|leave out|take out}, after {removing|excluding}, "
    "everyone {but|except}, all {but|except}, save for",
    fr="autre{|s} que, mis à part, en {retirant|enlevant}, excluant, hors, sauf, hormis, excepté, en excluant, "
    "exclu{re|ez|s}, {à le exception|en dehors|à le exclusion} {de|du|des}, sans {compter|inclure}, à part, "
    "mais pas, enl{ève|ever|evez}, retir{e|er|ez}",
)
words(
    "aside",
    en="excluded, aside, {left|stripped|filtered|taken} out, ignored, removed, omitted, not included",
    fr="exclu{|e|s|es}, mis{|e|es} à part",
)
words(
    "everywhere",
    signed("everywhere"),
    en="{bank|system|nation|company|industry|network|portfolio} wide, nationwide, everywhere, "
    "{for|across|in|of} the {whole|entire} {bank|book|portfolio|network|industry}, "
    "{for|across} the bank{| as a whole}, at {|the }bank level",
    fr="{pour|dans|sur} {toute la banque|le ensemble de la banque|le ensemble du réseau}",
)


@rule(
    "adjunct",
    "[but | mais | and] <except> (<scope> | <scope:place>) | [with] <scope> <aside>",
    en="(for | on | of | in) (everything | anything | everyone | all) (<except> | but) <scope> | that <be> not <scope>"
    " | [if we | but] (leave | leaving | take | keep) <scope> out | once <scope> <be> <aside>",
)
def excluding(m: Match, scope: Request) -> Request | None:
    """excluding Prague | leave Lyon out"""
    if len(scope.picks) > 1:
        raise Unfit("A combination of values cannot be excluded.|On ne peut pas exclure une combinaison de valeurs.")
    lacks = any(token.text in ("not", "pas", "without", "sans", "nor", "ni") for token in m.tokens[m.start : m.end])
    lacks = lacks and not any(t.text.startswith(("count", "compter", "inclu")) for t in m.tokens[m.start : m.start + 4])
    roles = LACKS if lacks else frozenset()
    return scope._replace(picks=(Only(scope.picks[0].pick, True),), roles=roles) if scope.picks else None


@rule("adjunct", "[but | mais] <except> <groups>")
def excluding_a_length(m: Match, groups: Pick) -> Request | None:
    """excluding 60 months

    No period can be excluded, so it is a value.
    """
    return excluding(m, Request(picks=(Only(groups),))) if m.world.catalog.dimensions[groups.dimension].unit else None


@rule("adjunct", "(without | sans | <except> | neither | ni) [<the>] <groups> (nor | ni) [<the>] <group>")
def neither_of_them(m: Match, groups: Pick, group: Pick) -> Request | None:
    """sans la Chine ni l'Inde"""
    both = listed(groups, group)
    return both and without(m, Request(picks=(Only(both),)))


@rule("adjunct", "[but | mais] (without | sans) <scope>")
def without(m: Match, scope: Request) -> Request | None:
    """without Prague | sans les cartes junior

    `customers without a mortgage` lack one, and are not what is left when mortgages are taken out.
    """
    article = any(token.text in ("the", "le", "la", "les") for token in m.tokens[m.start : m.start + 3])
    lacks = scope.picks and m.world.kind_of(scope.picks[0].pick) and not article
    return None if lacks else excluding(m, scope)


@rule(
    "body",
    "<body> [<pause>] (<except> <codes> | <only> [for | pour] <kept:codes>) | <body> <pause> <kept:codes> <only>",
)
def codes_of_its_breakdown(
    m: Match, body: Request, kept: Pick | None = None, codes: Pick | None = None
) -> Request | None:
    """loans by status, omitting C | loans by status, only B and D"""
    codes = codes or kept
    assert codes
    return joined(m, body, Request(picks=(Only(codes, not kept),))) if codes.dimension in body.axes else None


@rule("afterword", en="no <scope>", fr="pas de <scope>")
def none_of_them(m: Match, scope: Request) -> Request | None:
    """no junior cards"""
    paused = not m.start or not m.tokens[m.start - 1].text.isalnum()
    return excluding(m, scope) if paused else None


@rule("qualifier", en="non <groups>")
def not_of_a_kind(m: Match, groups: Pick) -> Request | None:
    """non-gold"""
    if tuple(token.text for token in m.tokens[m.start : m.end]) in m.world.vocabulary.phrases.senses:
        return None  # `non-performing` is a value of its own
    return Request(picks=(Only(groups, True),))


@rule("state", "<groups>", en="(in | under) <groups>", fr="en <groups>")
def in_a_state(m: Match, groups: Pick) -> Request | None:
    """fully repaid | in default"""
    if m.world.catalog.dimensions[groups.dimension].unit or m.world.catalog.dimensions[groups.dimension].key_label:
        return None
    said = phrase(m.text)
    happened = any(word.endswith(("ed", "ing")) or word in ("paid", "repaid", "default", "defaut") for word in said)
    lasting = all(
        fact.kind == "stock" for fact in m.world.catalog.facts.values() if groups.dimension in fact.dimensions
    )
    happened = (happened and not (lasting and said[-1].endswith("ing"))) or m.text.endswith(("é", "és", "ée", "ées"))
    return Request(picks=(Only(groups),), signs=frozenset({"stated"} if happened else ()))


@rule("state", en="neither <state> nor <other:state>", fr="ni <state> ni <other:state>")
def in_neither_state(m: Match, state: Request, other: Request) -> Request | None:
    """neither fully repaid nor cancelled"""
    both = (
        None if state.picks[0].exclude or other.picks[0].exclude else listed(state.picks[0].pick, other.picks[0].pick)
    )
    return both and Request(picks=(Only(both, True),), signs=state.signs | other.signs, roles=LACKS)


@rule("state", en="<groups> long")
def of_a_length(m: Match, groups: Pick) -> Request | None:
    """36 months long"""
    unit = m.world.catalog.dimensions[groups.dimension].unit
    return Request(picks=(Only(groups),)) if unit else None


@rule("state", en="[did] not <state>", fr="(non | pas) <state>")
def not_in_a_state(m: Match, state: Request) -> Request | None:
    """not fully repaid"""
    (only,) = state.picks
    return None if only.exclude else state._replace(picks=(Only(only.pick, True),), roles=LACKS)


phrasing("bank", "the_titled_bank", "the IBRD", "[<the>] (<title> | <own_name>)")


@rule(
    "adjunct",
    en="(in | across | for | throughout) the [whole | entire] (country | nation) | nationally",
    fr="dans [tout] le pays",
)
def in_the_whole_country(m: Match) -> Request | None:
    """across the country

    Where the data has countries, it does not say which.
    """
    senses = m.world.vocabulary.phrases.senses.get(("country",), ())
    return None if any(category == "dimension" for category, _ in senses) else signed("everywhere")


phrasing("adjunct", "on_the_books", "on our books", en="on (the | our) books", adds=signed("held"))
phrasing(
    "adjunct",
    "everywhere",
    "for the whole bank | in the US",
    "<everywhere> | (<at> | <of>) [<the>] (<title> | <title_country>)",
    en="<title> wide",
)


@rule(
    "adjunct",
    "[<at> | <of> | to | from] (all [of] [<det>] | (tous | toutes) [les] | le ensemble des) <dimension>",
    fr="(tous | toutes) <dimension> confondu{|e}s",
)
def in_every_group(m: Match, dimension: Axis) -> Request:
    """in all regions"""
    # `Across all branches, what is…` asks for one figure; after the metric it may ask for one each.
    pooled = (m.tokens[m.start].text == "across" and not m.start) or "confondu" in m.text
    signs = signed("total") if pooled else signed("severally") if says(m, "for", "pour") else NOTHING
    return signs._replace(throughout=frozenset({dimension.name}))


@rule(
    "adjunct",
    "<at> [any | <det>] <dimension> (<except> | but) (<scope> | <codes>)",
    en="of any <dimension> (<except> | but) (<scope> | <codes>)",
)
def in_the_other_groups(
    m: Match, dimension: Axis, scope: Request | None = None, codes: Pick | None = None
) -> Request | None:
    """in regions other than Prague | of any status but A"""
    rest = excluding(m, scope or Request(picks=(Only(codes),) if codes else ()))
    several = dimension.plural or says(m, "any")
    return joined(m, in_every_group(m, dimension), rest) if rest and several and rest.cuts == {dimension.name} else None


phrasing("place", "for_groups_somewhere", "for countries in South Asia", "<at> <groups_there>")


@rule("groups_there", "[<det>] <dimension> (in | <of> | dans | en) <scope>", en="[<det>] <scope:modifier> <dimension>")
def groups_somewhere(m: Match, dimension: Axis, scope: Request) -> Request | None:
    """countries in South Asia | Latin American countries"""
    other = len(scope.picks) == 1 and scope.picks[0].pick.dimension != dimension.name
    thing = any(
        edge.category == "thing" and edge.start < 3
        for edge in m.world.vocabulary.metrics.edges(m.tokens[m.start : m.end])
    )
    return scope._replace(throughout=frozenset({dimension.name})) if dimension.plural and other and not thing else None


@rule("adjunct", en="<adjunct> but <scope>")
def every_group_but(m: Match, adjunct: Request, scope: Request) -> Request | None:
    """for every region but Prague"""
    own = len(scope.picks) == 1 and scope.picks[0].pick.dimension in (*adjunct.axes, *adjunct.throughout)
    return joined(m, adjunct, excluding(m, scope)) if own else None


@rule("measure", en="national <money>")
def of_the_whole_country(m: Match, money: Request) -> Request | None:
    """national deposits"""
    everywhere = in_the_whole_country(m)
    return everywhere and joined(m, money, everywhere)
