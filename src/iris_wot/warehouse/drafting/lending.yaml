# What a loan tape's columns can mean. A `lending.yaml` in the home adds to it: see docs/import.md.
#
# A heading has a meaning if its words are those of one of `en`, `fr` or `headings`, in any order, once abbreviations
# are written out and fillers are dropped. `en` and `fr` are also what a question can call the column, and the first of
# each is its label. `words` are for questions alone, and `headings` for headings alone.

abbreviations:
  amt: amount
  amnt: amount
  mt: montant
  mnt: montant
  bal: balance
  dt: date
  d: date
  cur: current
  curr: current
  os: outstanding
  outstandings: outstanding
  prncp: principal
  prin: principal
  princ: principal
  orig: original
  int: interest
  ir: interest rate
  rt: rate
  tx: taux
  prov: provision
  provisions: provision
  coll: collateral
  val: value
  gr: gross
  appv: approved
  disb: disbursement
  chg: charge
  chargeoff: charge off
  writeoff: write off
  mat: maturity
  ind: indicator
  flg: flag
  cust: customer
  ifrs9: ifrs 9
  nb: nombre
  tot: total
  lim: limit
  lmt: limit
  rsv: reserve
  stat: status
  sts: status
  ln: loan
  jrs: jours
  gca: carrying amount

fillers: [loan, pret, credit, account, current, actuel, gross, brut, amount, montant, value, ifrs, "9", closing, eop, eom]

