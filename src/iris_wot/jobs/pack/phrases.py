"""What the rules can say of limits, and a pack's own words."""

from iris_wot.warehouse.catalog import Language

_PHRASES = {
    "none_breached": ("no limit is breached", "aucune limite n’est dépassée"),
    "none_known": ("no limit is known to be breached", "aucun dépassement de limite n’est établi"),
    "one_breached": ("{count} of the {all} limits is breached", "{count} limite sur {all} est dépassée"),
    "breached": ("{count} of the {all} limits are breached", "{count} limites sur {all} sont dépassées"),
    "at_least": ("at least ", "au moins "),
    "or_more": (" or more", " ou plus"),
    "says_breach": ("“{name}” is in breach", "la limite « {name} » est dépassée"),
    "says_watch": ("“{name}” is on watch", "la limite « {name} » est sous surveillance"),
    "says_within": ("“{name}” is within appetite", "la limite « {name} » est respectée"),
    "says_unknown": ("“{name}” cannot be assessed", "la limite « {name} » ne peut pas être évaluée"),
    "against": (", at {value} against a limit of {limit}", ", à {value} pour une limite de {limit}"),
    "at_breach": (
        "at {value}, “{name}” is in breach of its limit of {limit}",
        "à {value}, « {name} » dépasse sa limite de {limit}",
    ),
    "at_watch": (
        "at {value}, “{name}” is on watch against its limit of {limit}",
        "à {value}, « {name} » est sous surveillance pour une limite de {limit}",
    ),
    "at_within": (
        "at {value}, “{name}” is within its limit of {limit}",
        "à {value}, « {name} » respecte sa limite de {limit}",
    ),
    "with_headroom": (", with headroom of {room}", ", soit une marge de {room}"),
    "across": (
        "across {all}, {metric.the} came to {value} {when}",
        "sur {all}, {metric.the} s’élève{metric.nt} à {value} {when}",
    ),
    "all_groups": ("all {groups}", "l’ensemble des {groups}"),
    "all_in_scope": ("all {groups} in scope", "l’ensemble des {groups} du périmètre"),
    # Figures
    "count_limits": ("Limits in the pack", "Limites du dossier"),
    "count_breaches": ("Limits breached", "Limites dépassées"),
    "count_known_breaches": ("Limits known to be breached", "Limites dont le dépassement est établi"),
    "counted": ("counted", "décompte"),
    # What changed
    "since": ("What changed since the last edition", "Ce qui a changé depuis la dernière édition"),
    "since_note": (
        "Against the edition published for {period}: run {run}, report {sha}.",
        "Par rapport à l’édition publiée pour {period} : exécution {run}, rapport {sha}.",
    ),
    "no_limit_change": ("No new breach, and none cured.", "Aucun dépassement nouveau, et aucun résorbé."),
    "none_restated": (
        "None of the figures that it cited has been restated.",
        "Aucun des chiffres qu’elle citait n’a été retraité.",
    ),
    "unread": (
        "Some of the figures that it cited can no longer be read from the data, and are not compared.",
        "Certains des chiffres qu’elle citait ne se lisent plus dans les données, et ne sont pas comparés.",
    ),
    "limit_changes": ("New and cured breaches", "Dépassements nouveaux et résorbés"),
    "new_breach": ("New breach", "Nouveau dépassement"),
    "cured": ("Cured", "Résorbé"),
    "unassessed": ("Was in breach, not assessed", "Était dépassée, non évaluée"),
    "dropped": ("Was in breach, limit removed", "Était dépassée, limite retirée"),
    "limit_was": ("was", "auparavant"),
    "as_published": ("As published", "Publié"),
    "restated": ("Restated", "Retraité"),
    "restated_figures": ("Restated figures", "Chiffres retraités"),
    "more_restated": (
        "More are restated. The annex lists them all.",
        "D’autres sont retraités. L’annexe les donne tous.",
    ),
    # The document
    "summary": ("Key messages", "Messages clés"),
    "appetite": ("Risk appetite", "Appétit pour le risque"),
    "overview": ("Overview: {subject}", "Point de situation : {subject}"),
    "headlines": ("Headline measures", "Indicateurs clés"),
    "headlines_note": (
        "Prior is the period before. A rate changes in points, and an amount in percent.",
        "La valeur précédente est celle de la période antérieure. Un taux varie en points, un montant en pourcentage.",
    ),
    "change_on_prior": ("Change", "Variation"),
    "their_change": ("Their change", "Sa variation"),
    "closed": ("Withheld", "Masquée"),
    "closed_section": ("This section is withheld. {reason}", "Cette section est masquée. {reason}"),
    "closed_limit": (
        "The limit “{name}” is withheld, and is not assessed. {reason}",
        "La limite « {name} » est masquée, et n’est pas évaluée. {reason}",
    ),
    "needs_records": (
        "It takes the right to records, which catalog {catalog} does not give to whoever ran this pack.",
        "Elle demande le droit aux enregistrements, que le catalogue {catalog} ne donne pas au demandeur.",
    ),
    "beyond_scope": (
        "Its data cannot be narrowed to the scope of whoever ran this pack.",
        "Ses données ne peuvent pas être restreintes au périmètre du demandeur.",
    ),
    "in_sheets": (
        "Its {count} rows are in the spreadsheet.",
        "Ses {count} lignes figurent dans le classeur.",
    ),
    "contents": ("Contents", "Sommaire"),
    "measure": ("Measure", "Indicateur"),
    "group": ("Group", "Groupe"),
    "side": ("Side", "Sens"),
    "side_max": ("At most", "Au plus"),
    "side_min": ("At least", "Au moins"),
    "current": ("Current", "Actuel"),
    "prior": ("Prior", "Précédent"),
    "limit": ("Limit", "Limite"),
    "headroom": ("Headroom", "Marge"),
    "status": ("Status", "Statut"),
    "within": ("Within", "Respectée"),
    "watch": ("Watch", "Surveillance"),
    "breach": ("Breach", "Dépassée"),
    "unknown": ("Not assessed", "Non évaluée"),
    "max": ("highest", "valeur la plus élevée"),
    "min": ("lowest", "valeur la plus faible"),
    "worst": ("{end}: {who}", "{end} : {who}"),
    "of_shown": ("among the groups shown", "parmi les groupes disponibles"),
    "watch_max": ("watch above {level}", "surveillance au-dessus de {level}"),
    "watch_min": ("watch below {level}", "surveillance en dessous de {level}"),
    "from_file": ("set in the pack's file", "fixée dans le fichier du dossier"),
    "appetite_note": (
        "Prior is the period before. Values are compared unrounded, and one that equals its limit is within it. Under "
        "a limit on each group, the row follows the group that is worst now.",
        "La valeur précédente est celle de la période antérieure. Les valeurs sont comparées sans arrondi ; une valeur "
        "égale à sa limite la respecte. Pour une limite par groupe, la ligne suit le groupe le plus défavorable.",
    ),
    "unknown_note": (
        "A limit is not assessed where its value is not available, or where a withheld group could be past it.",
        "Une limite n’est pas évaluée si sa valeur manque, ou si un groupe masqué pourrait la dépasser.",
    ),
    "shortlisted": (
        "Where a section says so, only the first of its ranking were read. The others are in its total.",
        "Là où une section l’indique, seuls les premiers du classement ont été lus. Les autres sont dans son total.",
    ),
    "withheld": (
        "Small groups are withheld where a section says so. Its rows may then not add up to its total.",
        "De petits groupes sont masqués là où une section l’indique. Ses lignes peuvent alors différer du total.",
    ),
}


def phrases(language: Language) -> dict[str, str]:
    if language == "en":
        return {key: english for key, (english, _) in _PHRASES.items()}
    spaced = {" :": "\u00a0:", " ;": "\u00a0;", "« ": "«\u00a0", " »": "\u00a0»"}
    found = {key: french for key, (_, french) in _PHRASES.items()}
    for plain, unbroken in spaced.items():
        found = {key: text.replace(plain, unbroken) for key, text in found.items()}
    return found
