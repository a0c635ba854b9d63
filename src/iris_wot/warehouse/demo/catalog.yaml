format: 1
name: demo
title: {en: Demo bank, fr: Banque de démonstration}
source: IRIS demo generator
synthetic: true
currency: EUR
as_of: 2026-11-30
min_cell: 3
records: [local]

# These tables have no files: bank.py generates their rows, with the columns in this order.
tables:
  branch:
    key: name
    columns: {name: text, region: text}
  customer:
    key: id
    columns: {id: integer, branch_name: text, segment: text, sector: text, joined: date, name: text}
    references:
      branch: {table: branch, by: branch_name}
  loan:
    key: id
    columns: {id: integer, customer_id: integer, product: text, granted: date, amount: integer, rate: decimal}
    references:
      customer: {table: customer, by: customer_id}
  loan_month:
    key: [day, loan_id]
    columns:
      day: date
      loan_id: integer
      balance: integer
      days_past_due: integer
      stage: integer
      provision: integer
      written_off: integer
      charge: integer
    references:
      loan: {table: loan, by: loan_id}
  account_month:
    key: [day, account_id]
    columns: {day: date, account_id: integer, customer_id: integer, product: text, balance: integer}
    references:
      customer: {table: customer, by: customer_id}
  payment:
    columns: {day: date, customer_id: integer, kind: text, channel: text, cents: integer}
    references:
      customer: {table: customer, by: customer_id}
  budget:
    columns: {day: date, branch_name: text, product: text, amount: integer}
    references:
      branch: {table: branch, by: branch_name}

facts:
  loans:
    table: loan_month
    kind: stock
    date: day
    where: balance > 0
    subject: loan.customer_id
    record: {key: loan_id, label: {en: loan, fr: prêt}, plural: {en: loans, fr: prêts}}
    columns: {days_past_due: days_past_due, interest_rate: loan.rate, origination_date: loan.granted}
    originated: origination_date
    dimensions:
      branch: loan.customer.branch_name
      region: loan.customer.branch.region
      customer_segment: loan.customer.segment
      sector: loan.customer.sector
      product_type: loan.product
      borrower: loan.customer.name
      ifrs9_stage: "'Stage ' || stage"
      performance: if(days_past_due > 90, 'Non-performing', 'Performing')
      arrears_bucket: >-
        CASE WHEN days_past_due = 0 THEN 'Up to date' WHEN days_past_due <= 30 THEN '1-30 days'
        WHEN days_past_due <= 90 THEN '31-90 days' ELSE 'Over 90 days' END
  risk:
    table: loan_month
    kind: flow
    date: day
    subject: loan.customer_id
    record: {key: loan_id, label: {en: loan, fr: prêt}, plural: {en: loans, fr: prêts}}
    columns: {origination_date: loan.granted}
    originated: origination_date
    dimensions:
      branch: loan.customer.branch_name
      region: loan.customer.branch.region
      customer_segment: loan.customer.segment
      sector: loan.customer.sector
      product_type: loan.product
      borrower: loan.customer.name
  # Older loans are known only if they were still running when the snapshots began, so they are no record of lending.
  disbursements:
    table: loan
    kind: flow
    date: granted
    where: granted >= DATE '2023-12-01'
    subject: customer_id
    record: {key: id, label: {en: loan, fr: prêt}, plural: {en: loans, fr: prêts}}
    columns: {interest_rate: rate}
    dimensions:
      branch: customer.branch_name
      region: customer.branch.region
      customer_segment: customer.segment
      sector: customer.sector
      product_type: product
      borrower: customer.name
  deposits:
    table: account_month
    kind: stock
    date: day
    record: {key: account_id, label: {en: account, fr: compte}, plural: {en: accounts, fr: comptes}}
    subject: customer_id
    dimensions:
      branch: customer.branch_name
      region: customer.branch.region
      customer_segment: customer.segment
      sector: customer.sector
      product_type: product
  customers:
    table: customer
    kind: flow
    date: joined
    where: joined >= DATE '2023-12-01'
    dimensions:
      branch: branch_name
      region: branch.region
      customer_segment: segment
      sector: sector
  transactions:
    table: payment
    kind: flow
    date: day
    subject: customer_id
    dimensions:
      branch: customer.branch_name
      region: customer.branch.region
      customer_segment: customer.segment
      sector: customer.sector
      channel: channel
      transaction_type: kind
  budget:
    table: budget
    kind: flow
    date: day
    impersonal: true
    dimensions: {branch: branch_name, region: branch.region, product_type: product}

