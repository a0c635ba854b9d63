# Patterns over a heading's words, in lower case and without accents.
cues:
  identifier: ids?|uuid|key|ref|reference|matricule|identifiant|identifier|siren|siret|code|cd|naics|nace|naf|ape|sic|cert|bic|isin|lei|no|nr|n|num|numero|number|(?<=[a-rt-z] )nbr?$|zip\w*|postcode|^\w+(num|numb|numbr|(?<!pa)(?<!val)(?<!b)id)$
  counter: ^(row|record|line|ligne|index|idx|seq|sequence|unnamed|index level)( ?[0-9]+)?$
  # At the end, after a singular, `nbr` numbers a thing: `ACCT_NBR`.
  count: ^(number|no|num|nr) of|^(num|n|no|number) \w+s$|count|cnt|nombre|nbr?(?!$)|(?<![a-rt-z] )nbr?|nbre|qty|quantity|quantite|effectifs?|headcount|units
  money: amounts?|amt|amnt|inc|debts?|dettes?|salary|salaire|expenses|instal+ments?|mensualites?|pymnt|prncp|upb|montants?|mnt|mt|value|valeur|volume|principal|capital|balances?|bal|soldes?|encours|outstanding|exposure|exposition|ead|crd|deposits?|depots?|fees?|frais|commissions?|income|revenues?|revenus?|pnb|interests?|interets?|provisions?|ecl|payments?|paiements?|costs?|couts?|charges?|debit|credit|disbursed|decaisse|due|repaid|assets?|collateral|limit|production|loss|losses|pertes?|profit|sales|arrears|impayes?|rwa
  stock: balances?|bal|soldes?|encours|outstandings?|exposures?|exposition|ead|crd|restant du|stock|aum|rwa|headcount|effectifs?|undrawn|undisbursed
  change: changes?|variations?|movements?|mouvements?|delta|growth|increase|new|nouveaux?|nouvelles?|fees?|frais|transfers?|paid|written
  percent: rate|taux|ratio|pct|percent|percentage|pourcentage|ltv|pd|lgd|apr|taeg|yield|rendement|dti|debt to income|util|utili[sz]ation|quotite|cltv|oltv
  average: ^(months|mths|weeks|mois (de|d))|age|\w*score|fico|(?<![0-9] )(days|jours)|dpd|price|prix|average|avg|mean|moyen|moyenne|median|bps?|anciennete|tenure|years|per
  quote: exchange|fx|change|bps?
  code: code|cd|zip\w*|postcode|naics|nace|naf|ape|sic
  numbering: ^(number|no|num|nr|n)(?= )
  flag: flag|flg|indicator|ind|top|is|has
  # After a number, as in `inquiries 6 months`, it only says over how long something was counted.
  span: (?<![0-9])(?<![0-9] )(months?|mths?|mos|mois|days\w*|jours|years?|yrs|ans|annees|weeks)|fico|age|\w*score
  elapsed: ^((number|no|num|nb|nombre) (of |de )?)?(months|mths|mos|mois|days|jours|years|annees|weeks)|(remaining|in|en|since) (months|mois|days|jours|years|ans)$
  yearly: (year|yr|fy|annee|exercice|vintage|millesime)$|^(annee|year)
  points: pct|percent|percentage|pourcentage
  payment: payments?|paiements?|instal+ments?|mensualites?|echeances?|fees?|frais|commissions?|interests?|interets?|rent|loyers?
  # What has built up since a loan was granted.
  since: paid|repaid|pymnt|recover\w*|rembourses?|recouvr\w*
  event: ^(transaction|trans|txn|tx|operation|order|payment|paiement|virement|transfer|event|entry|ecriture|movement|mouvement|invoice|facture)$
  daily: dates?|dt|day|jour|month|mois|period|periode|as ?of|opened|issued|created|^\w+date$
  past: last|derniere?|closed|created|paid|payment|default|defaut|earliest|since|depuis|joined|established|founded|off
  budget: budget(ed|e)?|plan(ned)?|targets?|objectifs?
  actual: actuals?|reel(le)?s?|realisee?s?
  # A column that says what a row's amount is of, so that its rows are of different things.
  measure: ^(metric|measure|mesure|indicator|indicateur|kpi|variable|line item|scenario|version)( name)?$
  side: debit|credit|dr|cr|dc|d c|sens|side|sign|direction
  lending: loans?|prets?|credits?|principal|capital|crd|upb|drawn
  flagging: ^(flag|flg|indicator|indicateur|ind|top|is|has|yn)$
  quoted: rates?|taux|cours|fx|exchange|change|per|par|parite
  utilisation: util|utili[sz]ation
  # A percentage of something other than the loan.
  unweighted: util|utili[sz]ation|dti|income|revenus?|endettement|effort
  outcome: ^((credit|loan) )?(class|classe|target|cible|label|outcome|result|performance|creditability|good bad|gb)( flag)?$
  # An amount that is fixed when a loan is granted.
  granted: ^(amount|montant|amt)( (eur|usd|gbp|chf|czk|cad|jpy|k|m|in|en|euros?))*$|income|inc|revenus?|salary|salaire|instal+ments?|mensualites?|approved|appv|granted|requested|accorde|demande|original|initial
  banded: bands?|buckets?|tranches?|ranges?|length|anciennete
  name: ^(name|nom)$
  counting: ^(number|no|num|nr|n|count|cnt|nombre|nb|nbr|nbre|of|de)$
  mean: average|avg|mean|moyen|moyenne
  months: months|mois|duration|duree
  thing: ^(loan|pret|credit|account|compte|contract|contrat|card|carte|customer|client|transaction|operation|order|payment|paiement)$
  holder: account|acct|compte|contract|contrat|dossier|customer|client
  undrawn: undrawn|undisbursed
  rating: rating|notation|note|grade
  clock: ^((fiscal|report|reporting) )?(date|day|jour|week|semaine|month|mois|quarter|trimestre|half|semestre|year|annee|exercice|fy|period|periode|snapshot|as of|arrete|date d arrete)( (end|date))?$
  acronym: ^(ead|ecl|pd|lgd|ltv|npl|dpd|crd|rwa|pnb|apr|taeg|dti|aum|ifrs)$
  steep: ltv|cltv|oltv|util|coverage|couverture|utili[sz]ation
  holding: loan|ln|pret|credit|account|acct|compte|contract|contrat|dossier|facility|deal|card|carte|deposit|customer|client
  category: duration|duree|term|tenor|maturity|stage|stade|rating|notation|note|grade|class|classe|bucket|tranche|status|statut|type|category|categorie|flag|segment|level|niveau|branch|agence|region|departement|district|vintage|millesime|sector|secteur|product|produit
  useless: latitude|longitude|lat|lon|lng
  prose: comments?|commentaires?|description|notes|remarks?|remarques?|observations?|memo|narrative
  person: first ?name|last ?name|surname|full name|prenom|nom de famille|e ?mail|courriel|phone|telephone|tel|mobile number|addres\w*|adresse|birth\w*|naissance|dob|ssn|iban
  party: ^(customer|client|cust|(account |card )?holder|titulaire|payee|beneficiary|beneficiaire|raison sociale)$
  # Whom a column names is read from what is left of its heading without the words of `naming`.
  naming: ^(ids?|uuid|key|ref|reference|identifiant|identifier|code|cd|no|nr|nbr?|n|num|numero|number|names?|nm|nom|libelle|label|first|last|full|legal|short|prenom|surname|unique|internal|main|primary|principale?|account|card|loan|policy|compte|de|du|d|l|la|le|of|the|s)$
  customer: ^((customer|client|cust|borrower|obligor|debtor|counterparty|cpty|applicant|(account|card|policy)?holder|depositor|lessee|mortgagor|societaire|member|party|emprunteur|debiteur|contrepartie|titulaire|souscripteur|tiers)(id|no|num|name)?|cif|raison sociale)$
  related: ^((co|joint) ?(borrower|applicant|holder|signer|emprunteur|titulaire)|guarantor|garant|payee|payer|beneficiary|beneficiaire|(beneficial )?owner|spouse|contact|person|personne|employee|salarie|advis[eo]r|conseiller|charge (clientele|affaires)|(relationship |branch )?manager|(credit )?officer)$
  # A heading that may name a party, and may as well be the bank's own entity or a kind of account.
  entity: ^(company|firm|business|corporation|organi[sz]ation|entity|employer|tenant|societe|entreprise|entite|employeur|locataire|enseigne|denomination( sociale)?|intitule|title|(borrower|customer|client|obligor|counterparty|parent) (group|company)|groupe (client|emprunteur))$|^(account|acct|compte) (name|title)$|^(nom|libelle|intitule) (du |de )?compte$
  place: banks?|banque|lender|cert|bic|country|pays|state|county|city|ville|town|commune|municipality|province|canton|region|departement|district|branch|agence|office|succursale|guichet
  grouping: currency|devise|channel|canal|industry|activity|activite|purpose|objet|gender|sex|sexe|(cost|profit) cent(re|er)|centre de (couts?|profit)
  # These four are patterns over values.
  verdict: ^(good|bad|bon|mauvais)$
  legal: ^(sarl|sas|sasu|eurl|sci|snc|selarl|scea|gaec|earl|sa|ets)|(sarl|sas|sasu|eurl|sci|snc|selarl|scea|gaec|earl|sa|cie|ltd|limited|llc|llp|lp|plc|inc|incorporated|corp|corporation|co|pty|gmbh|ag|kg|bv|nv|spa|srl|sl|sprl)$
  public: \w*bank\w*|\w*banc\w*|banque|caisse|savings|credit union|financial|branch|agence|office|county
  kind: corporates?|retail|sovereigns?|institutions?|institutional|banks?|banking|financials?|smes?|individuals?|households?|business|companies|company|commercial|consumers?|private|public|sector|government|central|local|wholesale|treasury|markets?|desk|team|small|medium|large|micro|mid|other|unknown|new|existing|internal|external|yes|no|non|oui|true|false|(non ?)?residents?|particuliers?|professionnels?|entreprises?|associations?|collectivites?|souverains?|banques?|etats?|pme|tpe|eti|grandes?|personnes?|physiques?|morales?|menages?|autres?|equipe|pole
  surname: last ?name|surname|full name|nom de famille|^(name|nom)$
  date: dates?|dt|day|jour|month|mois|period|periode|quarter|trimestre|time|timestamp|issued|opened|granted|created|arrete|as ?of|snapshot|yyyymm(dd)?|^\w+date$
  snapshot: as ?(of|at)|snapshot|arrete|situation|reporting|report date|(end of|fin de) (period|month|periode|mois)|(month|period|quarter) end|position|observation|extraction
  never: established|founded|maturity|echeance|expiry|expiration|birth|naissance|dob|due|next|last|derniere?
  year: ^((fiscal|survey|report|reporting) )?(year|yr|annee|an|exercice|fy)$
  month: ^(month|mois|mth)( (number|name|no))?$
  quarter: ^(quarter|trimestre|qtr)$
  currency: currency|ccy|devise|monnaie|^curr?( (code|iso))?$