meanings:
  balance:
    holds: money
    kind: stock
    en: [outstanding balance, balance, outstanding, outstanding amount, amount outstanding, loan balance, current balance,
      outstanding principal, principal outstanding, principal balance, remaining balance, remaining principal,
      unpaid principal, unpaid principal balance, UPB, carrying amount, gross carrying amount, drawn balance]
    fr: [encours, capital restant dû, CRD, solde, encours brut, restant dû, solde restant dû, encours de crédits]
    headings: [total balance, total outstanding, actual upb, book balance, book value, ledger balance, drawn,
      outstanding principal balance, out principal, out balance, encours total, encours bilan, encours fin mois, capital restant, ending balance,
      pool balance]
    words: [loan portfolio, loan book, pool balance, pool, portfolio, book, gross loans, gross loan portfolio, loans outstanding, portefeuille,
      portefeuille de prêts, portefeuille de crédits, encours de prêts, encours des prêts]
    instead: exposure
  exposure:
    holds: money
    kind: stock
    en: [exposure, EAD, exposure at default, credit exposure]
    fr: [exposition, exposition au défaut]
    headings: [total exposure]
    instead: balance
  lent:
    holds: money
    kind: stock
    en: [original amount, loan amount, amount granted, original balance, original principal, initial amount,
      amount financed, amount approved, amount disbursed, funded amount, origination amount]
    fr: [montant initial, montant accordé, montant octroyé, montant du prêt, montant emprunté, montant financé,
      capital initial, capital emprunté, "montant d'origine", montant décaissé, montant du crédit]
    headings: [amount lent, credit amount, disbursement, disbursal, original upb, sanctioned, amount borrowed, advance,
      originated amount, principal disbursed, initial balance, initial principal, nominal, montant prete, montant debloque, montant octroi]
    words: [loan size]
  provision:
    holds: money
    kind: stock
    worse: high
    en: [provisions, provision, ECL, expected credit loss, loss allowance, allowance, impairment allowance,
      loan loss provisions]
    fr: [provisions, dépréciations, dépréciation, pertes attendues]
    headings: [impairment, ecl provision, provision balance, stock provision, loss provision, loss reserve, reserve]
    words: [reserves, loan loss reserves]
  limit:
    holds: money
    kind: stock
    en: [credit limit, limit, approved limit, authorised limit, facility limit, commitment]
    fr: [plafond, limite, autorisation, montant autorisé]
    headings: [limit balance, authorized limit, committed]
  collateral:
    holds: money
    kind: stock
    en: [collateral value, collateral, property value, security value]
    fr: [valeur de la garantie, garanties, garantie, valeur du bien, valeur des garanties]
    headings: [valuation, appraised value, appraisal value, property valuation, valeur surete]
  overdue:
    holds: money
    kind: stock
    worse: high
    en: [arrears, arrears amount, amount past due, overdue amount, amount in arrears, arrears balance]
    fr: [impayés, montant impayé, montant des impayés, arriérés]
  written_off:
    holds: money
    worse: high
    en: [write-offs, amount written off, charge-offs, amount charged off, charge-off amount, write-off amount]
    fr: [passages en perte, montant passé en perte]
    headings: [charge off principal, write off principal, charged off principal]
  rate:
    holds: percent
    en: [interest rate, rate, coupon, nominal rate, annual rate, note rate, loan rate]
    fr: ["taux d'intérêt", taux, taux nominal, taux client, taux annuel]
    headings: [annual interest rate, contractual rate, coupon rate, customer rate, client rate, all in rate, taux contractuel, taux interest]
  ltv:
    holds: percent
    steep: true
    bands: [0.5, 0.6, 0.7, 0.8, 0.9, 1]
    worse: high
    en: [LTV, loan to value, loan-to-value ratio, LTV ratio]
    fr: [LTV, quotité, quotité de financement]
  arrears:
    holds: number
    bands: [1, 30, 60, 90]
    worse: high
    en: [days past due, DPD, days overdue, days late, days in arrears, days delinquent]
    fr: [nombre de jours de retard, jours de retard, "jours d'impayés", "jours d'impayé", "jours d'arriérés"]
    headings: [dpd days, delinquency days, nombre jours impaye, nombre jours impayes, number days past due]
  term:
    holds: number
    en: [term, duration, tenor, loan term, original term]
    fr: [durée, durée initiale, durée du prêt]
    fillers: [months, month, mois, mths, m, in, en]
  score:
    holds: number
    en: [credit score, FICO, FICO score, bureau score]
    fr: [score de crédit, score FICO]
  default:
    holds: flag
    en: [default flag, default]
    fr: [indicateur de défaut, défaut]
    headings: [defaulted, defaults]
    fillers: [flag, indicator, is, in, en, top, status, statut, yn, y, "n", o, payment, next, month]
  npl:
    holds: flag
    en: [NPL flag, non-performing flag]
    fr: [indicateur de créance douteuse]
    headings: [npl, npe, non performing, nonperforming, douteux, creance douteuse]
    fillers: [flag, indicator, is, top, status]
  stage:
    holds: group
    en: [stage, IFRS 9 stage, staging, impairment stage]
    fr: [stade, stade IFRS 9]
    headings: [ecl stage, bucket ifrs 9, strate, etape ifrs 9]
  grade:
    holds: group
    en: [grade, rating, risk grade, credit grade, internal rating, risk rating, credit rating, risk class]
    fr: [notation, note, note interne, notation interne, cotation, classe de risque]
    headings: [internal grade, rating grade, note risque]
  bucket:
    holds: group
    en: [arrears bucket, delinquency bucket, ageing bucket, aging bucket, arrears band]
    fr: [tranche de retard, "tranche d'impayés"]
    headings: [dpd bucket, dpd band, days past due, days past due bucket, dpd]
  status:
    holds: group
    en: [status, loan status]
    fr: [statut, état, statut du prêt]
    headings: [mis status, performance status, performing status, situation, statut risque]
    fillers: [code, cd]
  borrower:
    holds: party
    en: [borrower, customer, client, obligor, counterparty, debtor]
    fr: [emprunteur, client, contrepartie, débiteur]
  reporting:
    holds: date
    en: [reporting date, as of date, snapshot date]
    fr: ["date d'arrêté"]
    headings: [as of, as at, asof, cut off, cutoff, pool cut off, report, reference, data, extract, extraction,
      business, position, balance date, end period, end month, situation, observation, monthly reporting period]
    fillers: [date, month, mois, period]
  origination:
    holds: date
    en: [origination date, origination, issue date, date granted, grant date]
    fr: ["date d'octroi", octroi, "date d'origine", date de mise en place]
    headings: [originated, original date, issue, issued, granted, opened, open, opening, start, started, booking, booked,
      approval, approved, disbursement, disbursal, disbursed, drawdown, funding, funded, inception, completion, financement, signing, contract date,
      agreement signing, board approval, loan date, vintage, cohort, debut, ouverture, deblocage, decaissement,
      souscription, signature, realisation, accord, production, effet, millesime, generation]
    fillers: [date, month, mois, "on", at, le, quarter, trimestre, yyyymm]
  maturity:
    holds: date
    en: [maturity date, maturity]
    fr: ["date d'échéance", échéance, date de fin]
    headings: [end date, expiry, expiration, final maturity, final due, last repayment, echeance finale, maturite, derniere echeance]
    fillers: [date, month, mois]

