format: 1
name: fdic
title: {en: Deposits of FDIC-insured US banks, fr: Dépôts des banques américaines assurées par la FDIC}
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
      office_id: {type: integer, header: UNINUMBR}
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
    # Unlike its number within its bank, this stays with a branch that is sold.
    record: {key: office_id, label: {en: branch, fr: agence}, plural: {en: branches, fr: agences}}

dimensions:
  bank:
    label: {en: bank, fr: banque}
    plural: {en: banks, fr: banques}
    key_label: CERT
    synonyms: [institution, banking institution, financial institution, lender, établissement]
    aliases:
      "Jpmorgan Chase Bank, National Association": [JPMorgan, JP Morgan, JPMorgan Chase, JP Morgan Chase, JP Morgan Chase Bank, Chase, Chase Bank]
      "Bank of America, National Association": [Bank of America, BofA]
      "Wells Fargo Bank, National Association": [Wells Fargo]
      "Citibank, National Association": [Citibank, Citi]
      U.S. Bank National Association: [U.S. Bank, US Bank]
      "PNC Bank, National Association": [PNC, PNC Bank]
      Truist Bank: [Truist]
      Silicon Valley Bank: [SVB]
      Goldman Sachs Bank Usa: [Goldman Sachs, Goldman Sachs Bank, Goldman]
      "Fifth Third Bank, National Association": [Fifth Third]
      The Huntington National Bank: [Huntington National]
      Manufacturers and Traders Trust Company: [M&T Bank, M&T]
      Comerica Bank: [Comerica]
      Synovus Bank: [Synovus]
      "Santander Bank, N.A.": [Santander]
      "Zions Bancorporation, N.A.": [Zions]
  state:
    label: {en: state, fr: État}
    plural: {en: states, fr: États}
    synonyms: [territory, US state, state or territory, states or territories, states and territories, territoire]
    aliases:
      Alabama: [AL]
      Alaska: [AK]
      American Samoa: [Samoa américaines]
      Arizona: [AZ]
      Arkansas: [AR]
      California: [Californie, CA]
      Colorado: [CO]
      Connecticut: [CT]
      Delaware: [DE]
      District Of Columbia: [DC, Washington DC, Washington D.C., District de Columbia]
      Federated States Of Micronesia: [Micronesia, Micronésie]
      Florida: [Floride, FL]
      Georgia: [Géorgie, GA]
      Hawaii: [Hawaï, HI]
      Idaho: [ID]
      Illinois: [IL]
      Indiana: [IN]
      Iowa: [IA]
      Kansas: [KS]
      Kentucky: [KY]
      Louisiana: [Louisiane]
      Maine: [ME]
      Marshall Islands: [Îles Marshall]
      Maryland: [MD]
      Massachusetts: [MA]
      Michigan: [MI]
      Minnesota: [MN]
      Mississippi: [MS]
      Missouri: [MO]
      Montana: [MT]
      Nebraska: [NE]
      Nevada: [NV]
      New Hampshire: [NH]
      New Jersey: [NJ]
      New Mexico: [Nouveau-Mexique, NM]
      New York: [New York State, État de New York, NY]
      North Carolina: [Caroline du Nord, NC]
      North Dakota: [Dakota du Nord, ND]
      Northern Mariana Islands: [Northern Marianas, Îles Mariannes du Nord]
      Ohio: [OH]
      Oklahoma: [OK]
      Oregon: [OR]
      Palau: [Palaos]
      Pennsylvania: [Pennsylvanie, PA]
      Puerto Rico: [Porto Rico, PR]
      Rhode Island: [RI]
      South Carolina: [Caroline du Sud, SC]
      South Dakota: [Dakota du Sud, SD]
      Tennessee: [TN]
      Texas: [TX]
      Utah: [UT]
      Vermont: [VT]
      Virgin Islands Of The U.S.: [Virgin Islands, US Virgin Islands, U.S. Virgin Islands, Îles Vierges américaines]
      Virginia: [Virginie, VA]
      Washington: [Washington State, État de Washington, WA]
      West Virginia: [Virginie-Occidentale, WV]
      Wisconsin: [WI]
      Wyoming: [WY]

metrics:
  deposit_balance:
    label: {en: deposit balance, fr: encours de dépôts}
    description:
      en: The deposits booked at branches on 30 June. Main offices also hold the deposits that are booked centrally.
      fr: Les dépôts comptabilisés en agence au 30 juin. Les sièges portent aussi les dépôts comptabilisés en central.
    synonyms: [deposits, total deposits, deposit base, deposit volume, deposits held, bank deposits, branch deposits, deposit holdings,
      dépôts bancaires, dépôts, solde des dépôts,
      encours des dépôts, montant des dépôts, total des dépôts]
    fact: deposits
    kind: sum
    value: thousands * 1000
    unit: money
    companions: [branch_count]
    each:
      label: {en: deposits per branch, fr: dépôts par agence}
      synonyms: [deposit size, branch size, branch deposits, taille de l'agence]
  branch_count:
    label: {en: number of branches, fr: "nombre d'agences"}
    description:
      en: The number of offices on 30 June, main offices included.
      fr: Le nombre d'agences au 30 juin, sièges compris.
    synonyms: [branch count, branches, bank branches, offices, number of offices, branch network, branch offices, branch locations,
      locations, branch footprint, agences,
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
    synonyms: [bank count, banks, distinct banks, number of institutions, institutions, lenders, active banks, banques,
      établissements, "nombre d'établissements"]
    fact: deposits
    kind: distinct
    value: cert
    unit: count
    counts: {en: banks, fr: banques}

headlines: [deposit_balance, branch_count, bank_count]

topics:
  network:
    label: {en: branch network, fr: réseau d'agences}
    synonyms: [network, réseau]
    metrics: [branch_count, bank_count, deposit_balance]

examples:
  - Top 10 states by deposits
  - Number of branches by year
  - Top 5 banks by deposits in Texas
  - Nombre de banques par État en 2022
