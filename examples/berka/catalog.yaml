format: 1
name: berka
title: {en: "Czech bank, 1993–1998", fr: "Banque tchèque, 1993–1998"}
source: PKDD'99 Discovery Challenge financial data set, by Petr Berka and Marta Sochorova
currency: CZK
as_of: 1998-12-31

tables:
  district:
    file: district.asc
    key: id
    columns:
      id: {type: integer, header: A1}
      name: {type: text, header: A2}
      region: {type: text, header: A3}
  client:
    file: client.asc
    key: client_id
    columns: {client_id: integer, birth_number: integer}
  # An account may have a second user, but it has one owner. Keeping owners alone makes the account a key.
  owner:
    file: disp.asc
    where: type = 'OWNER'
    key: account_id
    columns: {account_id: integer, client_id: integer, type: text}
    references:
      client: {table: client, by: client_id}
  account:
    file: account.asc
    key: account_id
    columns:
      account_id: integer
      district_id: integer
      opened: {type: date, header: date, format: "%y%m%d"}
    references:
      district: {table: district, by: district_id}
      owner: {table: owner, by: account_id}
  holder:
    file: disp.asc
    key: disp_id
    columns: {disp_id: integer, account_id: integer}
    references:
      account: {table: account, by: account_id}
  loan:
    file: loan.asc
    key: loan_id
    columns:
      loan_id: integer
      account_id: integer
      granted: {type: date, header: date, format: "%y%m%d"}
      amount: decimal
      duration: integer
      payments: decimal
      status: text
    references:
      account: {table: account, by: account_id}
  card:
    file: card.asc
    key: card_id
    columns:
      card_id: integer
      disp_id: integer
      type: text
      issued: {type: date, format: "%y%m%d"}
    references:
      holder: {table: holder, by: disp_id}

# A birth number is yymmdd, with 50 added to the month for a woman.
facts:
  loans:
    table: loan
    kind: flow
    date: granted
    record: {key: loan_id, label: {en: loan, fr: prêt}, plural: {en: loans, fr: prêts}}
    columns: {duration: duration, monthly_payment: payments}
    dimensions:
      branch: account.district.name
      region: account.district.region
      loan_status: status
      duration: duration
      owner_gender: if(account.owner.client.birth_number % 10000 > 5000, 'female', 'male')
  accounts:
    table: account
    kind: flow
    date: opened
    record: {key: account_id, label: {en: account, fr: compte}, plural: {en: accounts, fr: comptes}}
    dimensions:
      branch: district.name
      region: district.region
      owner_gender: if(owner.client.birth_number % 10000 > 5000, 'female', 'male')
  cards:
    table: card
    kind: flow
    date: issued
    record: {key: card_id, label: {en: card, fr: carte}, plural: {en: cards, fr: cartes}}
    dimensions:
      branch: holder.account.district.name
      region: holder.account.district.region
      card_type: type
      owner_gender: if(holder.account.owner.client.birth_number % 10000 > 5000, 'female', 'male')

