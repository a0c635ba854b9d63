# The demo bank's quarterly credit-risk pack. Its limits are examples.
#   iris pack examples/packs/credit-risk.yaml --period 2026-Q3
format: 1
title: {en: Credit risk pack, fr: Dossier du comité des risques}
catalog: demo

sections:
  - title: {en: Portfolio movement, fr: Évolution du portefeuille}
    ask: Outstanding balance by product
    show: change
  - title: {en: Roll-forward of the book, fr: Passage de l'encours}
    ask: Roll-forward of outstanding balance
  - title: {en: Lending against budget, fr: Production et budget}
    ask: Amount disbursed against budget by region
  - title: {en: Arrears, fr: Retards de paiement}
    ask: Delinquency rate and balance in arrears by quarter
  - title: {en: NPL and coverage, fr: Douteux et couverture}
    ask: NPL ratio and coverage ratio by quarter
  - title: {en: NPL by branch, fr: Douteux par agence}
    ask: NPL ratio by branch
  - title: {en: IFRS 9 stages, fr: Stades IFRS 9}
    ask: Outstanding balance and provisions by IFRS 9 stage
    show: change
  - title: {en: Stage migration, fr: Migrations entre stades}
    ask: Stage migration matrix by outstanding balance
  - title: {en: Roll-forward of provisions, fr: Passage des provisions}
    ask: Roll-forward of provisions
  - title: {en: Cost of risk, fr: Coût du risque}
    ask: Cost of risk and cost of risk ratio by quarter
  - title: {en: Vintages, fr: Millésimes}
    ask: Vintage curves
  - title: {en: Concentration, fr: Concentration}
    ask: Outstanding balance by sector excluding Households
  # This names customers, so it is withheld from anyone without the right to records.
  - title: {en: Largest exposures, fr: Principales expositions}
    ask: Top 10 borrowers
  - title: {en: Deposits, fr: Dépôts}
    ask: Deposits by branch
    show: change

limits:
  - title: {en: NPL ratio, fr: Taux de créances douteuses}
    ask: NPL ratio
    max: 3%
    watch: 2.5%
  - title: {en: NPL ratio of any branch, fr: Taux de douteux par agence}
    ask: NPL ratio by branch
    max: 8%
    watch: 6%
  - title: {en: Coverage ratio, fr: Taux de couverture}
    ask: Coverage ratio
    min: 40%
    watch: 45%
  - title: {en: Delinquency rate, fr: Taux de retard}
    ask: Delinquency rate
    max: 4%
    watch: 3.5%
  - title: {en: Stage 2 share of the book, fr: Part du stade 2}
    ask: Outstanding balance by IFRS 9 stage
    share_of: Stage 2
    max: 8%
    watch: 6%
  - title: {en: Migration from stage 1 to stage 2, fr: Migration du stade 1 au stade 2}
    ask: Outstanding balance moved from stage 1 to stage 2
    max: 2%
    watch: 1.5%
  - title: {en: Cost of risk ratio, fr: Taux de coût du risque}
    ask: Cost of risk ratio
    max: 90bp
    watch: 70bp
  - title: {en: Largest sector's share of business lending, fr: Part du premier secteur (hors ménages)}
    ask: Outstanding balance by sector excluding Households
    share_of_top: 1
    max: 30%
    watch: 25%
  - title: {en: Top 10 borrowers' share of the book, fr: Part des 10 premiers emprunteurs}
    ask: Share of the top 10 borrowers
    max: 5%
    watch: 4%
  - title: {en: Deposit base, fr: Base de dépôts}
    ask: Deposits
    min: 660m
    watch: 700m