# What core systems write for the name of a group.
terse: {br: branch, brn: branch, brch: branch, prod: product, prd: product, stat: status, sts: status, offcr: officer,
  ofcr: officer, purp: purpose, seg: segment, rgn: region, reg: region, typ: type, chnl: channel, ctry: country,
  cntry: country, cat: category, dept: department, ln: loan, coll: collateral}

# The postal codes of the USA.
states: {AL: Alabama, AK: Alaska, AZ: Arizona, AR: Arkansas, CA: California, CO: Colorado, CT: Connecticut,
  DE: Delaware, DC: District of Columbia, FL: Florida, GA: Georgia, HI: Hawaii, ID: Idaho, IL: Illinois, IN: Indiana,
  IA: Iowa, KS: Kansas, KY: Kentucky, LA: Louisiana, ME: Maine, MD: Maryland, MA: Massachusetts, MI: Michigan,
  MN: Minnesota, MS: Mississippi, MO: Missouri, MT: Montana, NE: Nebraska, NV: Nevada, NH: New Hampshire,
  NJ: New Jersey, NM: New Mexico, NY: New York, NC: North Carolina, ND: North Dakota, OH: Ohio, OK: Oklahoma,
  OR: Oregon, PA: Pennsylvania, PR: Puerto Rico, RI: Rhode Island, SC: South Carolina, SD: South Dakota, TN: Tennessee,
  TX: Texas, UT: Utah, VT: Vermont, VA: Virginia, WA: Washington, WV: West Virginia, WI: Wisconsin, WY: Wyoming}

