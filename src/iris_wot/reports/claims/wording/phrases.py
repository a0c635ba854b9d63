"""Everything that code can say of a query's figures, in English and in French.

` | ` parts the ways to say one thing, the plainest first. A way is passed over if one of its slots is not there.
English keeps to verbs that need no agreement with a label.

| Slot | Holds |
| --- | --- |
| `m`, `group` | The metric and the dimension, each a `Noun` |
| `a`, `b`, `gap`, `share`, `total` | A number with its citation |
| `who`, `other` | A group |
| `where`, `when`, `then`, `within` | ` for Lyon`, ` in 2025`; with their own leading space, since they may be empty |
| `date` | `when`, to open a sentence |
"""

from iris_wot.warehouse.catalog import Language


def _stated(verb: str, rest: str, word: str) -> str:
    """A sentence whose subject is the metric, opened by the metric, the group or the date."""
    return (
        f"{{m.the}}{{where}} {verb}{rest}{{when}} | {word} {{who}}, {{m.the}} {verb}{rest}{{when}} | "
        f"{{date}}, {{m.the}}{{where}} {verb}{rest}"
    )


def _moved(verb: str, rest: str, word: str) -> str:
    return f"{{m.the}}{{where}} {verb}{rest} | {word} {{who}}, {{m.the}} {verb}{rest}"


def _ranked(english: str, french: str, level: str) -> tuple[str, str]:
    superlative = "{m.the} {m.most} " + french
    return (
        f"{{who}} had the {{joint}}{english} {{m}}{{within}}{{when}} | "
        f"the {{joint}}{english} {{m}}{{within}}{{when}} belonged to {{who}} | "
        f"on {{m}}{{within}}, {{who}} ranked {{joint}}{english}{{when}} | "
        f"{{date}}, {{who}} had the {{joint}}{english} {{m}}{{within}}",
        f"{{who}} affiche{{joint}} {superlative}{{within}}{{when}} | "
        f"pour {{m.the}}{{within}}, {{who}} affiche{{joint}} le niveau le plus {level}{{when}} | "
        f"{{date}}, {{who}} affiche{{joint}} {superlative}{{within}}",
    )


def _mover(english: str, french: str) -> tuple[str, str]:
    return (
        f"{{who}} had the {{joint}}{{nth}}{english} in {{m}}{{within}} | "
        f"the {{joint}}{{nth}}{english} in {{m}}{{within}} came from {{who}}",
        f"{{who}} enregistre{{joint}} la {{nth}}{french} {{m.of_the}}{{within}} | "
        f"la {{nth}}{french} {{m.of_the}}{{within}} concerne{{joint}} {{who}}",
    )


def _counted(english: str, french: str) -> tuple[str, str]:
    """A sentence whose subject is a number of things, opened by its group if it has one."""
    ways = "{0} {{who}}, {{a}} {{things}} {1}{{when}} | {{a}} {{things}} {1}{{where}}{{when}}"
    return ways.format("for", english), ways.format("pour", french)


