"""The words that point up or down. Each has a `Way`, and what it means for a metric is settled when that is known.

| Category | Example |
| --- | --- |
| `moves`, `movement` | `rose`, `a fall` |
| `higher`, `above`, `exceeds` | `larger`, `behind`, `trails` |
| `highest` | `worst`, `plus élevé` |
"""

from typing import Literal, NamedTuple, cast

from iris_wot.language.grammar import Grammar

#: `big` is said of sizes, `many` of counts, and `first` of a race, which on a risk may be run either way.
Way = Literal["high", "low", "big", "small", "many", "few", "good", "bad", "first", "last"]
Pace = Literal["wide", "narrow", "steady"]
UPWARD: frozenset[Way] = frozenset({"high", "big", "many", "good", "first"})


class Motion(NamedTuple):
    way: Way
    pace: Pace | None = None
    """What `soared` and `edged up` claim where no number says how far."""


DIRECTIONS = Grammar()
words = DIRECTIONS.words

_ER = "{e|ent|ait|aient|ant|er|é|ée|és|ées}"
_IR = "{it|issent|issait|issant|ir|i}"
_ES = "{|e|s|es}"

words(
    "moves",
    Motion("high"),
    en="ris{e|es|en|ing}, rose, gr{ow|ows|ew|own|owing}, increas{e|es|ed|ing}, "
    "{climb|expand|gain|swell}{|s|ed|ing}, "
    "{go|goes|went|gone|going|move|moves|moved|stepped|picked|turned|was|were|is|are|been} up",
    fr=f"{{augment|progress|grimp|mont|remont}}{_ER}, {{|se }}{{accroît|accroissent|accru}}, croît, croissent, crû, "
    "{est|sont|était|étaient} en {hausse|progression|augmentation}",
)
words(
    "moves",
    Motion("low"),
    en="f{all|alls|ell|allen|alling}{| back}, {declin|decreas|eas|reduc}{e|es|ed|ing}, {drop|slip|dip}{|s|ped|ping}, "
    "{contract|retreat}{|s|ed|ing}, shr{ink|inks|ank|unk|inking}, slid{|e|es|ing}, s{ink|inks|ank|unk}, "
    "{reced|dwindl|moderat}{e|es|ed|ing}, thinned, {slipped|dropped|eased} back, "
    "{go|goes|went|gone|going|move|moves|moved|came|turned|was|were|is|are|been} down, {was|were|been} "
    "{trimmed|cut|reduced}",
    fr=f"{{baiss|diminu|recul|tomb|retomb|reflu|redescend}}{_ER}, se {{|est |sont }}{{repli|contract}}{_ER}, "
    f"fléch{_IR}, "
    f"fond{{|ent|u}}, "
    "{est|sont|était|étaient} en {baisse|recul|repli|diminution}",
)
words(
    "moves",
    Motion("high", "wide"),
    en="{jump|soar}{|s|ed|ing}, surg{e|es|ed|ing}, leap{t|ed}, shot up, ballooned",
    fr=f"bond{_IR}",
)
words(
    "moves",
    Motion("low", "wide"),
    en="{plung|tumbl|collaps}{e|es|ed|ing}, {slump|plummet}{|s|ed|ing}, dived",
    fr=f"{{chut|plong|se effondr}}{_ER}",
)
words("moves", Motion("high", "narrow"), en="{edged|edges|inched|ticked|crept|nudged} {up|higher}")
words("moves", Motion("low", "narrow"), en="{edged|edges|inched|ticked|crept|nudged} {down|lower}", fr=f"se tass{_ER}")
words("moves", Motion("small"), en="soften{|s|ed|ing}")
words("moves", Motion("good"), en="improv{e|es|ed|ing}, strengthen{|s|ed|ing}", fr=f"se {{|est |sont }}amélior{_ER}")
words(
    "moves",
    Motion("bad"),
    en="deteriorat{e|es|ed|ing}, {worsen|weaken}{|s|ed|ing}",
    fr=f"se {{|est |sont }}{{dégrad|détérior}}{_ER}",
)

words(
    "movement",
    Motion("high"),
    en="rise, increase, growth, gain, expansion, climb, step up, uplift",
    fr="hausse, augmentation, croissance, progression, gain",
)
words(
    "movement",
    Motion("low"),
    en="fall, decrease, decline, drop, contraction, reduction, dip",
    fr="baisse, diminution, recul, repli, contraction",
)
words("movement", Motion("high", "wide"), en="jump, surge, leap", fr="bond")
words("movement", Motion("low", "wide"), en="plunge, slump, collapse", fr="chute")
words("movement", Motion("good"), en="improvement", fr="amélioration")
words("movement", Motion("bad"), en="deterioration", fr="dégradation, détérioration")
words("up", Motion("high"), en="up", fr="en {hausse|progression|augmentation|croissance}")
words("up", Motion("low"), en="down", fr="en {baisse|recul|repli|diminution}")

