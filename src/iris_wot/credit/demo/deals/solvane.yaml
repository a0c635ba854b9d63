# Synthetic: no such companies or people exist. Leverage is over its limit, and one owner by control is not verified.
borrower: Solvane Groupe
target: Transports Kerlivet
currency: EUR
ebitda: 8000000
cash_flow: 6100000
facility: {amount: 21600000, annual_interest: 1300000, annual_principal: 2160000}
existing_debt: {amount: 7000000, annual_interest: 310000, annual_principal: 700000}
collateral_value: 31000000
purchase_price: 33000000
equity: 11400000
owners:
  - {holder: Founder D, kind: person, of: Solvane Groupe, percent: 62, kyc: verified}
  - {holder: Manager E, kind: person, of: Solvane Groupe, percent: 6, kyc: verified}
  - {holder: Brisel Capital, kind: company, of: Solvane Groupe, percent: 32}
  - {holder: Investor F, kind: person, of: Brisel Capital, percent: 65, kyc: pending}
  - {holder: Investor G, kind: person, of: Brisel Capital, percent: 35, kyc: verified}
