# A tie-out's own words. Names in braces are filled in by code. French spacing uses no-break spaces.
title: {en: "Tie-out of {name}", fr: "Rapprochement de {name}"}
reading: {en: "Each number of {name}, against catalog {catalog}.", fr: "Chaque nombre de {name}, rapproché du catalogue {catalog}."}
reading_deal: {en: "Each number of {name}, against its credit memo.", fr: "Chaque nombre de {name}, rapproché de sa note de crédit."}
reading_alone:
  en: "Each number of {name}, against its own report alone, whose catalog is gone or not open to the sender."
  fr: "Chaque nombre de {name}, rapproché de son seul rapport, dont le catalogue est supprimé ou fermé à l’expéditeur."
period: {en: "Where the paper names no period, it is {period}.", fr: "Là où le document ne nomme aucune période, c’est {period}."}
export:
  en: "It is an export of run {run}. Where it still has that run's words, its numbers are held against that run's figures."
  fr: "C’est un export de l’exécution {run}. Là où il en garde les mots, ses nombres sont rapprochés des chiffres de celle-ci."
replaced:
  en: The data has been replaced since that run. Recheck the run to see what was restated.
  fr: Les données ont été remplacées depuis cette exécution. Recontrôlez-la pour voir ce qui a été corrigé.
later_edition:
  en: "It began as an export of run {run}, and is read as a later edition."
  fr: "Issu d’un export de l’exécution {run}, il est lu comme une édition ultérieure."
lead:
  en: A tie-out checks the paper's numbers. It vouches for a sentence's words only where the number is marked as proved.
  fr: Un rapprochement contrôle les nombres du document. Il ne répond des mots d’une phrase que si son nombre est marqué prouvé.
the_paper: {en: The paper, fr: Le document}
how: {en: Follow a number to its evidence., fr: Suivez un nombre pour voir sa justification.}
proved: {en: Proved, fr: Prouvé}
tied: {en: Tied, fr: Rapproché}
differs: {en: Differs, fr: En écart}
untied: {en: Untied, fr: Non rapproché}
proved_means: {en: Its whole sentence is proved., fr: Toute sa phrase est prouvée.}
tied_means: {en: It equals the figure named. The words around it are unchecked., fr: Il égale le chiffre nommé. Les mots qui l’entourent ne sont pas vérifiés.}
differs_means: {en: The figure named has another value., fr: Le chiffre nommé a une autre valeur.}
untied_means: {en: No figure was found. A person must check it., fr: Aucun chiffre ne lui correspond. Une personne doit le vérifier.}
unchecked: {en: The words around it are unchecked., fr: Les mots qui l’entourent ne sont pas vérifiés.}
has: {en: "The data has {value}.", fr: "Les données indiquent {value}."}
read_as: {en: "Read as: {reading}", fr: "Lecture : {reading}"}
stale: {en: It is last period's figure., fr: C’est le chiffre de la période précédente.}
counts: {en: "{proved} proved, {tied} tied, {differs} differing, {untied} untied.", fr: "Prouvés : {proved} ; rapprochés : {tied} ; en écart : {differs} ; non rapprochés : {untied}."}
run: {en: "Run {run}.", fr: "Exécution {run}."}
differences: {en: Numbers that differ, fr: Nombres en écart}
numbers: {en: Every number, fr: Tous les nombres}
no_numbers: {en: The paper has no numbers beside dates and labels., fr: "Le document ne contient aucun nombre, hors dates et libellés."}
place: {en: Place, fr: Emplacement}
written: {en: In the paper, fr: Dans le document}
in_data: {en: In the data, fr: Dans les données}
status: {en: Status, fr: Statut}
remarks: {en: Note, fr: Remarque}
evidence: {en: Held against, fr: Rapproché de}
file: {en: File, fr: Fichier}
proposed_by: {en: Ties proposed by, fr: Rapprochements proposés par}
proposed: {en: "the model {model}. Code checked each one.", fr: "le modèle {model}. Le code a contrôlé chacun d’eux."}
chart_values: {en: "{place}: the values that it is drawn from", fr: "{place} : les valeurs tracées"}

unread_picture: {en: "Pictures were not read, and may hold numbers", fr: "Les images n’ont pas été lues, et peuvent contenir des nombres"}
unread_object: {en: "Embedded objects, such as workbooks, were not read", fr: "Les objets incorporés, tels que des classeurs, n’ont pas été lus"}
unread_chart: {en: Charts whose values are not in the file were not read, fr: Les graphiques dont les valeurs ne sont pas dans le fichier n’ont pas été lus}
unread_deleted: {en: Numbers in text that is marked as deleted were left out, fr: Les nombres du texte marqué comme supprimé ont été écartés}
unread_hidden: {en: Numbers that are hidden from the reader were left out, fr: Les nombres masqués au lecteur ont été écartés}
unread_comments: {en: The file's own comments were not read, fr: Les commentaires du fichier n’ont pas été lus}
unread_contents: {en: The table of contents was not read, fr: La table des matières n’a pas été lue}
unread_template: {en: The fixed text of the slides' template was not read, fr: Le texte fixe du masque des diapositives n’a pas été lu}
unread_overflow: {en: Cells beyond a table's last column were not read, fr: Les cellules au-delà de la dernière colonne d’un tableau n’ont pas été lues}
unread_at: {en: "{what}: {places}.", fr: "{what} : {places}."}

# The words of a place.
at after: {en: after, fr: après}
at paragraph: {en: paragraph, fr: paragraphe}
at table: {en: table, fr: tableau}
at row: {en: row, fr: ligne}
at line: {en: line, fr: ligne}
at column: {en: column, fr: colonne}
at chart: {en: chart, fr: graphique}
at series: {en: series, fr: série}
at label: {en: label, fr: étiquette}
at title: {en: title, fr: titre}
at slide: {en: slide, fr: diapositive}
at hidden: {en: hidden, fr: masquée}
at text box: {en: text box, fr: zone de texte}
at text: {en: text, fr: texte}
at diagram: {en: diagram, fr: diagramme}
at footnote: {en: footnote, fr: note}
at endnote: {en: endnote, fr: note de fin}
at page header: {en: page header, fr: en-tête}
at page footer: {en: page footer, fr: pied de page}
