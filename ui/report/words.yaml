# The document's own words. Names in braces are filled in by code. French spacing uses no-break spaces.
synthetic: {en: Synthetic data, fr: Données synthétiques}
synthetic_note:
  en: The data is synthetic. It describes no real bank or customer.
  fr: Les données sont synthétiques. Elles ne décrivent aucune banque ni aucun client réels.
restricted: {en: Restricted, fr: Diffusion restreinte}
restricted_note:
  en: It took the right to records, and may show single records or customers. Pass it only to those who have that right.
  fr: Il relève du droit aux enregistrements et peut montrer des clients. Ne le transmettez qu’aux titulaires de ce droit.
ungoverned:
  en: "“{metric}” is not yet governed: it is the definition of {by}, and the catalog's owner has not adopted it."
  fr: "« {metric} » n’est pas encore une définition validée : c’est celle de {by}, et le responsable du catalogue ne l’a pas adoptée."
as_of: {en: "Data as of {day}", fr: "Données arrêtées au {day}"}
question: {en: Question, fr: Question}
reading: {en: Read as, fr: Lecture}
assumptions: {en: Assumed, fr: Hypothèses}
key_figures: {en: Key figures, fr: Chiffres clés}
change: {en: "{change} on {date}", fr: "{change} vs {date}"}
no_change: {en: "Unchanged on {date}", fr: "Stable vs {date}"}
summary: {en: Executive summary, fr: Synthèse}
commentary_by:
  en: "Commentary by {who}. Its wording is not checked against the data."
  fr: "Commentaire rédigé par {who}. Sa formulation n’est pas vérifiée."
heading_by:
  en: "Heading by {who}. Its wording is not checked against the data."
  fr: "Titre rédigé par {who}. Sa formulation n’est pas vérifiée."
the_model: {en: "the model {model}", fr: "le modèle {model}"}
outside: {en: not from the data, fr: ne provient pas des données}
unchecked: {en: not checked, fr: non vérifié}
carried:
  en: "To reread: it was written for {period}."
  fr: "À relire : il a été rédigé pour {period}."
drawn_by:
  en: "Drawn by code that {model} wrote. Its labels are checked against the data; its proportions are not."
  fr: "Dessiné par un code écrit par {model}. Ses libellés sont contrôlés ; ses proportions ne le sont pas."

overall: {en: Overall, fr: Ensemble}
metric: {en: Metric, fr: Indicateur}
totals: {en: Totals, fr: Totaux}
partial: {en: incomplete period, fr: période incomplète}
partial_note:
  en: "* Incomplete period."
  fr: "* Période incomplète."
highest_note: {en: "Shown: the {drawn} highest of {all}.", fr: "Sont affichées les {drawn} valeurs les plus élevées sur {all}."}
lowest_note: {en: "Shown: the {drawn} lowest of {all}.", fr: "Sont affichées les {drawn} valeurs les plus faibles sur {all}."}
moved_note: {en: "Shown: the {drawn} that moved most, of {all}.", fr: "Sont affichées les {drawn} plus fortes variations sur {all}."}
by_latest_note: {en: They are ranked on the last whole period., fr: Le classement porte sur la dernière période complète.}
latest_note: {en: "Shown: the last {drawn} rows of {all}.", fr: "Sont affichées les {drawn} dernières lignes sur {all}."}
rest_note: {en: "The remainder ({rest}) adds up to {sum}.", fr: "Le reste ({rest}) totalise {sum}."}
missing_note: {en: "Left out as not available: {count}.", fr: "Valeurs non disponibles, non tracées : {count}."}
none_pass_note:
  en: No group meets the question's conditions, so the chart ignores them.
  fr: Aucun groupe ne remplit les conditions de la question ; le graphique les ignore donc.
none_shown_pass_note:
  en: None of the groups shown meets the question's conditions, so the chart ignores them. A withheld group may.
  fr: Aucun groupe disponible ne remplit les conditions de la question ; le graphique les ignore donc. Un groupe masqué peut les remplir.
withheld_marks_note: {en: Withheld values are neither drawn nor ranked., fr: Les valeurs masquées ne sont ni tracées ni classées.}
withheld_cells_note:
  en: "· Empty or withheld. Totals include what is withheld."
  fr: "· Vide ou masqué. Les totaux comprennent les valeurs masquées."
opening_amounts_note:
  en: Amounts are at the opening date, and those of new records at the closing date. A column's total is no closing balance.
  fr: Montants à l’ouverture, sauf les entrées, à la clôture. Le total d’une colonne n’est pas un solde de clôture.
