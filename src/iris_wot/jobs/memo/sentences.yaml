# How code words claims: the English, then the French. A key lists the claims that its sentence says, parted by `+`.
# Each is an aspect, with its state after `=` and its other keys after `.`.

# The deal
verdict=approve: [the recommendation is to approve, il est recommandé d'approuver le dossier]
verdict=approve_with_conditions:
  - the recommendation is to approve with conditions
  - il est recommandé d'approuver le dossier sous conditions
verdict=decline: [the recommendation is to decline, il est recommandé de refuser le dossier]
request: ["{who} seeks a facility", "{who} sollicite un financement"]
request + amount: ["{who} seeks a facility of {amount}", "{who} sollicite un financement de {amount}"]
request.target: ["{who} seeks a facility to acquire {target}", "{who} sollicite un financement pour acquérir {target}"]
request.target + amount:
  - "{who} seeks a facility of {amount} to acquire {target}"
  - "{who} sollicite un financement de {amount} pour acquérir {target}"
count=breach + count=rules: ["the deal breaches {breach} of the {rules} rules", "le dossier enfreint {breach} des {rules} règles"]
count=cannot_assess + count=rules:
  - "{cannot_assess} of the {rules} rules cannot be assessed"
  - "il est impossible d'évaluer {cannot_assess} des {rules} règles"
every_rule=pass + count=rules: ["the deal passes all {rules} rules", "le dossier respecte les {rules} règles"]
every_rule=pass: [every rule passes, le dossier respecte toutes les règles]
every_rule=cannot_assess: [no rule can be assessed, aucune règle ne peut être évaluée]
some_rule=breach: [the deal breaches the policy, le dossier enfreint la politique]
all_clear=kyc: [KYC is clear, le KYC ne présente aucune réserve]
count=no_findings: [there is no KYC finding, il n'y a aucune anomalie KYC]
count=one_finding: [there is one KYC finding, il y a une anomalie KYC]
count=findings: ["there are {findings} KYC findings", "il y a {findings} anomalies KYC"]

# An amount
amount: ["{term} is {amount}", "{term} s'élève à {amount}"]
missing: ["{term} is missing", "{term} manque au dossier"]

# A rule
value: ["{rule} is {value}", "{rule} s'établit à {value}"]
limit: ["the {bound} for {rule} is {limit}", "le {bound} pour {rule} est de {limit}"]
severe: ["the severe level for {rule} is {severe}", "le seuil de gravité pour {rule} est de {severe}"]
status=pass: ["{rule} passes", "{rule} est conforme"]
status=breach: ["{rule} is breached", "{rule} n'est pas conforme"]
status=severe: ["{rule} is a severe breach", "{rule} constitue un manquement grave"]
status=not_applicable: ["{rule} is not applicable", "{rule} est sans objet"]
status=not_meaningful: ["{rule} is not meaningful", "{rule} n'est pas significatif"]
status=cannot_assess: ["{rule} cannot be assessed", "{rule} ne peut pas être évalué"]
status=cannot_assess + blocks:
  - "{rule} cannot be assessed, which blocks unconditional approval"
  - "{rule} ne peut pas être évalué, ce qui exclut une approbation sans condition"
value + status=pass + limit:
  - "{rule} is {value} and meets the {bound} of {limit}"
  - "{rule} s'établit à {value} et respecte le {bound} de {limit}"
value + status=breach + limit:
  - "{rule} is {value} and breaches the {bound} of {limit}"
  - "{rule} s'établit à {value} et enfreint le {bound} de {limit}"
value + status=severe + limit:
  - "{rule} is {value} and is a severe breach of the {bound} of {limit}"
  - "{rule} s'établit à {value} et enfreint gravement le {bound} de {limit}"
status=not_meaningful + status=breach + limit:
  - "{rule} is not meaningful and breaches the {bound} of {limit}"
  - "{rule} n'est pas significatif et enfreint le {bound} de {limit}"
status=not_meaningful + status=severe + limit:
  - "{rule} is not meaningful and is a severe breach of the {bound} of {limit}"
  - "{rule} n'est pas significatif et enfreint gravement le {bound} de {limit}"
value + limit:
  - "{rule} is {value} against the {bound} of {limit}"
  - "{rule} s'établit à {value} pour un {bound} de {limit}"
value + limit + headroom:
  - "{rule} is {value} against the {bound} of {limit}, with headroom of {headroom}"
  - "{rule} s'établit à {value} pour un {bound} de {limit}, soit une marge de {headroom}"
headroom: ["{rule} has headroom of {headroom}", "{rule} dispose d'une marge de {headroom}"]
headroom=short: ["{rule} is {beyond} the {bound} by {headroom}", "{rule} est {beyond} de {headroom} au {bound}"]
remedy.reduce: ["reduce {reduce} by {remedy} to cure {rule}", "réduire {reduce} de {remedy} pour rétablir {rule}"]
remedy.increase:
  - "increase {increase} by {remedy} to cure {rule}"
  - "augmenter {increase} de {remedy} pour rétablir {rule}"
no_remedy: ["no change to one amount cures {rule}", "aucune modification d'un seul montant ne rétablit {rule}"]
provide.amounts: ["provide the figure for {amounts} to assess {rule}", "renseigner {amounts} pour évaluer {rule}"]

# An owner. Where a form has `stake`, `{holds}` says it and any `controls.company`.
stake: ["{holds}", "{holds}"]
stake + beneficial=yes + verified=yes:
  - "{holds} and is a verified beneficial owner"
  - "{holds} et a la qualité de bénéficiaire effectif vérifié"
stake + beneficial=yes + verified=no:
  - "{holds} and is an unverified beneficial owner"
  - "{holds} et a la qualité de bénéficiaire effectif non vérifié"
stake + beneficial=no:
  - "{holds} and is not a beneficial owner"
  - "{holds} et n'a pas la qualité de bénéficiaire effectif"
stake + verified=no: ["{holds} and is not verified", "{holds} et son identité n'est pas vérifiée"]
stake + flag=circular: ["{holds} and is in a circle of holdings", "{holds} et fait partie d'une boucle de participations"]
flag=circular: ["{who} is in a circle of holdings", "{who} fait partie d'une boucle de participations"]
flag=no_owners: ["{who} has no declared owners", "{who} ne déclare aucun actionnaire"]
verified=yes: ["{who} is verified", "l'identité {of_who} est vérifiée"]
verified=no: ["{who} is not verified", "l'identité {of_who} n'est pas vérifiée"]
beneficial=yes: ["{who} is a beneficial owner", "{who} a la qualité de bénéficiaire effectif"]
beneficial=no: ["{who} is not a beneficial owner", "{who} n'a pas la qualité de bénéficiaire effectif"]
kyc: ["the KYC status of {who} is {kyc}", "le statut KYC {of_who} est « {kyc} »"]
untraced:
  - "a stake of {untraced} {behind} cannot be traced to people"
  - "une participation de {untraced} {behind} ne peut être rattachée à aucune personne physique"
listed: ["the holdings in {who} add up to {listed}", "les participations dans {who} totalisent {listed}"]
clear=person: ["verify {who}", "vérifier l'identité {of_who}"]
clear=person.before: ["verify {who} before drawdown", "vérifier l'identité {of_who} avant le tirage"]
clear=company: ["resolve the ownership of {who}", "clarifier l'actionnariat {of_who}"]
clear=company.before:
  - "resolve the ownership of {who} before drawdown"
  - "clarifier l'actionnariat {of_who} avant le tirage"
