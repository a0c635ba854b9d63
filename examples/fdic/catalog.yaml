format: 1
name: fdic
title: {en: US bank deposits by branch, fr: Dépôts des banques américaines par agence}
source: Federal Deposit Insurance Corporation, Summary of Deposits, at 30 June of each year
currency: USD
as_of: 2023-06-30

tables:
  # DEPDOM, DEPSUM and ASSET are a bank's totals repeated on each of its branches, so they are left out.
  office:
    file: sod_*.csv*
    key: [survey_year, cert, number]
    columns:
      survey_year: {type: integer, header: YEAR}
      cert: integer
      number: {type: integer, header: BRNUM}
      bank_name: {type: text, header: NAMEFULL}
      state: {type: text, header: STNAMEBR}
      thousands: {type: decimal, header: DEPSUMBR}

facts:
  deposits:
    table: office
    kind: stock
    date: make_date(survey_year, 6, 30)
    dimensions: {bank: bank_name, state: state}
    keys: {bank: cert}

dimensions:
  bank:
    label: {en: bank, fr: banque}
    plural: {en: banks, fr: banques}
    key_label: CERT
    synonyms: [institution, lender, établissement]
    aliases:
      "Jpmorgan Chase Bank, National Association": [JPMorgan, JP Morgan, JPMorgan Chase, JP Morgan Chase, Chase]
      "Bank of America, National Association": [Bank of America, BofA]
      "Wells Fargo Bank, National Association": [Wells Fargo]
      "Citibank, National Association": [Citibank, Citi]
      U.S. Bank National Association: [U.S. Bank, US Bank]
      "PNC Bank, National Association": [PNC, PNC Bank]
      Truist Bank: [Truist]
      Silicon Valley Bank: [SVB]
  state:
    label: {en: state, fr: État}
    plural: {en: states, fr: États}
    synonyms: [territory, US state, state or territory, states or territories, states and territories, territoire]
    aliases:
      American Samoa: [Samoa américaines]
      California: [Californie]
      District Of Columbia: [DC, Washington DC, Washington D.C., District de Columbia]
      Federated States Of Micronesia: [Micronesia, Micronésie]
      Florida: [Floride]
      Georgia: [Géorgie]
      Hawaii: [Hawaï]
      Louisiana: [Louisiane]
      Marshall Islands: [Îles Marshall]
      New Mexico: [Nouveau-Mexique]
      New York: [New York State, État de New York]
      North Carolina: [Caroline du Nord]
      North Dakota: [Dakota du Nord]
      Northern Mariana Islands: [Northern Marianas, Îles Mariannes du Nord]
      Palau: [Palaos]
      Pennsylvania: [Pennsylvanie]
      Puerto Rico: [Porto Rico]
      South Carolina: [Caroline du Sud]
      South Dakota: [Dakota du Sud]
      Virgin Islands Of The U.S.: [Virgin Islands, US Virgin Islands, U.S. Virgin Islands, Îles Vierges américaines]
      Virginia: [Virginie]
      Washington: [Washington State, État de Washington]
      West Virginia: [Virginie-Occidentale]

metrics:
  deposit_balance:
    label: {en: deposit balance, fr: encours de dépôts}
    description:
      en: The deposits booked at branches on 30 June. Main offices also hold the deposits that are booked centrally.
      fr: Les dépôts comptabilisés en agence au 30 juin. Les sièges portent aussi les dépôts comptabilisés en central.
    synonyms: [deposits, total deposits, deposit base, deposit volume, deposits held, dépôts, solde des dépôts,
      encours des dépôts, montant des dépôts, total des dépôts]
    fact: deposits
    kind: sum
    value: thousands * 1000
    unit: money
    companions: [branch_count]
  branch_count:
    label: {en: number of branches, fr: "nombre d'agences"}
    description:
      en: The number of offices on 30 June, main offices included.
      fr: Le nombre d'agences au 30 juin, sièges compris.
    synonyms: [branch count, branches, bank branches, offices, number of offices, branch network, agences,
      agences bancaires, succursales, nombre de succursales, guichets]
    fact: deposits
    kind: count
    unit: count
    counts: {en: branches, fr: agences}
  bank_count:
    label: {en: number of banks, fr: nombre de banques}
    description:
      en: The number of distinct banks, by FDIC certificate, with at least one office on 30 June.
      fr: Le nombre de banques distinctes, par certificat FDIC, ayant au moins une agence au 30 juin.
    synonyms: [bank count, banks, distinct banks, number of institutions, banques, "nombre d'établissements"]
    fact: deposits
    kind: distinct
    value: cert
    unit: count
    counts: {en: banks, fr: banques}

examples:
  - Top 10 states by deposits
  - Number of branches by year
  - Top 5 banks by deposits in Texas
  - Nombre de banques par État en 2022