# What is worked out from those columns, with the words that ask for it.
measures:
  default_count:
    worse: high
    en: [number of defaults, defaults, default count]
    fr: [nombre de défauts, défauts]
  default_rate:
    worse: high
    en: [default rate, default ratio, rate of default, bad rate, default frequency]
    fr: [taux de défaut, taux de défaillance]
  npl_balance:
    worse: high
    en: [non-performing balance, NPL balance, NPL amount, NPL stock, NPLs, non-performing loans,
      non-performing exposure, defaulted balance, balance in default, defaulted amount, amount in default]
    fr: [encours douteux, créances douteuses, encours en défaut, encours non performants]
  npl_ratio:
    worse: high
    en: [NPL ratio, NPL, NPL rate, NPE ratio, non-performing ratio, non-performing loan ratio]
    fr: [taux de créances douteuses, taux de douteux, taux de NPL, ratio NPL, ratio de NPL]
  arrears_balance:
    worse: high
    en: [balance in arrears, past due balance, overdue balance, delinquent balance]
    fr: [encours en retard, encours en impayé]
  delinquency_rate:
    worse: high
    en: [delinquency rate, delinquency ratio, delinquency, PAR30, portfolio at risk]
    fr: [taux de retard, portefeuille à risque]
  provision_rate:
    en: [provision rate, provisioning rate, ECL rate, provision ratio]
    fr: [taux de provisionnement]
  coverage_ratio:
    worse: low
    en: [coverage ratio, coverage, provision coverage, provision coverage ratio, ECL coverage, coverage rate,
      reserve coverage, allowance coverage]
    fr: [taux de couverture, couverture, ratio de couverture]
  utilisation:
    en: [utilisation, utilization, utilisation rate, utilization rate, limit utilisation, credit utilisation,
      credit utilization]
    fr: ["taux d'utilisation"]
  ltv:
    worse: high
    en: [LTV, loan to value, loan-to-value ratio, LTV ratio]
    fr: [LTV, quotité, quotité de financement]

# Patterns over the words of a value.
values:
  default: (in |en )?(default(ed)?|defaut)|(charged?|chg|written|write) ?off|non ?(performing|accrual)|bad|mauvais|npl|npe|doubtful|loss|douteux( compromis)?|compromis|contentieux|(passe en )?pertes?
  sound: good|bon|accruing|current|performing|up to date|active?|actif|open|live|regular|normal|standard|sains?|a jour|en cours|(fully )?(re)?paid( off| in full)?|p ?i ?f|prepaid|closed|settled|matured|rembourse|solde|clos|cloture
  actual: actuals?|act|real|reel(le)?s?|realise(e)?s?|realisations?
  budget: budget(ed|e|s)?|bud|plan(ned)?|targets?|objectifs?
  forecast: (re)?forecasts?|fcst|previsions?|previsionnel|estimates?|atterrissage
  debit: d|dr|db|debit
  credit: c|cr|credit
