"""What the rules can say of a change, and the document's own words for it. ` | ` parts the ways to say a thing."""

from iris_wot.warehouse.catalog import Language

_PHRASES = {
    "rise": ("rise", "hausse"),
    "fall": ("fall", "baisse"),
    "change": ("change", "variation"),
    "no_rise": ("{m.the} did not rise", "{m.the} n’augmente{m.nt} pas"),
    "no_fall": ("{m.the} did not fall", "{m.the} ne diminue{m.nt} pas"),
    "within": ("within {who}, ", "dans {who}, "),
    "by": ("by {dimension}, ", "par {dimension}, "),
    "against": ("in the other direction, ", "en sens inverse, "),
    "contributed": (
        "{who} contributed {contribution} | the contribution of {who} came to {contribution}",
        "{who} contribue pour {contribution} | la contribution {of_who} est de {contribution}",
    ),
    "accounted": ("{who} accounted for {portion} of the {change}", "{who} représente {portion} de la {change}"),
    "portion": (", or {portion} of the {change}", ", soit {portion} de la {change}"),
    "went": ("; its {m} went from {before} to {now}", " ; {m.the} y passe{m.nt} de {before} à {now}"),
    "came": ("; it was absent from the earlier period", " ; ce groupe est absent de la première période"),
    "left": ("; it was absent from the later period", " ; ce groupe est absent de la seconde période"),
    "largest": ("{who} contributed most to the {change}", "{who} contribue le plus à la {change}"),
    "neutral": ("contributions by {dimension}", "contributions par {dimension}"),
    "effects": (
        "the rate effect was {rate} and the mix effect was {mix}",
        "l’effet taux est de {rate} et l’effet de structure de {mix}",
    ),
    "effects_after": (
        "the mix effect was {mix} and the rate effect was {rate}, by {dimension}",
        "l’effet de structure est de {mix} et l’effet taux de {rate}, par {dimension}",
    ),
    "own_effects": (
        "{who} had a rate effect of {rate} and a mix effect of {mix}",
        "{who} présente un effet taux de {rate} et un effet de structure de {mix}",
    ),
    "rate_leads": ("the rate effect outweighed the mix effect", "l’effet taux l’emporte sur l’effet de structure"),
    "mix_leads": ("the mix effect outweighed the rate effect", "l’effet de structure l’emporte sur l’effet taux"),
    "neither_leads": ("rate and mix effects", "effet taux et effet de structure"),
    "each_fell": (
        "{m.the} fell in every {dimension} | in every {dimension}, {m.the} fell",
        "{m.the} diminue{m.nt} dans chaque {dimension} | dans chaque {dimension}, {m.the} diminue{m.nt}",
    ),
    "each_rose": (
        "{m.the} rose in every {dimension} | in every {dimension}, {m.the} rose",
        "{m.the} augmente{m.nt} dans chaque {dimension} | dans chaque {dimension}, {m.the} augmente{m.nt}",
    ),
    "yet_rise": (", yet rose overall", ", mais augmente{m.nt} au total"),
    "yet_fall": (", yet fell overall", ", mais diminue{m.nt} au total"),
    "views": ("other cuts of the same change", "autres découpages de la même variation"),
    # Figures and exhibits
    "label": ("{what}: {who}", "{what} : {who}"),
    "contribution": ("contribution", "contribution"),
    "rate": ("rate effect", "effet taux"),
    "mix": ("mix effect", "effet de structure"),
    "share": ("share of the change", "part de la variation"),
    "weight_before": ("weight before", "poids avant"),
    "weight_now": ("weight after", "poids après"),
    "tile": ("contribution, within {who}", "contribution, dans {who}"),
    "cut": ("cut", "axe"),
    "leader": ("largest contribution shown", "première contribution affichée"),
    "sum": ("sum over all groups", "somme sur tous les groupes"),
    "all": ("all", "ensemble"),
    "others": ("{count} others", "{count} autres"),
    "withheld": ("withheld", "masqués"),
    "unplaced": ("not allocated", "non ventilé"),
    "others_and": ("others, and {rest}", "autres et {rest}"),
    "bridge": ("{m}: bridge by {dimension}", "{m} : passage par {dimension}"),
    "inner": (
        "{who}: contribution to the overall change, by {dimension}",
        "{who} : contribution à la variation d’ensemble, par {dimension}",
    ),
    "effects_caption": ("{m}: rate and mix, by {dimension}", "{m} : taux et structure, par {dimension}"),
    "cut_axis": (
        "The two outer bars are cut: the scale does not start at zero.",
        "Les deux barres extrêmes sont tronquées : l’échelle ne part pas de zéro.",
    ),
    "effects_note": (
        "The rate effect is what each group's own ratio did. The mix effect is what the shift of weight between "
        "groups did: it is positive where a group above the overall ratio grew, or one below it shrank.",
        "L’effet taux tient à l’évolution du ratio de chaque groupe. L’effet de structure tient au déplacement des "
        "poids : il est positif quand un groupe au-dessus du ratio d’ensemble grandit, ou qu’un groupe en dessous se "
        "réduit.",
    ),
    "views_note": (
        "Each row cuts the same change in another way. The rows overlap, and do not add up.",
        "Chaque ligne découpe autrement la même variation. Les lignes se recoupent et ne s’additionnent pas.",
    ),
    "no_cause": (
        "This shows where the change sits. The data holds no causes, and none is claimed.",
        "Ce document situe la variation. Les données ne contiennent aucune cause, et aucune n’est avancée.",
    ),
    "of_shown": (", groups shown", ", groupes disponibles"),
    "withheld_note": (
        "Groups that are too small to show in either period are counted together, with at least one other.",
        "Les groupes trop petits pour être affichés sur l’une des périodes sont regroupés avec au moins un autre.",
    ),
    "method": ("Contributions", "Contributions"),
    "drilled": ("Drill-down", "Détail"),
    "drilled_into": (
        "{path}. Each deeper level covers only the group before it.",
        "{path}. Chaque niveau ne couvre que le groupe qui le précède.",
    ),
    "method_sum": (
        "A group's contribution is its own change; a group with no rows in a period adds nothing to it. "
        "Contributions add up exactly to the change before they are rounded for display.",
        "La contribution d’un groupe est sa propre variation ; un groupe sans ligne sur une période n’y ajoute rien. "
        "Avant arrondi, les contributions s’additionnent exactement.",
    ),
    "method_ratio": (
        "A weight is a group's share of the overall denominator. Rate effect = mean weight × change in the group's "
        "ratio. Mix effect = change in weight × (the group's mean ratio − the mean overall ratio). A group that came "
        "or went has a mix effect only. Contributions add up exactly to the change before they are rounded for "
        "display.",
        "Le poids est la part d’un groupe dans le dénominateur d’ensemble. Effet taux = poids moyen × variation du "
        "ratio du groupe. Effet de structure = variation du poids × (ratio moyen du groupe − ratio moyen d’ensemble). "
        "Un groupe entrant ou sortant n’a qu’un effet de structure. Avant arrondi, les contributions s’additionnent "
        "exactement.",
    ),
}


def phrases(language: Language) -> dict[str, str]:
    if language == "en":
        return {key: english for key, (english, _) in _PHRASES.items()}
    return {key: french.replace(" :", "\u00a0:").replace(" ;", "\u00a0;") for key, (_, french) in _PHRASES.items()}