_COMMON = "{common|numerous|popular|frequent|widespread|widely held|prevalent}"
_FAIBLE = "plus {faible|faibles|bas|basse|basses}"


def _adjective(way: Way, comparative: str, superlative: str, french: str = "") -> None:
    words("higher", way, en=comparative, fr=french)
    words("highest", way, en=superlative, fr=french)


_adjective("high", "higher, greater", "highest, greatest, maximum", f"plus {{élevé|haut|fort}}{_ES}")
_adjective("low", "lower", "lowest, minimum", f"{_FAIBLE}, moins élevé{_ES}")
_adjective(
    "big",
    "larger, bigger, heavier",
    "largest, biggest, heaviest, most {active|important|significant}",
    f"plus {{grand|important|lourd|gros}}{_ES}",
)
_adjective(
    "small",
    "smaller, lighter",
    "smallest, lightest, least active, thinnest",
    f"{{plus petit|plus modeste|moins important}}{_ES}",
)
_adjective("good", "better, stronger", "best, strongest")
_adjective("bad", "worse, weaker", "worst, weakest, poorest, leanest")
for _way, _english, _french in (("many", ("more", "most"), "plus"), ("few", ("less", "least"), "moins")):
    _often = f"{_french} nombreu{{x|ses}}, {_french} {{courant|répandu|fréquent|diffusé}}{_ES}"
    _adjective(cast(Way, _way), f"{_english[0]} {_COMMON}", f"{_english[1]} {_COMMON}", _often)
_adjective("many", "commoner, busier", "commonest, busiest")
_adjective("few", "rarer", "rarest, quietest", "plus rare{|s}")
words("highest", "good", fr=f"meilleur{_ES}")
words("highest", "bad", fr="pire{|s}, moins bon{|ne|s|nes}, plus mauvais{|e|es}")
words("highest", "first", en="leading, top, number one, main, foremost", fr="principal{|e|es}, principaux")
words("highest", "last", en="bottom")

words("more", "high", en="more", fr="plus, davantage")
words("more", "low", en="less", fr="moins")
words("more", "few", en="fewer")
words("most", "high", en="most", fr="plus")
words("most", "low", en="least", fr="moins")
words("most", "few", en="fewest")

words("above", "high", en="above, over", fr=f"au-dessus {{de|du|des}}, supérieur{_ES} {{à|au|aux}}")
words(
    "above",
    "low",
    en="below, under, short of",
    fr=f"{{en |au-}}dessous {{de|du|des}}, inférieur{_ES} {{à|au|aux}}, sous",
)
words("above", "first", en="ahead of, in front of, clear of", fr="devant")
words("above", "last", en="behind, adrift of", fr="derrière")
words(
    "exceeds",
    "high",
    en="{exceed|surpass|outweigh}{|s|ed|ing}, {top|outstrip}{|s|ped|ping}, eclips{e|es|ed|ing}, clear{s|ed}",
    fr=f"{{dépass|excèd}}{_ER}",
)
words("exceeds", "low", en="{fall|falls|fell|falling} short of")
words("exceeds", "many", en="outnumber{|s|ed|ing}")
words(
    "exceeds",
    "first",
    en="lead{|s|ing}, led, outrank{|s|ed|ing}, outdo{|es}, outdid, {finish|finishes|finished} ahead of, beat{|s|ing}",
    fr=f"devanc{_ER}, devançant, précède{{|nt}}",
)
words("exceeds", "last", en="trail{|s|ed|ing}, lag{|s|ged|ging}{| behind}")

words(
    "denial",
    en="not, no, never, none, nobody, nothing, neither, nor, false, untrue, wrong",
    fr="ne, aucun{|e}, jamais, ni, faux",
)
words(
    "except",
    en="excluding, outside{| of}, except{| for}, apart from, other than, besides",
    fr="hors, sauf, hormis, en dehors de",
)
words(
    "cause",
    en="because, due to, owing to, thanks to, as a result of, driven by, drove, caused, causes, led to, leads to, "
    "result{s|ed|ing} from, on the back of, attributable to, fuelled by, fueled by, stem{s|med} from, explained by, "
    "will, {is|are} {expected|likely|set|forecast|projected} to",
    fr=f"parce que, car, à cause {{de|du|des}}, en raison {{de|du|des}}, grâce {{à|au|aux}}, du fait {{de|du|des}}, "
    f"sous le effet {{de|du|des}}, se explique{{|nt}} par, {{tiré|porté|causé}}{_ES} par, devrai{{t|ent}}, "
    f"ser{{a|ont}}",
)