# Headings that mean the same to any bank: the English, the French, then other names.
terms:
  - [branch, agence, office, succursale]
  - [region, région]
  - [country, pays]
  - [city, ville, town]
  - [product, produit, product type, type de produit]
  - [segment, segment, customer segment, segment de clientèle, segment client]
  - [sector, secteur, industry, "secteur d'activité", nace section]
  - [status, statut]
  - [channel, canal]
  - [category, catégorie]
  - [currency, devise, ccy]
  - [rating, notation]
  - [duration, durée, term, tenor]
  - [gender, sexe, sex, genre]
  - [adviser, conseiller, advisor, relationship manager, chargé de clientèle]
  - [bank, banque]
  - [borrower, emprunteur]
  - [counterparty, contrepartie]
  - [customer, client, cust]
  - [loan, prêt, crédit, ln]
  - [account, compte, acct]
  - [contract, contrat]
  - [card, carte]
  - [order, ordre]
  - [transaction, opération, trans, txn, tx]
  - [row, ligne, record]
  - [amount, montant, amt]
  - [deposits, dépôts, deposit balance, encours de dépôts]
  - [fees, commissions, frais]
  - [interest, intérêts]
  - [age, âge]
  - [purpose, objet, loan purpose, objet du prêt, objet du financement]
  - [income, revenu, revenus]
  - [annual income, revenu annuel, annual inc, revenus annuels]
  - [instalment, mensualité, installment, monthly payment]
  - [department, département]
  - [score, score, credit score]
  - [facility, concours]
  - [file, dossier]
