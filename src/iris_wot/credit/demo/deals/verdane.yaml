# Synthetic: no such companies or people exist. It passes every rule.
borrower: Verdane Participations
target: Fromageries Ombrelle
currency: EUR
ebitda: 6400000
cash_flow: 4700000
facility: {amount: 14000000, annual_interest: 770000, annual_principal: 1750000}
existing_debt: {amount: 3200000, annual_interest: 130000, annual_principal: 400000}
collateral_value: 21500000
purchase_price: 23000000
equity: 9000000
owners:
  - {holder: Founder A, kind: person, of: Verdane Participations, percent: 55, kyc: verified}
  - {holder: Verdane Famille, kind: company, of: Verdane Participations, percent: 45}
  - {holder: Heir B, kind: person, of: Verdane Famille, percent: 60, kyc: verified}
  - {holder: Heir C, kind: person, of: Verdane Famille, percent: 40, kyc: verified}