_PHRASES: dict[str, tuple[str, str]] = {
    # Values
    "flow": (_stated("came to", " {a}", "for"), _stated("s’élève{m.nt} à", " {a}", "pour")),
    "level": (_stated("stood at", " {a}", "for"), _stated("se situe{m.nt} à", " {a}", "pour")),
    "bounded": (_stated("stood", " {limit}", "for"), _stated("se situe{m.nt}", " {limit}", "pour")),
    "missing": (
        "{m.the}{where} could not be computed{when}",
        "{m.the}{where} ne peu{m.vent} pas être calculé{m.es}{when}",
    ),
    "withheld": ("{m.the}{where} cannot be shown{when}", "{m.the}{where} ne peu{m.vent} pas être affiché{m.es}{when}"),
    "incomplete": ("the data{when} covers an incomplete period", "les données{when} couvrent une période incomplète"),
    "partial": (" (incomplete period)", " (période incomplète)"),
    "at": (", at {a}", ", avec {a}"),
    "at_each": (", at {a} each", ", avec {a}"),
    "at_level": (", at {a}", ", à {a}"),
    # Changes
    "up_from": (", up {gap} from {b}{then}", ", contre {b}{then}, soit une hausse de {gap}"),
    "down_from": (", down {gap} from {b}{then}", ", contre {b}{then}, soit une baisse de {gap}"),
    "flat_from": (", unchanged from {b}{then}", ", sans variation par rapport à {b}{then}"),
    "up": (", up {gap}", ", en hausse de {gap}"),
    "down": (", down {gap}", ", en baisse de {gap}"),
    "flat": (", unchanged", ", sans variation"),
    "earlier": (", against {b}{then}", ", contre {b}{then}"),
    "since": (", compared with the level{then}", ", par rapport au niveau observé{then}"),
    "rose": (
        _moved("rose", "{by}", "for") + " | the increase in {m}{where} came to {gap}",
        _moved("augmente{m.nt}", "{by}", "pour") + " | la hausse {m.of_the}{where} est de {gap}",
    ),
    "fell": (
        _moved("fell", "{by}", "for") + " | the decrease in {m}{where} came to {gap}",
        _moved("diminue{m.nt}", "{by}", "pour") + " | la baisse {m.of_the}{where} est de {gap}",
    ),
    "stayed": (_moved("did not change", "", "for"), _moved("ne varie{m.nt} pas", "", "pour")),
    "by": (" by {gap}", " de {gap}"),
    "from_to": (", from {b}{then} to {a}{when}", ", passant de {b}{then} à {a}{when}"),
    "to": (" to {a}{when}", " pour atteindre {a}{when}"),
    "when": ("{when}", "{when}"),
    "up_from_to": (", up {gap} from {b}{then} to {a}{when}", ", de {gap}, passant de {b}{then} à {a}{when}"),
    "down_from_to": (", down {gap} from {b}{then} to {a}{when}", ", de {gap}, passant de {b}{then} à {a}{when}"),
    "gap_high_up": _mover("largest increase", "plus forte hausse"),
    "gap_low_down": _mover("largest decrease", "plus forte baisse"),
    "growth_high_up": _mover("largest percentage increase", "plus forte hausse relative"),
    "growth_low_down": _mover("largest percentage decrease", "plus forte baisse relative"),
    "gap_high": _mover("most positive change", "variation la plus positive"),
    "gap_low": _mover("most negative change", "variation la plus négative"),
    "growth_high": _mover("highest growth", "croissance la plus élevée"),
    "growth_low": _mover("lowest growth", "croissance la plus faible"),
    # Standings
    "high": _ranked("highest", "élevé{m.es}", "élevé"),
    "low": _ranked("lowest", "faible{m.s}", "faible"),
    "nth_high": (
        "{who} had the {joint}{nth}highest {m}{within}{when}",
        "{who} se classe{joint} au {nth}rang pour {m.the}{within}{when}",
    ),
    "nth_low": (
        "{who} had the {joint}{nth}lowest {m}{within}{when}",
        "{who} se classe{joint} au {nth}rang en partant du bas pour {m.the}{within}{when}",
    ),
    "shared_high": (
        "{who} shared the highest {m}{within}{when} | the highest {m}{within}{when} belonged to {who}",
        "{who} partagent {m.the} {m.most} élevé{m.es}{within}{when} | "
        "pour {m.the}{within}, {who} partagent le niveau le plus élevé{when}",
    ),
    "shared_low": (
        "{who} shared the lowest {m}{within}{when} | the lowest {m}{within}{when} belonged to {who}",
        "{who} partagent {m.the} {m.most} faible{m.s}{within}{when} | "
        "pour {m.the}{within}, {who} partagent le niveau le plus faible{when}",
    ),
    "joint": ("joint ", ", ex æquo,"),
    "with_share": (", or {share} of the total", ", soit {share} du total"),
    "against_total": (", against {total} overall", ", contre {total} pour l’ensemble"),
    "against_other": (", against {b} for {other}", ", contre {b} pour {other}"),
    "gap": (", a gap of {gap}", ", soit un écart de {gap}"),
    "ahead": (
        "{who} led {other} on {m}{when} | on {m}, {who} led {other}{when}",
        "{who} devance {other} pour {m.the}{when} | pour {m.the}, {who} devance {other}{when}",
    ),
    "behind": (
        "{who} trailed {other} on {m}{when} | on {m}, {who} trailed {other}{when}",
        "{who} se classe derrière {other} pour {m.the}{when} | pour {m.the}, {who} se classe derrière {other}{when}",
    ),
    "with_both": (", with {a} against {b}", ", avec {a} contre {b}"),
    "above": (
        "{m.the}{where}{when} stood{gap} above {m.the}{elsewhere}{then}",
        "{m.the}{where}{when} se situe{m.nt}{gap} au-dessus {m.of_the}{elsewhere}{then}",
    ),
    "below": (
        "{m.the}{where}{when} stood{gap} below {m.the}{elsewhere}{then}",
        "{m.the}{where}{when} se situe{m.nt}{gap} en dessous {m.of_the}{elsewhere}{then}",
    ),
    "equal": (
        "{m.the}{where}{when} equalled {m.the}{elsewhere}{then}",
        "{m.the}{where}{when} égale{m.nt} {m.the}{elsewhere}{then}",
    ),
    "ratio": (
        "{m.the}{where}{when} came to {a} {m.the}{elsewhere}{then}",
        "{m.the}{where}{when} représente{m.nt} {a} {m.the}{elsewhere}{then}",
    ),
    "whole": (" overall", " pour l’ensemble"),
    # Shares and counts
    "share": (
        "{who} accounted for {share} of {m.the}{within}{when}",
        "{who} représente {share} {m.of_the}{within}{when}",
    ),
    "top": (
        "the {count} largest {groups} accounted for {share} of {m.the}{when}",
        "les {count} {groups} en tête représentent {share} {m.of_the}{when}",
    ),
    "count": (
        "the number of {groups} with a value for {m.the}{when} came to {total}",
        "le nombre de {groups} ayant une valeur pour {m.the}{when} s’élève à {total}",
    ),
    "every": ("every {group}", "chaque {group.text}"),
    "none": ("no {group}", "{group.none}"),
    "one": ("one {group}", "1 {group.text}"),
    "some": ("{count} {groups}", "{count} {groups}"),
    "one_of": ("one of the {total} {groups}", "1 {group.text} sur {total}"),
    "some_of": ("{count} of the {total} {groups}", "{count} {groups} sur {total}"),
    "had": (" had {m.a} {limit}{when}", " {have} {m.a} {limit}{when}"),
    "had_rise": (" had an increase in {m}{when}", " {have} une hausse {m.of_the}{when}"),
    "had_fall": (" had a decrease in {m}{when}", " {have} une baisse {m.of_the}{when}"),
    "had >": ("above {limit}", "supérieur{m.es} à {limit}"),
    "had >=": ("of at least {limit}", "d’au moins {limit}"),
    "had <": ("below {limit}", "inférieur{m.es} à {limit}"),
    "had <=": ("of at most {limit}", "d’au plus {limit}"),
    "had =": ("of {limit}", "de {limit}"),
    "stood >": ("above {limit}", "au-dessus de {limit}"),
    "stood >=": ("at or above {limit}", "à au moins {limit}"),
    "stood <": ("below {limit}", "en dessous de {limit}"),
    "stood <=": ("at or below {limit}", "à au plus {limit}"),
    # Trends
    "peak": (
        "{m.the}{where} peaked{when} | the highest {m}{where} came{when}",
        "{m.the}{where} culmine{m.nt}{when} | le point haut {m.of_the}{where} se situe{when}",
    ),
    "trough": (
        "the lowest {m}{where} came{when} | {m.the}{where} reached a low{when}",
        "{m.the}{where} touche{m.nt} un point bas{when} | le point bas {m.of_the}{where} se situe{when}",
    ),
    "step_high": (
        "the {joint}{nth}highest {m}{where} came{when}",
        "{m.the}{where} affiche{m.nt}{joint} le {nth}niveau le plus élevé{when}",
    ),
    "step_low": (
        "the {joint}{nth}lowest {m}{where} came{when}",
        "{m.the}{where} affiche{m.nt}{joint} le {nth}niveau le plus faible{when}",
    ),
    # Movements
    "amount_moved": ("{m} that moved from {start} to {end}", "{m} passant de {start} à {end}"),
    "amount_stayed": ("{m} that stayed in {start}", "{m} restant en {start}"),
    "amount_entered": ("{m} that entered the book in {end}", "{m} entrant dans le portefeuille en {end}"),
    "amount_left": ("{m} that left the book from {start}", "{m} sortant du portefeuille depuis {start}"),
    "amount_entered_all": ("{m} that entered the book", "{m} entrant dans le portefeuille"),
    "amount_left_all": ("{m} that left the book", "{m} sortant du portefeuille"),
    "rate_moved": ("migration rate from {start} to {end}", "taux de migration de {start} à {end}"),
    "rate_stayed": ("rate of staying in {start}", "taux de maintien en {start}"),
    "rate_left": ("exit rate from {start}", "taux de sortie depuis {start}"),
    "said_moved": _counted("moved from {start} to {end}", "passent de {start} à {end}"),
    "said_stayed": _counted("stayed in {start}", "restent en {start}"),
    "said_entered": _counted("entered the book in {end}", "entrent dans le portefeuille en {end}"),
    "said_left": _counted("left the book from {start}", "sortent du portefeuille depuis {start}"),
    "said_entered_all": _counted("entered the book", "entrent dans le portefeuille"),
    "said_left_all": _counted("left the book", "sortent du portefeuille"),
    "migration_rate": (", a migration rate of {share}", ", soit un taux de migration de {share}"),
    "of_start": (", or {share} of what started there", ", soit {share} de ce qui s’y trouvait"),
    "between_ends": (", from {b} at the opening to {a} at the close", ", de {b} à l’ouverture à {a} à la clôture"),
    "at_opening": ("{m.the}{where} opened at {a}{when}", "{m.the}{where} débute{m.nt} à {a}{when}"),
    "at_closing": ("{m.the}{where} closed at {a}{when}", "{m.the}{where} termine{m.nt} à {a}{when}"),
    "lines": ("{lines}{where}{when}", "{lines}{where}{when}"),
    "first_line": ("{what} contributed {a}", "les {what} contribuent pour {a}"),
    "next_line": ("{what} {a}", "les {what} pour {a}"),
    "line_high": (
        "the {joint}largest addition to {m.the}{where}{when} came from {what}",
        "la plus forte contribution à la hausse {m.of_the}{where}{when} vient{joint} des {what}",
    ),
    "line_low": (
        "the {joint}largest reduction in {m.the}{where}{when} came from {what}",
        "la plus forte contribution à la baisse {m.of_the}{where}{when} vient{joint} des {what}",
    ),
    "line transfers": ("net transfers", "transferts nets"),
    "line new": ("new {records}", "entrées de {records}"),
    "line increases": ("increases on existing {records}", "hausses sur {records} en portefeuille"),
    "line decreases": ("decreases on existing {records}", "baisses sur {records} en portefeuille"),
    "line closed": ("closed {records}", "sorties de {records}"),
    "line written_off": ("write-offs", "passages en pertes"),
    "inside": (" within {who}", " pour {who}"),
    "at_age": (" at {age}", " à {age}"),
    # Openers
    "overall": ("overall, ", "au total, "),
    "other_end": ("at the other end, ", "à l’inverse, "),
    "contrast": ("by contrast, ", "en revanche, "),
    "among_shown": ("among the {groups} shown, ", "parmi les {groups} disponibles, "),
    # Headings
    "title": ("{subject}{where}{beside}, {date}", "{subject}{where}{beside}, {date}"),
    "beside": (", with {metrics}", ", avec {metrics}"),
    "title_top": ("top {count} {groups} by {m}", "top {count} des {groups} par {m}"),
    "title_bottom": ("bottom {count} {groups} by {m}", "{groups} : {m.the} {m.most} faible{m.s}"),
    "title_within": (" in each {groups}", " par {groups}"),
    "title_migration": ("{group} migration{by} ({m})", "migration par {group}{by} ({m})"),
    "title_roll_forward": ("roll-forward of {m}", "tableau de passage {m.of_the}"),
    "title_concentration": ("concentration of {m}{by}", "concentration {m.of_the}{by}"),
    "records": (" for {records} {tests}", " pour les {records} {tests}"),
    "title_passing": ("{groups} with {limits}", "{groups} avec {limits}"),
    "title_leads": ("{who} led on {m}{when}", "{who} en tête pour {m.the}{when}"),
    "title_peak": ("{m}{where} peaked{when}", "{m.the}{where} culmine{m.nt}{when}"),
    "title_rose": ("{m}{where} rose{when}", "{m.the}{where} augmente{m.nt}{when}"),
    "title_fell": ("{m}{where} fell{when}", "{m.the}{where} diminue{m.nt}{when}"),
    "title_change": ("change in {m}{by}", "évolution {m.of_the}{by}"),
    "title_detail": ("in detail", "en détail"),
    "for": (" for {who}", " pour {who}"),
    "without": (" excluding {who}", " hors {who}"),
    "selection": (" for selected {groups}", " pour une sélection de {groups}"),
}

PHRASES: dict[Language, dict[str, list[str]]] = {
    "en": {key: english.split(" | ") for key, (english, _) in _PHRASES.items()},
    "fr": {key: french.split(" | ") for key, (_, french) in _PHRASES.items()},
}

_COUNTS = {
    "en": "two three four five six seven eight nine ten",
    "fr": "deux trois quatre cinq six sept huit neuf dix",
}
_PLACES = {
    "en": "second third fourth fifth sixth seventh eighth ninth tenth",
    "fr": "deuxième troisième quatrième cinquième sixième septième huitième neuvième dixième",
}


def phrase(language: Language, key: str, **slots: object) -> str:
    return PHRASES[language][key][0].format_map(slots)


def spelled(count: int, language: Language) -> str | None:
    """A count that is no figure is a word, from two to ten."""
    return _COUNTS[language].split()[count - 2] if 2 <= count <= 10 else None


def ordinal(place: int, language: Language) -> str:
    if 2 <= place <= 10:
        return _PLACES[language].split()[place - 2]
    ending = "th" if 10 < place % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"{place}{'e' if language == 'fr' else ending}"
