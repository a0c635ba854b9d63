# An example. To use your own, save it as policy.yaml in the home, and give each change a new version.
format: 1
name: Example credit policy
version: "1.0"

# A ratio is one of these amounts over another: ebitda, cash_flow, facility, existing_debt, debt, interest, principal,
# debt_service, collateral_value, purchase_price, equity. Debt, interest and principal count the facility and the
# existing debt together. A ratio to an EBITDA or a cash flow of 0 or less is always a severe breach.
rules:
  - id: CP-1.01
    name: Debt service cover
    name_fr: Couverture du service de la dette
    also_called: [DSCR, debt service coverage]
    ratio: cash_flow / debt_service
    at_least: 1.25x
    severe_under: 1x
    if_divisor_is_zero: pass
    remedy: debt_service
  - id: CP-1.02
    name: Leverage
    name_fr: Levier
    ratio: debt / ebitda
    at_most: 3.5x
    severe_over: 4.5x
    remedy: debt
  - id: CP-1.03
    name: Interest cover
    name_fr: Couverture des intérêts
    also_called: [ICR, interest coverage]
    ratio: ebitda / interest
    at_least: 3x
    if_divisor_is_zero: pass
    remedy: interest
  - id: CP-1.04
    name: Loan to value
    name_fr: Prêt sur valeur
    also_called: [LTV, loan-to-value]
    ratio: facility / collateral_value
    at_most: 75%
    remedy: facility
  - id: CP-1.05
    name: Equity contribution
    name_fr: Apport en fonds propres
    also_called: [equity share, equity ratio]
    ratio: equity / purchase_price
    at_least: 30%
    remedy: equity

# One severe breach also means decline.
decline_at_breaches: 3

beneficial_owner_from: 25%
control_over: 50%

downside:
  ebitda: -20%
  cash_flow: -20%
  interest: +25%
  collateral_value: -15%