dimensions:
  branch:
    label: {en: branch, fr: agence}
    plural: {en: branches, fr: agences}
    synonyms: [district, branch office, branch district, office, succursale]
    aliases:
      Hl.m. Praha: [Hlavni mesto Praha, Prague]
      Brno - mesto: [Brno city, Brno ville]
      Brno - venkov: [Brno country, Brno campagne]
      Ostrava - mesto: [Ostrava, Ostrava city]
      Plzen - mesto: [Plzen city, Pilsen city]
      Plzen - jih: [Plzen south, Plzen sud]
      Plzen - sever: [Plzen north, Plzen nord]
      Praha - vychod: [Prague east, Prague est]
      Praha - zapad: [Prague west, Prague ouest]
      Jablonec n. Nisou: [Jablonec, Jablonec nad Nisou]
      Karlovy Vary: [Carlsbad, Karlsbad]
  region:
    label: {en: region, fr: région}
    plural: {en: regions, fr: régions}
    synonyms: [regional, regionally, régional, régionale, régionaux, kraj]
    aliases:
      central Bohemia: [Bohême centrale, Bohême du centre, Bohemia, Bohemian, Bohême]
      east Bohemia: [eastern Bohemia, Bohême de l'est, Bohême orientale, Bohemia, Bohemian, Bohême]
      north Bohemia: [northern Bohemia, Bohême du nord, Bohemia, Bohemian, Bohême]
      south Bohemia: [southern Bohemia, Bohême du sud, Bohemia, Bohemian, Bohême]
      west Bohemia: [western Bohemia, Bohême de l'ouest, Bohême occidentale, Bohemia, Bohemian, Bohême]
      north Moravia: [northern Moravia, Moravie du nord, Moravia, Moravian, Moravie]
      south Moravia: [southern Moravia, Moravie du sud, Moravia, Moravian, Moravie]
  loan_status:
    label: {en: loan status, fr: statut du prêt}
    plural: {en: loan statuses, fr: statuts de prêt}
    synonyms: [status, status code, loan status code, repayment status, statut, statut de prêt, état du prêt]
    aliases:
      A: [finished and paid, fully repaid, paid off, terminé et remboursé, finished, completed]
      B: [finished and unpaid, finished unpaid, terminé et impayé, finished, completed, defaulted, default, défaut]
      C: [running and OK, running without problems, en cours sans incident, running]
      D: [running and in debt, running in debt, en cours avec impayés, running, defaulted, default, défaut]
    order: natural
    default: [B, D]
  duration:
    label: {en: duration, fr: durée}
    plural: {en: durations, fr: durées}
    unit: {en: months, fr: mois}
    order: natural
    synonyms: [loan duration, term, loan term, tenor, maturity, loan length, length of loan, length of the loan, term length, duration in months, durée du prêt, durée de prêt, durée des prêts, maturité]
  owner_gender:
    label: {en: owner's gender, fr: sexe du titulaire}
    plural: {en: owner genders, fr: sexes}
    synonyms: [gender, sex, owner gender, account owner gender, borrower gender, sexe, genre, genre du titulaire]
    aliases:
      female: [women, woman, females, femmes, femme, féminin]
      male: [men, man, males, hommes, homme, masculin]
  card_type:
    label: {en: card type, fr: type de carte}
    plural: {en: card types, fr: types de carte}
    synonyms: [type, type of card, type of the card, kind of card, card category, card tier, catégorie de carte]
    aliases:
      classic: [classique]
      gold: [golden, dorée]

columns:
  duration:
    label: {en: duration, fr: durée}
    synonyms: [term, loan duration, loan term, maturity, tenor, durée du prêt, durée des prêts]
  monthly_payment:
    label: {en: monthly payment, fr: mensualité}
    synonyms: [instalment, installment, monthly instalment, monthly repayment, échéance mensuelle]
    unit: money

metrics:
  total_disbursed:
    label: {en: amount disbursed, fr: montant décaissé}
    description:
      en: The sum of the loans granted, dated by the loan.
      fr: La somme des prêts accordés, à la date du prêt.
    synonyms: [total disbursed, disbursed, disbursements, disbursed amount, amount lent, lent, lending, lending volume,
      loan volume, total loan amount, originations, décaissements, décaissé, total décaissé, montant prêté,
      montant des prêts, volume de prêts, production de crédits, loans disbursed, amount granted, loan amount disbursed,
      loan principal, lending amount]
    fact: loans
    kind: sum
    value: amount
    unit: money
    companions: [loan_count, default_rate]
    each:
      label: {en: loan amount, fr: montant du prêt}
      synonyms: [loan size, ticket size, ticket, montant des prêts, taille du prêt]
  loan_count:
    label: {en: number of loans, fr: nombre de prêts}
    description:
      en: The number of loans granted, dated by the loan.
      fr: Le nombre de prêts accordés, à la date du prêt.
    synonyms: [loan count, loans, loans granted, loans issued, count of loans, number of loans disbursed, number of loan contracts, prêts, prêts accordés, nombre de crédits]
    fact: loans
    kind: count
    unit: count
    counts: {en: loans, fr: prêts}
  avg_loan_amount:
    label: {en: average loan amount, fr: montant moyen des prêts}
    description:
      en: The amount disbursed divided by the number of loans.
      fr: Le montant décaissé divisé par le nombre de prêts.
    synonyms: [average loan, average loan size, avg loan amount, avg loan size, mean loan amount, mean loan size,
      average ticket, average ticket size, average amount lent, average loan disbursed, montant moyen, prêt moyen, montant moyen du prêt, taille moyenne des prêts, ticket moyen]
    fact: loans
    kind: ratio
    value: amount
    per: 1
    unit: money
    companions: [loan_count]
  defaulted_amount:
    label: {en: defaulted amount, fr: montant en défaut}
    description:
      en: The original amount of the loans in status B (finished, unpaid) or D (running, in debt), dated by the loan.
      fr: Le montant initial des prêts au statut B (terminé, impayé) ou D (en cours, avec impayés), à la date du prêt.
    synonyms: [amount in default, amount defaulted, default amount, value of defaulted loans, bad loan amount,
      defaulted loan volume,
      montant des prêts en défaut, montant des défauts, montant défaillant]
    fact: loans
    kind: sum
    value: amount
    where: status IN ('B', 'D')
    unit: money
    worse: high
    companions: [default_rate]
  default_rate:
    label: {en: default rate, fr: taux de défaut}
    description:
      en: The share of loans, by number, in status B (finished, unpaid) or D (running, in debt), dated by the loan.
      fr: La part des prêts, en nombre, au statut B (terminé, impayé) ou D (en cours, avec impayés), à la date du prêt.
    synonyms: [default ratio, rate of default, share of loans in default, percentage of loans in default, bad loan rate,
      taux de défaillance, part des prêts en défaut]
    fact: loans
    kind: ratio
    value: if(status IN ('B', 'D'), 1, 0)
    per: 1
    unit: percent
    worse: high
    companions: [loan_count]
  accounts_opened:
    label: {en: number of accounts opened, fr: nombre de comptes ouverts}
    description:
      en: The number of accounts opened, dated by the opening.
      fr: Le nombre de comptes ouverts, à la date d'ouverture.
    synonyms: [accounts opened, accounts, bank accounts, comptes bancaires, new accounts, account openings, number of accounts, account count,
      comptes ouverts, comptes, nouveaux comptes, ouvertures de comptes, nombre de comptes]
    fact: accounts
    kind: count
    unit: count
    counts: {en: accounts, fr: comptes}
  cards_issued:
    label: {en: number of cards issued, fr: nombre de cartes émises}
    description:
      en: The number of cards issued, dated by the issue.
      fr: Le nombre de cartes émises, à la date d'émission.
    synonyms: [cards issued, cards, bank cards, cartes bancaires, new cards, card issuance, number of cards, card count, cartes émises,
      cartes, cartes délivrées, émissions de cartes, nombre de cartes]
    fact: cards
    kind: count
    unit: count
    counts: {en: cards, fr: cartes}

headlines: [total_disbursed, loan_count, default_rate, accounts_opened, cards_issued]

topics:
  credit_risk:
    label: {en: credit risk, fr: risque de crédit}
    synonyms: [risk, credit quality, asset quality, risque]
    metrics: [default_rate, defaulted_amount, total_disbursed]
    by: [region, duration]
  lending:
    label: {en: lending, fr: activité de crédit}
    synonyms: [lending business, crédit]
    metrics: [total_disbursed, loan_count, avg_loan_amount, default_rate]
    by: [region, duration]

examples:
  - Default rate by region in 1997
  - Amount disbursed by quarter in 1998
  - Top 10 branches by number of loans
  - Montant moyen des prêts par durée
