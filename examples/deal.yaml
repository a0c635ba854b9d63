# A made-up deal. Run it with: iris memo examples/deal.yaml
borrower: Orvelle Holding
target: Papeteries Lumance
currency: EUR
ebitda: 12000000          # of both companies, after the deal
cash_flow: 8600000        # what is left to service debt
facility:
  amount: 30100000
  annual_interest: 1800000
  annual_principal: 3000000
existing_debt:            # write 0 where there is none: an amount that is left out is missing, not zero
  amount: 12000000
  annual_interest: 540000
  annual_principal: 1200000
collateral_value: 44000000
purchase_price: 46000000
equity: 15900000
owners:                   # who holds what percent of which company
  - {holder: Founder K, kind: person, of: Orvelle Holding, percent: 64, kyc: verified}
  - {holder: Nerval Partners, kind: company, of: Orvelle Holding, percent: 36}
  - {holder: Investor L, kind: person, of: Nerval Partners, percent: 75, kyc: pending}
  - {holder: Investor M, kind: person, of: Nerval Partners, percent: 25, kyc: verified}
