"""Everything that the rules can say. English keeps to verbs that need no agreement with a label.

`m` is the metric, a `Noun`; `a`, `b`, `gap`, `share` and `total` are cited figures. A slot that may be empty, such as
`when` or `where`, brings its own leading space.
"""

from iris_wot.warehouse.catalog import Text

_HIGHEST = "{m.the} {m.most} élevé{m.es}"
_LOWEST = "{m.the} {m.most} faible{m.s}"

_PHRASES = {
    # Totals and changes
    "flow": ("{m.the}{where} came to {a}{when}", "{m.the}{where} s’élève{m.nt} à {a}{when}"),
    "level": ("{m.the}{where} stood at {a}{when}", "{m.the}{where} se situe{m.nt} à {a}{when}"),
    "overall": ("overall, ", "au total, "),
    "up": (", up {gap} from {b}{then}", ", contre {b}{then}, soit une hausse de {gap}"),
    "down": (", down {gap} from {b}{then}", ", contre {b}{then}, soit une baisse de {gap}"),
    "flat": (", unchanged from {b}{then}", ", contre {b}{then}"),
    "partial": (" (incomplete period)", " (période incomplète)"),
    "missing": ("{m.the} could not be computed", "{m.the} ne peu{m.vent} pas être calculé{m.es}"),
    "withheld": ("{m.the} cannot be shown{when}", "{m.the} ne peu{m.vent} pas être affiché{m.es}{when}"),
    "rose": (
        "{m.the}{where} rose by {gap}, from {b}{then} to {a}{when}",
        "{m.the}{where} augmente{m.nt} de {gap}, passant de {b}{then} à {a}{when}",
    ),
    "fell": (
        "{m.the}{where} fell by {gap}, from {b}{then} to {a}{when}",
        "{m.the}{where} diminue{m.nt} de {gap}, passant de {b}{then} à {a}{when}",
    ),
    "rose_to": ("{m.the}{where} rose by {gap} to {a}", "{m.the}{where} se situe{m.nt} à {a}, en hausse de {gap}"),
    "fell_to": ("{m.the}{where} fell by {gap} to {a}", "{m.the}{where} se situe{m.nt} à {a}, en baisse de {gap}"),
    "largest_rise": (
        "{who} had the largest increase in {m}, up {gap} from {b}{then} to {a}{when}",
        "{who} enregistre la plus forte hausse {m.of_the}, de {gap}, passant de {b}{then} à {a}{when}",
    ),
    "largest_fall": (
        "{who} had the largest decrease in {m}, down {gap} from {b}{then} to {a}{when}",
        "{who} enregistre la plus forte baisse {m.of_the}, de {gap}, passant de {b}{then} à {a}{when}",
    ),
    # Standings
    "highest": ("{who} had the highest {m}{when}, at {a}", "{who} affiche " + _HIGHEST + "{when}, avec {a}"),
    "lowest": ("{who} had the lowest {m}{when}, at {a}", "{who} affiche " + _LOWEST + "{when}, avec {a}"),
    "highest_tied": (
        "{who} shared the highest {m}{when}, at {a} each",
        "{who} partagent " + _HIGHEST + "{when}, avec {a}",
    ),
    "lowest_tied": (
        "{who} shared the lowest {m}{when}, at {a} each",
        "{who} partagent " + _LOWEST + "{when}, avec {a}",
    ),
    "highest_among": (
        "{who} had the joint highest {m}{when}, at {a}",
        "{who} affiche, ex æquo, " + _HIGHEST + "{when}, avec {a}",
    ),
    "lowest_among": (
        "{who} had the joint lowest {m}{when}, at {a}",
        "{who} affiche, ex æquo, " + _LOWEST + "{when}, avec {a}",
    ),
    "with_share": (", or {share} of the total", ", soit {share} du total"),
    "against": (", against {total} overall", ", contre {total} pour l’ensemble"),
    "gap": (", a gap of {gap}", ", soit un écart de {gap}"),
    "ahead": (
        "{who} led {other} on {m}{when}, with {a} against {b}",
        "{who} devance {other} pour {m.the}{when}, avec {a} contre {b}",
    ),
    "behind": (
        "{who} trailed {other} on {m}{when}, with {a} against {b}",
        "{who} se classe derrière {other} pour {m.the}{when}, avec {a} contre {b}",
    ),
    "other_end": ("at the other end, ", "à l’inverse, "),
    "among_shown": ("among the {groups} shown, ", "parmi les {groups} disponibles, "),
    "contrast": ("by contrast, ", "en revanche, "),
    "top": (
        "the {count} largest {groups} accounted for {share} of {m.the}",
        "les {count} {groups} en tête représentent {share} {m.of_the}",
    ),
    "weight": ("{who} accounted for {share} of {m.the}{when}", "{who} représente {share} {m.of_the}{when}"),
    # Thresholds
    "passing": ("{count} of the {total} {groups} had {m.a} {limit}", "{count} {groups} sur {total} ont {m.a} {limit}"),
    "passing_one": ("one of the {total} {groups} had {m.a} {limit}", "1 {group} sur {total} a {m.a} {limit}"),
    "passing_none": ("no {group} had {m.a} {limit}", "{group.none} n’a {m.a} {limit}"),
    ">": ("above {limit}", "supérieur{m.es} à {limit}"),
    ">=": ("of at least {limit}", "d’au moins {limit}"),
    "<": ("below {limit}", "inférieur{m.es} à {limit}"),
    "<=": ("of at most {limit}", "d’au plus {limit}"),
    "=": ("of {limit}", "de {limit}"),
    # Trends
    "peak": ("{m.the} peaked{when}, at {a}", "{m.the} culmine{m.nt}{when}, à {a}"),
    "trough": ("the lowest {m} came{when}, at {a}", "{m.the} touche{m.nt} un point bas{when}, à {a}"),
    # Headings
    "title": ("{subject}{where}{beside}, {date}", "{subject}{where}{beside}, {date}"),
    "beside": (", with {metrics}", ", avec {metrics}"),
    "title_top": ("top {count} {groups} by {m}", "top {count} des {groups} par {m}"),
    "title_bottom": ("bottom {count} {groups} by {m}", "{groups} : {m.the} {m.most} faible{m.s}"),
    "title_leads": ("{who} led on {m}", "{who} en tête pour {m.the}"),
    "title_highest": ("{who} had the highest {m}", "{who} affiche " + _HIGHEST),
    "title_lowest": ("{who} had the lowest {m}", "{who} affiche " + _LOWEST),
    "title_peak": ("{m} peaked{when}", "{m.the} culmine{m.nt}{when}"),
    "title_rose": ("{m} rose{when}", "{m.the} augmente{m.nt}{when}"),
    "title_fell": ("{m} fell{when}", "{m.the} diminue{m.nt}{when}"),
    "title_change": ("change in {m}{by}", "évolution {m.of_the}{by}"),
    "title_detail": ("in detail", "en détail"),
    "for": (" for {who}", " pour {who}"),
    "without": (" excluding {who}", " hors {who}"),
    "selection": (" for selected {groups}", " pour une sélection de {groups}"),
}

PHRASES = {key: Text(en=english, fr=french) for key, (english, french) in _PHRASES.items()}

_SMALL = {
    "en": "two three four five six seven eight nine ten",
    "fr": "deux trois quatre cinq six sept huit neuf dix",
}
#: A count that is part of a phrase, and no figure, is spelled out up to ten.
NUMBER_WORDS = {language: dict(enumerate(words.split(), 2)) for language, words in _SMALL.items()}