from_to: {en: "From \\ to", fr: "De \\ vers"}
move_bad: {en: Worsened, fr: Dégradation}
move_good: {en: Improved, fr: Amélioration}
move_muted: {en: Unchanged, fr: Sans changement}
cut_levels: {en: "The opening and closing bars are cut short, so that the movements can be seen.", fr: "Les barres d’ouverture et de clôture sont tronquées, pour que les mouvements se voient."}
age_axis: {en: "Across: months since origination.", fr: "En abscisse : mois écoulés depuis l’origine."}
ages_note: {en: The data table has every age., fr: Le tableau des données contient tous les âges.}
curves_note: {en: "Shown: {drawn} of {all}, the latest and the worst at equal age.", fr: "Sont tracées {drawn} courbes sur {all} : les plus récentes, et la pire à âge égal."}
top: {en: "top {count}", fr: "top {count}"}
concentration_note:
  en: "The cumulative share of all {count} {groups}, largest first. Equal ones would follow the dashed line."
  fr: "Part cumulée des {count} {groups}, par ordre décroissant. À parts égales, la courbe suivrait les pointillés."
change_column: {en: Change, fr: Variation}
growth_column: {en: "Change, %", fr: "Variation, %"}
share_column: {en: Share, fr: Part}

data: {en: Data, fr: Données}
rows: {en: "{count} rows", fr: "{count} lignes"}
no_rows: {en: No group meets the question's conditions., fr: Aucun groupe ne remplit les conditions de la question.}
all_withheld: {en: Every group is withheld., fr: Tous les groupes sont masqués.}
no_rows_shown:
  en: None of the groups shown meets the question's conditions. A withheld group may.
  fr: Aucun groupe disponible ne remplit les conditions de la question. Un groupe masqué peut les remplir.
total: {en: Total, fr: Total}
closing: {en: Closing value, fr: Valeur de clôture}
total_or_closing: {en: Total (stocks at closing), fr: Total (stocks à la clôture)}
of_all: {en: ", all {count} groups", fr: ", sur les {count} groupes"}

figures: {en: Cited figures, fr: Chiffres cités}
figures_note:
  en: Each reference in the text points to one of these figures, which code computed from the rows.
  fr: Chaque renvoi du texte désigne l’un de ces chiffres, calculés par programme à partir des lignes.
reference: {en: Ref., fr: Réf.}
figure: {en: Figure and formula, fr: Chiffre et formule}
value: {en: Value, fr: Valeur}
formula: {en: Formula, fr: Formule}
unit: {en: Unit, fr: Unité}

method: {en: Method, fr: Méthode}
window: {en: Window, fr: Période}
prior: {en: Prior period, fr: Période précédente}
closing_date: {en: "Stocks are read at {day}.", fr: "Les stocks sont arrêtés au {day}."}
movement_dates: {en: "It opens at {opening} and closes at {closing}.", fr: "Ouverture au {opening}, clôture au {closing}."}
openings: {en: Opening dates, fr: Dates d’ouverture}
step_openings: {en: Each period opens at the last snapshot before it., fr: Chaque période s’ouvre au dernier arrêté qui la précède.}
only_records: {en: "Only records {test}.", fr: "Seulement les enregistrements {test}."}
taken_as_read:
  en: It is worked out in the warehouse, and cannot be recomputed from this report's rows.
  fr: Le calcul se fait dans l’entrepôt, et ne peut pas être refait à partir des lignes de ce rapport.
closings: {en: Closing dates, fr: Dates d’arrêté}
tied:
  en: "Groups that tie with the last one kept, and are left out of the table: {count}."
  fr: "Groupes à égalité avec le dernier retenu, absents du tableau : {count}."
fiscal_year: {en: Fiscal year, fr: Exercice}
fiscal_start: {en: "Starts in {month}.", fr: "Débute en {month}."}
stock:
  en: A stock, read at the closing date and never summed over time.
  fr: Un stock, lu à la date d’arrêté et jamais cumulé dans le temps.
ratio:
  en: The overall value is a ratio of sums, not an average of the rows.
  fr: La valeur d’ensemble est un rapport de sommes, non une moyenne des lignes.
distinct:
  en: A distinct count, so the rows need not add up to the total.
  fr: Un décompte sans doublon ; la somme des lignes peut donc différer du total.
filter: {en: Filter, fr: Filtre}
included: {en: "{dimension}: {values}.", fr: "{dimension} : {values}."}
excluded: {en: "{dimension}: all but {values}.", fr: "{dimension} : tout sauf {values}."}
scope: {en: Scope, fr: Périmètre}
scoped: {en: "Limited to the requester's scope: {scope}.", fr: "Limité au périmètre du demandeur : {scope}."}
unscoped: {en: No access restriction was applied., fr: Aucune restriction d’accès n’a été appliquée.}
suppression: {en: Suppression, fr: Secret statistique}
suppressed:
  en: "Groups withheld to protect small cells: {count}. They are in no table or ranking, so the rows may not add up to the total."
  fr: "Groupes masqués pour protéger les petits effectifs : {count}. Ils ne figurent dans aucun tableau ni classement ; la somme des lignes peut donc différer du total."
shortlisted:
  en: "Only the first of this ranking were read. The other {count} are in the total, and nothing else is said of them."
  fr: "Seuls les premiers de ce classement ont été lus. Les {count} autres sont dans le total, et rien d’autre n’en est dit."
values_withheld:
  en: "Some values are withheld to protect small cells, and are in no ranking: {metrics}."
  fr: "Certaines valeurs sont masquées pour protéger les petits effectifs, et ne sont pas classées : {metrics}."
prior_withheld:
  en: "Some values of the prior period are withheld to protect small cells: {metrics}."
  fr: "Certaines valeurs de la période précédente sont masquées pour protéger les petits effectifs : {metrics}."
withheld_value: {en: withheld, fr: masqué}
unsuppressed: {en: No group was withheld., fr: Aucun groupe n’a été masqué.}
incomplete:
  en: "Incomplete period: the data covers only {days}."
  fr: "Période incomplète : les données ne vont que du {days}."
incomplete_step:
  en: "{step} is incomplete: it covers only {days}."
  fr: "{step} est une période incomplète : elle ne va que du {days}."
rounding: {en: Rounding, fr: Arrondis}
currency_rule: {en: "Amounts are in {currency}.", fr: "Les montants sont en {currency}."}
rounding_rule:
  en: "Figures are computed unrounded and shown rounded half up. A missing value is never counted as zero."
  fr: "Les chiffres sont calculés sans arrondi, puis arrondis au plus proche. Une valeur manquante ne vaut jamais zéro."
sql: {en: SQL and parameters, fr: SQL et paramètres}
sources: {en: Sources, fr: Sources}

provenance: {en: Provenance, fr: Provenance}
run: {en: Run, fr: Exécution}
lap: {en: "lap {lap}", fr: "tour {lap}"}
version: {en: Data version, fr: Version des données}
parsed_query: {en: Reading, fr: Lecture}
data_result: {en: Data, fr: Données}
report_content: {en: Text, fr: Texte}
report_html: {en: Charts, fr: Graphiques}
rules: {en: "IRIS rules, no model", fr: "Règles d’IRIS, sans modèle"}
model: {en: "The model {model}", fr: "Le modèle {model}"}
stand_in: {en: "Rules stood in for {agent}", fr: "Règles substituées à {agent}"}
note: {en: Reviewer's note, fr: Note de relecture}
note_applied: {en: "Acted on: it changed how the question was read.", fr: "Prise en compte : elle a modifié la lecture de la question."}
reworded: {en: "Reworded by {by}, and checked like any other text.", fr: "Reformulé par {by}, et contrôlé comme tout autre texte."}
note_given:
  en: Given to the model that wrote the text. Code cannot confirm that it was followed.
  fr: Transmise au modèle qui a rédigé le texte. Le programme ne peut pas confirmer qu’elle a été suivie.

# Places in a report's text
place_title: {en: title, fr: titre}
place_executive_summary: {en: executive summary, fr: synthèse}
place_sections: {en: section, fr: section}
place_content: {en: text, fr: texte}
place_methodology_note: {en: note on method, fr: note de méthode}
place_conditions: {en: condition, fr: condition}
place_kyc_red_flags: {en: KYC red flag, fr: alerte KYC}
place_verdict: {en: verdict, fr: avis}
place_figures: {en: cited figure, fr: chiffre cité}
place_parsed_query: {en: the reading, fr: la lecture}
place_data_result: {en: the data, fr: les données}
place_data_summary: {en: the data, fr: les données}
place_report_content: {en: the text, fr: le texte}
place_report_html: {en: the document, fr: le document}

# Exports
cut_table:
  en: "The first {shown} of {count} rows. The HTML report has them all."
  fr: "Les {shown} premières lignes sur {count}. Le rapport HTML les contient toutes."
continued: {en: (continued), fr: (suite)}
bar_start: {en: Drawing only (start), fr: Tracé seul (début)}
bar_above: {en: Drawing only (above zero), fr: Tracé seul (au-dessus de zéro)}
bar_below: {en: Drawing only (below zero), fr: Tracé seul (sous zéro)}
equal_shares: {en: Drawing only (equal shares), fr: Tracé seul (parts égales)}
about: {en: About, fr: À propos}
item: {en: Item, fr: Élément}
report: {en: Report, fr: Rapport}
remark: {en: Note, fr: Remarque}
heading: {en: Heading, fr: Titre}
commentary: {en: Commentary, fr: Commentaire}
published: {en: Published, fr: Publié}
groups_withheld: {en: Small groups are withheld, fr: De petits groupes sont masqués}