dimensions:
  branch:
    label: {en: branch, fr: agence}
    plural: {en: branches, fr: agences}
    synonyms: [office, branch office, city, succursale, ville]
    aliases:
      Lyon: [Lyons]
      Marseille: [Marseilles]
  region:
    label: {en: region, fr: région}
    plural: {en: regions, fr: régions}
    synonyms: [regional, régional]
    aliases:
      Île-de-France: [IDF, Paris region, région parisienne]
      Auvergne-Rhône-Alpes: [AURA, Rhône-Alpes]
      Provence-Alpes-Côte d'Azur: [PACA, Provence]
      Bretagne: [Brittany]
      Normandie: [Normandy]
      Occitanie: [Occitania]
  product_type:
    label: {en: product, fr: produit}
    plural: {en: products, fr: produits}
    synonyms: [product type, type of product, product line, type de produit]
    aliases:
      Mortgage: [mortgages, mortgage loan, home loan, housing loan, crédit immobilier, prêt immobilier, immobilier]
      Consumer loan: [consumer loans, consumer credit, personal loan, crédit à la consommation, crédit conso,
        prêt personnel]
      Auto loan: [auto loans, car loan, vehicle loan, crédit auto, prêt auto]
      Business loan: [business loans, commercial loan, prêt professionnel, crédit professionnel]
      Current account: [current accounts, checking account, sight deposit, compte courant, dépôt à vue]
      Savings account: [savings accounts, savings, livret, compte d'épargne, épargne]
      Term deposit: [term deposits, time deposit, compte à terme, dépôt à terme]
  customer_segment:
    label: {en: customer segment, fr: segment de clientèle}
    plural: {en: customer segments, fr: segments de clientèle}
    synonyms: [segment, client segment, customer type, type of customer, segment client, type de client]
    aliases:
      Retail: [retail customers, individuals, particuliers]
      Private banking: [private banking customers, affluent, banque privée]
      Professional: [professionals, self-employed, professionnels, indépendants]
      SME: [SMEs, small and medium enterprises, PME]
  sector:
    label: {en: sector, fr: secteur}
    plural: {en: sectors, fr: secteurs}
    synonyms: [industry, economic sector, business sector, secteur d'activité, secteur économique]
    aliases:
      Households: [ménages]
      Construction: [builders, BTP, bâtiment]
      Trade: [commerce]
      Manufacturing: [industrie, industrie manufacturière]
      Hospitality: [hotels and restaurants, hôtellerie-restauration, hôtellerie]
      Agriculture: [farming]
  ifrs9_stage:
    label: {en: IFRS 9 stage, fr: stade IFRS 9}
    plural: {en: IFRS 9 stages, fr: stades IFRS 9}
    synonyms: [stage, IFRS9 stage, IFRS stage, staging, impairment stage, stade, stade IFRS9]
    aliases:
      Stage 1: [stade 1]
      Stage 2: [stade 2]
      Stage 3: [stade 3]
    order: [Stage 1, Stage 2, Stage 3]
    default: Stage 3
  performance:
    label: {en: performing status, fr: statut de risque}
    plural: {en: performing statuses, fr: statuts de risque}
    synonyms: [NPL flag, NPL status, loan status, status, statut, statut du prêt]
    aliases:
      Performing: [sain]
    order: [Performing, Non-performing]
    default: Non-performing
  arrears_bucket:
    label: {en: arrears bucket, fr: tranche de retard}
    plural: {en: arrears buckets, fr: tranches de retard}
    synonyms: [bucket, DPD bucket, days past due bucket, delinquency bucket, ageing bucket, aging bucket,
      tranche d'impayés, ancienneté des impayés]
    aliases:
      1-30 days: [1-30 jours]
      31-90 days: [31-90 jours]
      Over 90 days: [plus de 90 jours]
    order: [Up to date, 1-30 days, 31-90 days, Over 90 days]
    default: Over 90 days
  borrower:
    label: {en: borrower, fr: emprunteur}
    plural: {en: borrowers, fr: emprunteurs}
    synonyms: [obligor, counterparty, contrepartie, débiteur]
    personal: true
  channel:
    label: {en: channel, fr: canal}
    plural: {en: channels, fr: canaux}
    aliases:
      Mobile: [mobile app, application mobile]
      Web: [online, internet, en ligne]
      Counter: [teller, guichet]
      ATM: [cash machine, DAB, distributeur]
  transaction_type:
    label: {en: transaction type, fr: type d'opération}
    plural: {en: transaction types, fr: types d'opération}
    synonyms: [type of transaction, payment type, type de transaction, moyen de paiement]
    aliases:
      Card payment: [card payments, paiement par carte]
      Transfer: [transfers, virement]
      Direct debit: [direct debits, prélèvement]
      Cash withdrawal: [cash withdrawals, withdrawals, retrait]

columns:
  days_past_due:
    label: {en: days past due, fr: nombre de jours de retard}
    synonyms: [DPD, days overdue, days late, days in arrears, jours de retard, jours d'impayés]
    bands: [1, 31, 61, 91, 181, 361]
    worse: high
  interest_rate:
    label: {en: interest rate, fr: taux d'intérêt}
    synonyms: [loan rate, coupon, taux du prêt]
    unit: percent
    bands: [0.02, 0.03, 0.04, 0.05, 0.06]
  origination_date:
    label: {en: origination date, fr: date d'octroi}
    synonyms: [origination, grant date, date granted, octroi, date d'origine]
    unit: date

metrics:
  outstanding_balance:
    label: {en: outstanding balance, fr: encours de crédits}
    description:
      en: The principal still owed on loans at the month's end, before provisions.
      fr: Le capital restant dû en fin de mois, avant provisions.
    synonyms: [loan portfolio, loan book, portfolio, outstanding, outstanding loans, loans outstanding,
      outstanding amount, loan balance, gross loans, exposure, credit exposure, encours, encours de prêts,
      encours des prêts, encours des crédits, portefeuille de prêts, portefeuille de crédits, portefeuille,
      capital restant dû, exposition]
    fact: loans
    kind: sum
    value: balance
    unit: money
    companions: [total_disbursed, npl_ratio]
    write_offs: write_offs
    each:
      label: {en: loan balance, fr: encours par prêt}
      synonyms: [balance per loan, exposure size, encours unitaire]
      bands: [10000, 25000, 50000, 100000, 250000, 500000]
  loan_count:
    label: {en: number of loans, fr: nombre de prêts}
    description:
      en: The loans with a balance at the month's end.
      fr: Les prêts dont il reste un capital à rembourser en fin de mois.
    synonyms: [loan count, loans, active loans, live loans, number of outstanding loans, prêts, crédits,
      prêts en cours, nombre de crédits]
    fact: loans
    kind: count
    unit: count
    counts: {en: loans, fr: prêts}
  borrower_count:
    label: {en: number of borrowers, fr: nombre d'emprunteurs}
    description:
      en: The distinct customers with a loan at the month's end.
      fr: Les clients distincts ayant un prêt en fin de mois.
    synonyms: [borrowers, borrower count, emprunteurs]
    fact: loans
    kind: distinct
    value: loan.customer_id
    unit: count
    counts: {en: borrowers, fr: emprunteurs}
  avg_interest_rate:
    label: {en: average interest rate, fr: taux d'intérêt moyen}
    description:
      en: The loans' annual rate, weighted by their balance.
      fr: Le taux annuel des prêts, pondéré par leur encours.
    synonyms: [interest rate, average rate, avg interest rate, weighted average rate, weighted rate, loan rate,
      portfolio yield, yield, taux d'intérêt, taux moyen, taux moyen pondéré, rendement]
    fact: loans
    kind: ratio
    value: balance * loan.rate
    per: balance
    unit: percent
    companions: [outstanding_balance]
  npl_balance:
    label: {en: non-performing balance, fr: encours douteux}
    description:
      en: The balance of loans more than 90 days past due.
      fr: L'encours des prêts en retard de plus de 90 jours.
    synonyms: [non-performing loans, nonperforming loans, non-performing exposure, NPL balance, NPL amount, NPL stock,
      NPLs, bad loans, doubtful loans, defaulted amount, créances douteuses, prêts non performants,
      encours non performants, encours en défaut, montant des impayés]
    fact: loans
    kind: sum
    value: balance
    where: days_past_due > 90
    unit: money
    worse: high
    companions: [npl_ratio, coverage_ratio]
  npl_ratio:
    label: {en: NPL ratio, fr: taux de créances douteuses}
    description:
      en: The balance of loans more than 90 days past due, over the whole balance.
      fr: L'encours des prêts en retard de plus de 90 jours, rapporté à l'encours total.
    synonyms: [NPL, NPL rate, non-performing ratio, non-performing loan ratio, non-performing loans ratio,
      bad loan ratio, default rate, ratio NPL, taux de NPL, ratio de NPL, impayés, taux d'impayés, taux de douteux,
      ratio de créances douteuses, taux de prêts non performants, taux de défaut]
    fact: loans
    kind: ratio
    value: if(days_past_due > 90, balance, 0)
    per: balance
    unit: percent
    worse: high
    companions: [npl_balance, coverage_ratio]
  arrears_balance:
    label: {en: balance in arrears, fr: encours en retard}
    description:
      en: The balance of loans at least one day past due.
      fr: L'encours des prêts en retard d'au moins un jour.
    synonyms: [arrears, loans in arrears, past due balance, overdue balance, overdue loans, delinquent balance,
      arriérés, retards de paiement, prêts en retard]
    fact: loans
    kind: sum
    value: balance
    where: days_past_due > 0
    unit: money
    worse: high
    companions: [delinquency_rate]
  delinquency_rate:
    label: {en: delinquency rate, fr: taux de retard}
    description:
      en: The balance of loans more than 30 days past due, over the whole balance.
      fr: L'encours des prêts en retard de plus de 30 jours, rapporté à l'encours total.
    synonyms: [delinquency, delinquency ratio, arrears rate, arrears ratio, PAR30, portfolio at risk, taux d'arriérés,
      portefeuille à risque]
    fact: loans
    kind: ratio
    value: if(days_past_due > 30, balance, 0)
    per: balance
    unit: percent
    worse: high
    companions: [outstanding_balance]
  avg_days_past_due:
    label: {en: average days past due, fr: retard moyen en jours}
    description:
      en: The mean number of days past due of the loans that are late.
      fr: Le nombre moyen de jours de retard des prêts en retard.
    synonyms: [days past due, DPD, average DPD, days overdue, days late, jours de retard, retard moyen]
    fact: loans
    kind: ratio
    value: days_past_due
    per: 1
    where: days_past_due > 0
    unit: number
    worse: high
  provisions:
    label: {en: stock of provisions, fr: stock de provisions}
    description:
      en: The IFRS 9 allowance for expected credit losses at the month's end, all stages together.
      fr: Les dépréciations IFRS 9 pour pertes de crédit attendues en fin de mois, tous stades confondus.
    synonyms: [provisions, loan loss provisions, loan loss reserves, allowance, expected credit loss, ECL,
      impairment allowance, dépréciations, pertes attendues]
    fact: loans
    kind: sum
    value: provision
    unit: money
    write_offs: write_offs
    worse: high
    companions: [coverage_ratio]
  coverage_ratio:
    label: {en: coverage ratio, fr: taux de couverture}
    description:
      en: The provisions on non-performing loans, over their balance.
      fr: Les provisions des prêts douteux, rapportées à leur encours.
    synonyms: [coverage, NPL coverage, NPL coverage ratio, provision coverage, provision coverage ratio, couverture,
      ratio de couverture, taux de provisionnement]
    fact: loans
    kind: ratio
    value: provision
    per: balance
    where: days_past_due > 90
    unit: percent
    worse: low
    companions: [npl_balance]
  total_disbursed:
    label: {en: amount disbursed, fr: montant décaissé}
    description:
      en: The sum of the loans granted, dated by the disbursement.
      fr: La somme des prêts accordés, à la date du décaissement.
    synonyms: [total disbursed, disbursed, disbursements, disbursed amount, loan disbursements, amount lent, lent,
      lending, new lending, originations, loan production, décaissements, décaissé, total décaissé, montant prêté,
      production, production de crédits]
    fact: disbursements
    kind: sum
    value: amount
    unit: money
    budget: lending_budget
    each:
      label: {en: loan amount, fr: montant du prêt}
      synonyms: [loan size, ticket size, ticket, taille du prêt, montant des prêts]
      bands: [10000, 25000, 50000, 100000, 250000, 500000]
    companions: [new_loans]
  lending_budget:
    label: {en: lending budget, fr: budget de production}
    description:
      en: The amount that was to be lent in the period.
      fr: Le montant qu'il était prévu de prêter sur la période.
    synonyms: [budget, budgeted lending, lending target, lending plan, objectif de production, budget de crédits]
    fact: budget
    kind: sum
    value: amount
    unit: money
  new_loans:
    label: {en: number of new loans, fr: nombre de nouveaux prêts}
    description:
      en: The loans granted, dated by the disbursement.
      fr: Les prêts accordés, à la date du décaissement.
    synonyms: [new loans, loans granted, loans issued, loans originated, number of loans granted,
      number of loans issued, number of loans disbursed, nouveaux prêts, nouveaux crédits, prêts accordés,
      nombre de prêts accordés]
    fact: disbursements
    kind: count
    unit: count
    counts: {en: new loans, fr: nouveaux prêts}
  avg_loan_amount:
    label: {en: average loan amount, fr: montant moyen des prêts}
    description:
      en: The amount disbursed divided by the number of new loans.
      fr: Le montant décaissé divisé par le nombre de nouveaux prêts.
    synonyms: [average loan, average loan size, avg loan size, avg loan amount, mean loan amount, average ticket,
      prêt moyen, ticket moyen]
    fact: disbursements
    kind: ratio
    value: amount
    per: 1
    unit: money
    companions: [new_loans]
  write_offs:
    label: {en: amount written off, fr: montant passé en pertes}
    description:
      en: The principal written off, dated by the month's end.
      fr: Le capital passé en pertes, daté de la fin du mois.
    synonyms: [write-offs, writeoffs, written off, charge-offs, credit losses, loan losses, passages en pertes,
      pertes sur créances, créances irrécouvrables]
    fact: risk
    kind: sum
    value: written_off
    unit: money
    worse: high
    companions: [cost_of_risk]
  cost_of_risk:
    label: {en: cost of risk, fr: coût du risque}
    description:
      en: The change in provisions plus the write-offs, dated by the month's end.
      fr: La variation des provisions plus les passages en pertes, datée de la fin du mois.
    synonyms: [risk cost, impairment charge, provision charge, credit cost, charge de risque, dotations nettes]
    fact: risk
    kind: sum
    value: charge
    unit: money
    worse: high
    companions: [cost_of_risk_rate]
  cost_of_risk_rate:
    label: {en: cost of risk ratio, fr: taux de coût du risque}
    description:
      en: The cost of risk at an annual rate, over the mean of the month-end balances.
      fr: Le coût du risque annualisé, rapporté à la moyenne des encours de fin de mois.
    synonyms: [cost of risk rate, annualised cost of risk, annualized cost of risk, coût du risque annualisé,
      coût du risque sur encours]
    fact: risk
    kind: ratio
    value: charge * 12
    per: balance
    unit: percent
    worse: high
    companions: [cost_of_risk]
  deposit_balance:
    label: {en: deposit balance, fr: encours de dépôts}
    description:
      en: The balance of customers' accounts at the month's end.
      fr: Le solde des comptes des clients en fin de mois.
    synonyms: [deposits, total deposits, customer deposits, deposit base, dépôts, solde des dépôts,
      encours des dépôts, total des dépôts, dépôts de la clientèle]
    fact: deposits
    kind: sum
    value: balance
    unit: money
    each:
      label: {en: account balance, fr: solde du compte}
      synonyms: [deposit size, account size, solde par compte]
      bands: [25000, 50000, 100000, 250000]
    companions: [account_count]
  account_count:
    label: {en: number of accounts, fr: nombre de comptes}
    description:
      en: The deposit accounts that are open at the month's end.
      fr: Les comptes de dépôt ouverts en fin de mois.
    synonyms: [accounts, account count, deposit accounts, comptes, comptes de dépôt]
    fact: deposits
    kind: count
    unit: count
    counts: {en: accounts, fr: comptes}
  avg_account_balance:
    label: {en: average account balance, fr: solde moyen par compte}
    description:
      en: The deposit balance divided by the number of accounts.
      fr: L'encours de dépôts divisé par le nombre de comptes.
    synonyms: [average deposit, average deposit balance, solde moyen, dépôt moyen]
    fact: deposits
    kind: ratio
    value: balance
    per: 1
    unit: money
  customer_count:
    label: {en: number of customers, fr: nombre de clients}
    description:
      en: The distinct customers with a deposit account at the month's end. Every customer has one.
      fr: Les clients distincts ayant un compte de dépôt en fin de mois. Chaque client en a un.
    synonyms: [customers, clients, customer count, customer base, number of clients, active customers, clientèle,
      clients actifs]
    fact: deposits
    kind: distinct
    value: customer_id
    unit: count
    counts: {en: customers, fr: clients}
  new_customers:
    label: {en: number of new customers, fr: nombre de nouveaux clients}
    description:
      en: The customers who joined the bank, dated by their first month.
      fr: Les clients entrés en relation, datés de leur premier mois.
    synonyms: [new customers, new clients, customers acquired, customer acquisition, nouveaux clients,
      entrées en relation]
    fact: customers
    kind: count
    unit: count
    counts: {en: new customers, fr: nouveaux clients}
  transaction_volume:
    label: {en: value of transactions, fr: montant des transactions}
    description:
      en: The sum of customers' payments and withdrawals.
      fr: La somme des paiements et retraits des clients.
    synonyms: [transaction volume, transaction value, transaction amount, volume of transactions, payment volume,
      volume des transactions, volume de transactions, montant des opérations]
    fact: transactions
    kind: sum
    value: cents / 100
    unit: money
    companions: [transaction_count]
  transaction_count:
    label: {en: number of transactions, fr: nombre de transactions}
    description:
      en: The number of customers' payments and withdrawals.
      fr: Le nombre de paiements et de retraits des clients.
    synonyms: [transactions, transaction count, opérations, nombre d'opérations]
    fact: transactions
    kind: count
    unit: count
    counts: {en: transactions, fr: transactions}
    companions: [transaction_volume]
  avg_transaction_amount:
    label: {en: average transaction, fr: montant moyen des transactions}
    description:
      en: The value of transactions divided by their number.
      fr: Le montant des transactions divisé par leur nombre.
    synonyms: [average transaction amount, average transaction size, average transaction value, transaction moyenne,
      panier moyen]
    fact: transactions
    kind: ratio
    value: cents / 100
    per: 1
    unit: money

headlines: [outstanding_balance, total_disbursed, deposit_balance, npl_ratio, delinquency_rate, cost_of_risk_rate]

topics:
  credit_risk:
    label: {en: credit risk, fr: risque de crédit}
    synonyms: [risk, credit quality, asset quality, portfolio quality, risque, risques, qualité du portefeuille,
      qualité des actifs]
    metrics: [npl_ratio, delinquency_rate, coverage_ratio, cost_of_risk_rate, provisions, outstanding_balance]
    by: [branch, sector, product_type]
  lending:
    label: {en: lending, fr: activité de crédit}
    synonyms: [loans, loan book, loan portfolio, credit, lending business, lending activity, crédit, crédits, prêts,
      portefeuille de crédits, portefeuille de prêts]
    metrics: [total_disbursed, new_loans, outstanding_balance, avg_interest_rate, npl_ratio]
    by: [product_type, branch]
  deposits:
    label: {en: deposits, fr: dépôts}
    synonyms: [funding, deposit base, collecte, ressources]
    metrics: [deposit_balance, account_count, avg_account_balance, customer_count]
    by: [product_type, branch]
  payments:
    label: {en: payments, fr: paiements}
    synonyms: [transactions, payment activity, moyens de paiement]
    metrics: [transaction_volume, transaction_count, avg_transaction_amount]
    by: [channel, transaction_type]

examples:
  - Loan portfolio by branch Q4
  - NPL ratio by quarter in Marseille
  - Top 5 branches by amount disbursed in 2025
  - Stage 2 ratio by quarter
  - Stage migration matrix Q3
  - Roll-forward of provisions in Q3
  - NPL ratio by vintage
  - Coût du risque par secteur en 2025
  - Loan to deposit ratio by region
  - Outstanding balance by IFRS 9 stage
  - Number of transactions by channel and year
  - Encours de dépôts par produit au T3 2026
