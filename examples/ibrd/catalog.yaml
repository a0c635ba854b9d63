format: 1
name: ibrd
title: {en: World Bank IBRD loans, fr: Prêts de la BIRD (Banque mondiale)}
source: World Bank, IBRD Statement of Loans at 30 November 2020
currency: USD
as_of: 2020-11-30

tables:
  loan:
    file: ibrd-statement-of-loans*.csv*
    key: [end_of_period, loan_number]
    columns:
      end_of_period: date
      loan_number: text
      region: text
      country: text
      loan_type: text
      loan_status: text
      undisbursed_amount: decimal
      disbursed_amount: decimal
      due_to_ibrd: decimal
      original_principal_amount: decimal
      board_approval_date: date

facts:
  loans:
    table: loan
    kind: stock
    date: end_of_period
    record: {key: loan_number, label: {en: loan, fr: prêt}, plural: {en: loans, fr: prêts}}
    columns: {original_principal: original_principal_amount, approval_date: board_approval_date}
    originated: approval_date
    dimensions: {region: region, country: country, loan_type: loan_type, loan_status: loan_status}

dimensions:
  region:
    label: {en: region, fr: région}
    plural: {en: regions, fr: régions}
    synonyms: [regional, regionally, world region, lending region, régional, régionale, régionaux]
    aliases:
      AFRICA EAST: [East Africa, Afrique de l'Est]
      AFRICA WEST: [West Africa, Afrique de l'Ouest]
      EAST ASIA AND PACIFIC: [East Asia, East Asia and the Pacific, EAP, Asie de l'Est et Pacifique, Asie de l'Est]
      EUROPE AND CENTRAL ASIA: [ECA, Europe et Asie centrale]
      LATIN AMERICA AND CARIBBEAN: [Latin America, Latin America and the Caribbean, LAC, LatAm, Amérique latine et Caraïbes, Amérique latine]
      MIDDLE EAST AND NORTH AFRICA: [MENA, Moyen-Orient et Afrique du Nord]
      SOUTH ASIA: [Asie du Sud]
  country:
    label: {en: country, fr: pays}
    plural: {en: countries, fr: pays}
    synonyms: [nation, borrowing country, borrower country, borrower, pays emprunteur]
    aliases:
      Albania: [Albanie]
      Algeria: [Algérie]
      Antigua and Barbuda: [Antigua-et-Barbuda]
      Argentina: [Argentine]
      Armenia: [Arménie]
      Australia: [Australie]
      Austria: [Autriche]
      Azerbaijan: [Azerbaïdjan]
      "Bahamas, The": [Bahamas]
      Barbados: [Barbade]
      Belarus: [Biélorussie]
      Belgium: [Belgique]
      Bolivia: [Bolivie]
      Bosnia and Herzegovina: [Bosnia, Bosnie, Bosnie-Herzégovine]
      Brazil: [Brésil]
      Bulgaria: [Bulgarie]
      Cabo Verde: [Cape Verde, Cap-Vert]
      Cameroon: [Cameroun]
      Chad: [Tchad]
      Chile: [Chili]
      China: [Chine]
      Colombia: [Colombie]
      "Congo, Democratic Republic of": [DRC, DR Congo, Democratic Republic of the Congo, Democratic Republic of Congo, RDC, République démocratique du Congo, Congo-Kinshasa]
      "Congo, Republic of": [Republic of the Congo, Republic of Congo, République du Congo, Congo-Brazzaville]
      Cote d'Ivoire: [Ivory Coast]
      Croatia: [Croatie]
      Cyprus: [Chypre]
      Czech Republic: [Czechia, République tchèque, Tchéquie]
      Denmark: [Danemark]
      Dominica: [Dominique]
      Dominican Republic: [République dominicaine]
      Ecuador: [Équateur]
      "Egypt, Arab Republic of": [Egypt, Égypte]
      El Salvador: [Salvador]
      Estonia: [Estonie]
      Eswatini: [Swaziland]
      Ethiopia: [Éthiopie]
      Fiji: [Fidji]
      Finland: [Finlande]
      Georgia: [Géorgie]
      Greece: [Grèce]
      Grenada: [Grenade]
      Guinea: [Guinée]
      Hungary: [Hongrie]
      Iceland: [Islande]
      India: [Inde]
      Indonesia: [Indonésie]
      "Iran, Islamic Republic of": [Iran]
      Iraq: [Irak]
      Ireland: [Irlande]
      Italy: [Italie]
      Jamaica: [Jamaïque]
      Japan: [Japon]
      Jordan: [Jordanie]
      "Korea, Republic of": [Korea, South Korea, Corée, Corée du Sud]
      Latvia: [Lettonie]
      Lebanon: [Liban]
      Lithuania: [Lituanie]
      Malaysia: [Malaisie]
      Malta: [Malte]
      Mauritania: [Mauritanie]
      Mauritius: [Maurice]
      Mexico: [Mexique]
      Moldova: [Moldavie]
      Mongolia: [Mongolie]
      Morocco: [Maroc]
      Myanmar: [Burma, Birmanie]
      Namibia: [Namibie]
      Netherlands: [Pays-Bas]
      New Zealand: [Nouvelle-Zélande]
      North Macedonia: [Macedonia, Macédoine du Nord]
      Norway: [Norvège]
      Papua New Guinea: [Papouasie-Nouvelle-Guinée]
      Peru: [Pérou]
      Poland: [Pologne]
      Romania: [Roumanie]
      Russian Federation: [Russia, Russie]
      Serbia: [Serbie]
      Singapore: [Singapour]
      Slovak Republic: [Slovakia, Slovaquie]
      Slovenia: [Slovénie]
      South Africa: [Afrique du Sud]
      Spain: [Espagne]
      St. Kitts and Nevis: [Saint Kitts and Nevis, Saint-Christophe-et-Niévès]
      St. Lucia: [Saint Lucia, Sainte-Lucie]
      St. Vincent and the Grenadines: [Saint Vincent and the Grenadines, Saint-Vincent-et-les Grenadines]
      Sudan: [Soudan]
      Syrian Arab Republic: [Syria, Syrie]
      "Taiwan, China": [Taiwan]
      Tanzania: [Tanzanie]
      Thailand: [Thaïlande]
      Timor-Leste: [East Timor, Timor oriental]
      Trinidad and Tobago: [Trinité-et-Tobago]
      Tunisia: [Tunisie]
      Turkey: [Türkiye, Turquie]
      Uganda: [Ouganda]
      Uzbekistan: [Ouzbékistan]
      "Venezuela, Republica Bolivariana de": [Venezuela]
      Vietnam: [Viet Nam]
      "Yugoslavia, former": [Yugoslavia, Yougoslavie]
      Zambia: [Zambie]
  loan_type:
    label: {en: loan type, fr: type de prêt}
    plural: {en: loan types, fr: types de prêt}
    synonyms: [type, type of loan, kind of loan, instrument, catégorie de prêt]
    # NPL is a non-pool loan here. Nothing in this data says that a loan is non-performing.
    aliases:
      NPL: [non-pool]
      CPL: [currency pool]
      FSL: [fixed spread]
  loan_status:
    label: {en: loan status, fr: statut du prêt}
    plural: {en: loan statuses, fr: statuts de prêt}
    synonyms: [status, statut, statut de prêt, état du prêt]
    aliases:
      Approved: [approuvé]
      Disbursing: [en cours de décaissement]
      Disbursing&Repaying: [disbursing and repaying, en cours de décaissement et de remboursement]
      Effective: [en vigueur]
      Fully Cancelled: [fully canceled, cancelled, canceled, entièrement annulé, totalement annulé]
      Fully Disbursed: [entièrement décaissé, totalement décaissé]
      Fully Repaid: [repaid in full, fully paid back, paid off, entièrement remboursé, totalement remboursé]
      Fully Transferred: [entièrement transféré]
      Repaying: [in repayment, being repaid, en cours de remboursement]
      Signed: [signé]
      Terminated: [résilié]

columns:
  original_principal:
    label: {en: original principal, fr: capital initial}
    synonyms: [original principal amount, original amount, loan size, loan amount, montant initial, montant du prêt]
    unit: money
  approval_date:
    label: {en: approval date, fr: date d'approbation}
    synonyms: [approval, board approval, board approval date, origination, origination date, approbation]
    unit: date

metrics:
  outstanding_balance:
    label: {en: outstanding balance, fr: encours}
    description:
      en: The amount due to IBRD at the statement date.
      fr: Le montant dû à la BIRD à la date du relevé.
    synonyms: [outstanding, outstanding amount, amount outstanding, balance, due to IBRD, amount due, amount owed, owed,
      outstanding loans, outstanding debt, debt, outstanding principal, outstanding loan balance, dette,
      exposure, loan portfolio, loan book, encours de prêts, montant dû, capital restant dû, exposition,
      portefeuille de prêts]
    fact: loans
    kind: sum
    value: due_to_ibrd
    unit: money
    companions: [undisbursed_amount]
  total_disbursed:
    label: {en: amount disbursed, fr: montant décaissé}
    description:
      en: All that has been disbursed on the loans since each began, at the statement date.
      fr: Le cumul décaissé sur les prêts depuis leur origine, à la date du relevé.
    synonyms: [total disbursed, disbursed, disbursements, disbursed amount, amount lent, paid out, loan disbursements, décaissements,
      décaissé, total décaissé, montant versé]
    fact: loans
    kind: sum
    value: disbursed_amount
    unit: money
  undisbursed_amount:
    label: {en: undisbursed amount, fr: montant non décaissé}
    description:
      en: What is committed and not yet disbursed, at the statement date.
      fr: Ce qui est engagé et pas encore décaissé, à la date du relevé.
    synonyms: [undisbursed, undisbursed balance, undrawn, undrawn amount, undisbursed loans, undisbursed commitments, not yet disbursed, non décaissé,
      reste à décaisser, montant restant à décaisser]
    fact: loans
    kind: sum
    value: undisbursed_amount
    unit: money
  loan_count:
    label: {en: number of loans, fr: nombre de prêts}
    description:
      en: The number of loans in the statement, whatever their status.
      fr: Le nombre de prêts du relevé, quel que soit leur statut.
    synonyms: [loan count, loans, count of loans, prêts, nombre de crédits]
    fact: loans
    kind: count
    unit: count
    counts: {en: loans, fr: prêts}

headlines: [outstanding_balance, undisbursed_amount, total_disbursed, loan_count]

topics:
  pipeline:
    label: {en: disbursement pipeline, fr: décaissements à venir}
    synonyms: [pipeline]
    metrics: [undisbursed_amount, total_disbursed]
    by: [region, loan_type]

examples:
  - Top 10 countries by outstanding balance
  - Undisbursed amount by region
  - Nombre de prêts par statut
