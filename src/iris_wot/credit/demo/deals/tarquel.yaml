# Synthetic: no such companies or people exist. Its debt is too high, and a large stake leads to nobody.
borrower: Tarquel Invest
target: Hôtels Maravane
currency: EUR
ebitda: 5200000
cash_flow: 3300000
facility: {amount: 19500000, annual_interest: 1370000, annual_principal: 1300000}
existing_debt: {amount: 6000000, annual_interest: 330000, annual_principal: 600000}
collateral_value: 24000000
purchase_price: 28500000
equity: 9000000
owners:
  - {holder: Founder H, kind: person, of: Tarquel Invest, percent: 40, kyc: expired}
  - {holder: Partner J, kind: person, of: Tarquel Invest, percent: 25, kyc: verified}
  - {holder: Ondrel Nominees, kind: company, of: Tarquel Invest, percent: 35}
