# The memo's own words, which no author changes: the English, then the French.
term.ebitda: [EBITDA, l'EBITDA]
term.cash_flow: [cash flow, le flux de trésorerie]
term.facility: [the facility, le financement]
term.existing_debt: [existing debt, la dette existante]
term.debt: [debt, la dette]
term.interest: [annual interest, la charge annuelle d'intérêts]
term.principal: [annual principal, l'amortissement annuel]
term.debt_service: [annual debt service, le service annuel de la dette]
term.collateral_value: [collateral, la valeur des sûretés]
term.purchase_price: [the purchase price, le prix d'acquisition]
term.equity: [equity, l'apport]
kyc.verified: [verified, vérifié]
kyc.pending: [pending, en attente]
kyc.expired: [expired, expiré]
kyc.not given: [not given, non renseigné]
kyc.untraced: [untraced, non rattaché]
kyc.circular holding: [circular holding, participation circulaire]
kyc.no owners declared: [no owners declared, aucun actionnaire déclaré]
kind.person: [person, personne]
kind.company: [company, société]
kind.unverified: [unverified, non vérifié]
kind.untraced: [untraced, non rattaché]
kind.circular: [circular, circulaire]
kind.over_100: [over 100%, plus de 100 %]
kind.no_owners: [no owners, aucun actionnaire]
status.pass: [Pass, Conforme]
status.breach: [Breach, Manquement]
status.severe: [Severe breach, Manquement grave]
status.cannot_assess: [Cannot assess, Non évaluable]
verdict.approve: [Approve, Approuver]
verdict.approve_with_conditions: [Approve with conditions, Approuver sous conditions]
verdict.decline: [Decline, Refuser]
exhibit.ratios: [Ratios, Ratios]
exhibit.ownership: [Ownership, Actionnariat]
exhibit.downside: [Downside, Scénario dégradé]

# The request
will: ["Credit memo for {borrower}", "Note de crédit pour {borrower}"]
will_target: [", to acquire {target}", ", en vue d'acquérir {target}"]
reading: ["{will}, under {policy}", "{will}, selon {policy}"]
edition: ["{name}, version {version}", "{name}, version {version}"]
beside:
  - The words that came with the deal change none of its figures.
  - Le texte joint au dossier n'en modifie aucun chiffre.
no_right:
  - Asking for the bank's stored deals takes the right `deals`. Ask IRIS's operator for it, or send the deal.
  - Consulter les dossiers de la banque exige le droit `deals`. Demandez-le à l'exploitant d'IRIS, ou envoyez le dossier.
as_stored:
  - "A memo takes its deal as it is stored, so it cannot act on: {words}."
  - "Une note reprend le dossier tel qu'il est enregistré, et ne peut donc tenir compte de : {words}."
which_deal: ["Which deal?", "Quel dossier ?"]
no_such_deal: [No deal that you may ask for has that name., Aucun dossier qui vous soit accessible ne porte ce nom.]
another_deal:
  - To assess another, send its file, or keep it in the home's {folder} folder.
  - Pour en évaluer un autre, envoyez son fichier, ou placez-le dans le répertoire {folder} d'IRIS.

# Figures
title: ["Credit memo: {borrower}", "Note de crédit : {borrower}"]
title_target: [", acquisition {of_target}", ", acquisition {of_target}"]
label: ["{name}: {what}", "{name} : {what}"]
minimum: [minimum, minimum]
maximum: [maximum, maximum]
severe_level: [severe level, seuil de gravité]
downside: [downside, scénario dégradé]
headroom: [headroom, marge]
remedy: [remedy, correctif]
stake: ["stake, looked through", participation par transparence]
untraced: [untraced stake, participation non rattachée]
listed: [sum of holdings, somme des participations]
no_person: [Stake that leads to no person, Participation qui ne mène à aucune personne]
formula.amount: ["the deal's {fields}", "{fields} du dossier"]
formula.minimum: [value − minimum, valeur − minimum]
formula.maximum: [maximum − value, maximum − valeur]
formula.rise:
  - the least rise in {term} that passes {rule}, all else unchanged, rounded up
  - "{term} : plus petite hausse qui satisfait {rule}, toutes choses égales par ailleurs, arrondie par excès"
formula.fall:
  - the least fall in {term} that passes {rule}, all else unchanged, rounded up
  - "{term} : plus petite baisse qui satisfait {rule}, toutes choses égales par ailleurs, arrondie par excès"
formula.chain: [" × its stake", " × sa participation"]
formula.no_person:
  - each company's stake × the part of it that has no listed holder
  - participation de chaque société × sa part sans détenteur déclaré
formula.untraced: [its stake × its unlisted part, sa participation × sa part non déclarée]
formula.listed: ["the listed holdings in it, added", somme des participations déclarées à son capital]

# Tables
Rule: [Rule, Règle]
Ratio: [Ratio, Ratio]
Value: [Value, Valeur]
Bound: [Bound, Sens]
Threshold: [Threshold, Seuil]
Headroom: [Headroom, Marge]
Status: [Status, Statut]
Numerator: [Numerator, Numérateur]
Denominator: [Denominator, Dénominateur]
Proposed: [As proposed, Scénario central]
Downside: [Downside, Scénario dégradé]
Stressed: [Status in the downside, Statut en scénario dégradé]
Name: [Name, Nom]
Amount: [Amount, Montant]
Change: [Change, Variation]
Kind: [Kind, Nature]
Stake: [Stake, Part]
Beneficial: [Beneficial, Bénéficiaire effectif]
Controls: [Controls, Contrôle]
Owner: [Owner, Actionnaire]
Holder: [Holder, Détenteur]
Of: [Of, Société détenue]
Holding: [Holding, Participation]
KYC: [KYC, KYC]
Field: [Field, Champ]
Remedies: [Remedies, Correctifs]
Owners: [Owners, Actionnaires]
Findings: [KYC findings, Anomalies KYC]
Holdings: [Holdings, Participations]
Deal: [Deal, Dossier]
is_so: ["yes", oui]
is_not: ["no", non]
at_least: [at least, au moins]
at_most: [at most, au plus]
missing: [missing, manquant]
lacks: [". Missing: {fields}", ". Manque : {fields}"]
combined: [", facility and existing", ", financement et dette existante"]
not_applicable: [not applicable, sans objet]
not_available: [not available, non disponible]
not_meaningful: [not meaningful, non significatif]
ratios_caption: [Ratios against the policy, Ratios au regard de la politique de crédit]
headroom_caption: [Headroom to each threshold, Marge par rapport à chaque seuil]
headroom_note:
  - A bar's length is the headroom as a part of its own threshold, so that unlike ratios compare.
  - La longueur d'une barre est la marge rapportée à son seuil, ce qui rend les ratios comparables.
cut_short: [" A bar is cut short at the size of its threshold.", " Une barre est tronquée à la taille de son seuil."]
side_breach: [← breach, ← manquement]
side_pass: [pass →, conforme →]
downside_caption: ["Downside case: {moves}", "Scénario dégradé : {moves}"]
downside_note:
  - The policy sets these moves, and all apply together. They do not change the verdict.
  - La politique fixe ces chocs, qui s'appliquent tous ensemble. Ils ne modifient pas l'avis.

# The ownership diagram
tree_caption: ["Who holds {borrower}", "Qui détient {borrower}"]
tree_note:
  - Each holder has the percentage in bold of the company that it stands under. The stake is its whole share of the
    borrower, through all chains.
  - Chaque détenteur possède le pourcentage en gras de la société sous laquelle il figure. La part est sa participation
    totale dans l'emprunteur, toutes chaînes confondues.
unlinked:
  - " Holdings in these companies do not lead to the borrower, and are not counted: {names}."
  - " Les participations dans ces sociétés ne mènent pas à l'emprunteur et ne sont pas comptées : {names}."
no_holder: [No listed holder, Aucun détenteur déclaré]
leads_nowhere: [leads to no person, ne mène à personne]
closes_circle: [closes a circle, ferme une boucle]
over_100: [held over 100%, détenue à plus de 100 %]
opened_above: [opened above, détaillée plus haut]
beneficial: [beneficial owner, bénéficiaire effectif]
by_control: [beneficial owner by control, bénéficiaire par contrôle]

# The page
restricted: [Restricted, Diffusion restreinte]
committee: [Credit committee, Comité de crédit]
conditions: [Conditions, Conditions]
to_change: [What would have to change, Ce qui devrait changer]
red_flags: [KYC red flags, Alertes KYC]
the_deal: [The deal, Le dossier]
recommended: [Recommended verdict, Avis recommandé]
who_decides: [The policy recommends; the committee decides., La politique recommande ; le comité décide.]
breaches: [Breaches, Manquements]
out_of: [" of ", " sur "]
none_severe: [None severe, Aucun grave]
severe_count: ["{count} severe", "Graves : {count}"]
unknown_count: ["; {count} cannot be assessed", " ; non évaluables : {count}"]
owner_count: ["Beneficial owners: {count}", "Bénéficiaires effectifs : {count}"]
example_policy:
  - This deal is judged against the example policy that comes with IRIS, not a bank's own.
  - Ce dossier est évalué selon la politique d'exemple fournie avec IRIS, et non selon celle d'une banque.
remedies_note:
  - "Each remedy is the least change to one amount that cures its own breach, with all else unchanged. Remedies may
    overlap, and a smaller facility needs other funds: assess the amended deal again."
  - "Chaque correctif est la plus petite modification d'un montant qui lève son manquement, toutes choses égales par
    ailleurs. Ils peuvent se recouper, et un financement réduit appelle d'autres fonds : réévaluez le dossier modifié."
figures_note:
  - Each reference in the text points to one of these figures, which code computed from the deal.
  - Chaque renvoi du texte désigne l'un de ces chiffres, calculés par le code à partir du dossier.
Verdict: [Verdict, Avis]
method.verdict:
  - One severe breach, or {count} of any kind, means decline. Otherwise any breach, KYC finding or rule that cannot be
    assessed means approve with conditions.
  - Un manquement grave, ou {count} de toute nature, entraîne un refus. Sinon, tout manquement, anomalie KYC ou règle
    non évaluable entraîne une approbation sous conditions.
Severe: [Severe, Gravité]
severe_under: ["{name} under {level}. ", "{name} en dessous de {level}. "]
severe_over: ["{name} over {level}. ", "{name} au-dessus de {level}. "]
method.severe:
  - "{levels}Any ratio to an EBITDA or a cash flow of 0 or less, which is not meaningful."
  - "{levels}Tout ratio rapporté à un EBITDA ou à un flux de trésorerie nul ou négatif, qui n'est pas significatif."
Beneficial owner: [Beneficial owner, Bénéficiaire effectif]
method.owner:
  - A person who holds {large} or more, multiplied along chains and added across them, or who controls (over {control})
    a company that does. A holding that closes a circle is not followed, so a stake through one is a lower bound.
  - Personne qui détient {large} ou plus, en multipliant le long des chaînes puis en les additionnant, ou qui contrôle
    (plus de {control}) une société dans ce cas. Une participation qui ferme une boucle n'est pas suivie, et la part
    qui en dépend est donc un minimum.
method.rounding:
  - Amounts are in {currency}. Ratios are compared unrounded, and shown with the digits that it takes to see which side
    of a limit they fall on. A missing amount is never counted as zero.
  - Les montants sont en {currency}. Les ratios sont comparés sans arrondi, et affichés avec assez de décimales pour
    voir de quel côté du seuil ils se trouvent. Un montant manquant n'est jamais compté pour zéro.
Source: [Source, Source]
method.source:
  - The amounts, holdings and KYC statuses are as the deal states them. IRIS has not confirmed them.
  - Les montants, participations et statuts KYC sont ceux du dossier. IRIS ne les a pas confirmés.
method.restricted:
  - This memo names a borrower and its owners. Share it only with those who need it for this decision.
  - Cette note nomme un emprunteur et ses actionnaires. Ne la communiquez qu'à ceux qui en ont besoin pour décider.
deal_digest: [Deal digest, Empreinte du dossier]
policy_digest: [Policy digest, Empreinte de la politique]
verdict_by: [Verdict and figures, Avis et chiffres]

# Parts of the sentences in sentences.yaml
in_downside: ["in the downside case, ", "dans le scénario dégradé, "]
under_stress: ["under stress, ", "en cas de choc, "]
then: ["; ", " ; "]
holds: ["{who} holds {stake} {of_borrower}", "{who} détient {stake} {of_borrower}"]
controls: [", controls {company}", ", contrôle {company}"]
blocks: [", which blocks unconditional approval", ", ce qui exclut une approbation sans condition"]
behind: ["behind {who}", "détenue via {who}"]
in_borrower: ["of {who}", "dans {who}"]
beyond_minimum: [below, inférieur]
beyond_maximum: [above, supérieur]
