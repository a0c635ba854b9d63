"""The verbs that change nothing of what a number measures, by what may follow them, and the adverbs among them.

List a verb here only if it is true of any metric: `recorded` is, and `repaid` is not.
"""

from iris_wot.language.grammar import Grammar
from iris_wot.reports.claims.prose.said import NOTHING, Ref
from iris_wot.reports.claims.prose.subjects import EACH
from iris_wot.reports.claims.prose.times import EACH_STEP

VERBS = Grammar()
words = VERBS.words

_ER = "{e|ent|ait|aient|ant|é}"
_S = "{|s|ed|ing}"

words("be", en="is, are, was, were, be, been, being", fr="est, sont, était, étaient, été, étant")
words(
    "be",
    en="{stand|stands|stood|standing}, {sit|sits|sat|sitting}, {lie|lies|lay}, {come|comes|came|coming} in, "
    "{is|are|was|were} running, rank{|s|ed} as, {stand|stands|stood} out as, {go|goes|went} down as, finished as",
    fr=f"se {{situ|trouv}}{_ER}, se {{est|sont}} situé{{|e|s|es}}",
)
words(
    "is",
    en="is, are, was, were, been, {stand|stands|stood|standing|sit|sits|sat|run|runs|ran|running} at, "
    "{come|comes|came|coming} {to|in at|out at}, "
    f"amount{_S} to, total{{|s|led|ed|ling|ing}}, reach{{|es|ed|ing}}, hit{{|s|ting}}, work{_S} out {{at|to}}, "
    f"add{_S} up to, sum{{|s|med}} to, "
    "{is|are|was|were} {at|worth|equal to|equivalent to}, equal{|s|led|ed}, read{|s}, mark{|s|ed}, "
    "{stand|stands|stood} out as",
    fr=f"est, sont, était, étaient, été, {{est|sont|était|étaient|été}} {{de|à}}, "
    f"se {{élève|élèvent|élevait|élevaient|élevant}} à, se {{est|sont}} {{élevé|établi|situé}}{{|e|s|es}} à, "
    f"se {{établit|établissent|établissait|établissant}} à, ressort{{|ent|ait}} à, atteint, "
    f"atteign{{ent|ait|aient|ant}}, totalis{_ER}, se {{situ|chiffr|mont|limit|fix}}{_ER} à",
)
words("numbers", en=f"number{_S}, count{_S}", fr=f"compt{_ER}, {{est|sont}} au nombre de")
words(
    "has",
    en=f"has, have, had, having, {{post|record|report|register|list|present}}{_S}, show{{|s|ed|n|ing}}, "
    f"s{{ee|ees|aw|een|eeing}}, logg{{ed|ing}}, "
    f"carr{{y|ies|ied|ying}}, achiev{{e|es|ed|ing}}, {{boast|contain|offer}}{_S}, experienc{{e|es|ed|ing}}, "
    f"{{is|are|was|were}} served by, {{close|closes|closed}} {{on|with}}",
    fr=f"a, ont, avait, avaient, eu, ayant, {{affich|enregistr|présent|déclar}}{_ER}, conn{{aît|aissent|u}}, "
    f"{{est|sont|été}} marqué{{|e|s|es}} par, se {{est soldé|solde}} par",
)
words(
    "holds",
    en=f"hold{{|s|ing}}, held, {{is|are|was|were}} {{home to|carrying}}, host{_S}, operat{{e|es|ed|ing}}",
    fr=f"déti{{ent|ennent}}, déten{{ait|aient|u|ant}}, {{port|exploit|abrit}}{_ER}",
)
words(
    "accounts_for",
    en=f"account{_S} for, represent{_S}, {{make|makes|made|making}} up, "
    f"{{contribut|constitut|compris}}{{e|es|ed|ing}}, {{stand|stands|stood}} for, form{_S}, "
    f"{{weigh|control|command}}{_S}, {{take|takes|took|taking}} up, {{is|are|was|were}} responsible for",
    fr=f"{{représent|concentr|regroup|constitu|totalis|cumul|capt|assur|rassembl}}{_ER}, pèse{{|nt}}, pesait, "
    f"compte{{|nt}} pour, contribue{{|nt}} pour",
)
words(
    "yields",
    en=f"{{generat|provid|produc|captur}}{{e|es|ed|ing}}, suppl{{y|ies|ied|ying}}, "
    f"{{cover|absorb|deliver|yield|claim}}{_S}, process{{|es|ed|ing}}, handl{{e|es|ed|ing}}, "
    "{bring|brings|brought|bringing}{| in}, get{|s|ting}, got, {take|takes|took|taking}{| in}",
    fr=f"{{génér|apport|absorb}}{_ER}, fourni{{t|ssent}}",
)
words("accounts_for", fr="réuni{t|ssent}")
words("is", en="weigh{|s|ed} in at, {clock|clocks|clocked} in at", fr="port{e|ent} sur")
words(
    "has",
    en=f"{{enjoy|muster|display|exhibit}}{_S}, manag{{e|es|ed}}, {{racked|chalked|notched}} up, feature{{|s|d}}",
    fr="possède{|nt}, dispose{|nt} de",
)
words("holds", en="hous{e|es|ed|ing}, {sit|sits|sat} on, book{|s}")
words("draws", "borrow", en="{was|were|been} {paid|lent|granted|advanced}")
words("ranges", en="go{|es}, span{|s|ned}")
words("is", en="measur{e|es|ed}, correspond{|s|ed} to", fr="correspond{|ent} à, équiva{ut|lent} à")
words("numbers", en="{is|are|was|were} made up of, consist{|s|ed} of", fr="se compos{e|ent} de")
words("holds", en="keep{|s}", fr="gère{|nt}")
words("accounts_for", en="gather{|s}, concentrat{e|es}")
words("done", "borrow", en="borrowed, drawn{| down}", fr="emprunté{|e|s|es}")
words("nears", en="hover{|s|ed} {around|near}", fr=f"avoisin{_ER}, tourn{_ER} autour de")
words("averages", en="averag{e|es|ed|ing}")
words(
    "ranks",
    en="{rank|finish}{|s|es|ed|ing}, com{e|es|ing}, came, plac{e|es|ed|ing}, {is|are|was|were} {ranked|placed}",
    fr=f"se {{class|plac|hiss|positionn}}{_ER}, {{arriv|figur|termin}}{_ER}, vien{{t|nent}}",
)
words(
    "takes",
    en="{take|takes|took|taking|hold|holds|held|holding}, occup{y|ies|ied|ying}, claim{|s|ed}",
    fr=f"occup{_ER}, prend, prennent",
)
words(
    "stays",
    en=f"{{remain|stay}}{_S}, {{is|are|was|were}} still",
    fr=f"{{rest|demeur}}{_ER}, {{est|sont}} resté{{|e|s|es}}",
)
words(
    "ranges",
    en="rang{e|es|ed|ing}, var{y|ies|ied|ying}, r{un|uns|an|unning}, stretch{|es|ed|ing}",
    fr=f"{{vari|se échelonn}}{_ER}, va, vont",
)
words("makes", "new", en=f"mak{{e|es|ing}}, made, sign{_S}", fr=f"{{réalis|sign}}{_ER}")
words("makes", "new", en="sign{|s|ed} up, book{ed|ing}, placed, put out")
words(
    "draws",
    "borrow",
    en=f"borrow{_S}, dr{{aw|aws|ew|awn|awing}}{{| down}}, receiv{{e|es|ed|ing}}, {{take|takes|took|taken}} out",
    fr=f"emprunt{_ER}, reçu, reçoi{{t|vent}}",
)
words("deed", "owe", fr="{est|sont|reste|restent} redevable{|s} de")
words("deed", "grant", en="{hand|hands|handed} out")
words("done", "grant", en="handed out")
words("passive", en="is, are, was, were, {has|have|had} been", fr="est, sont, {a|ont} été")
words("perfect", en="has, have, had", fr="a, ont, avait, avaient")
words("adverb", EACH, en="each, both, all", fr="tous, toutes")
words("adverb", EACH_STEP, en="always, consistently", fr="toujours")
words("adverb", Ref(only="alone"), en="alone, by itself, on its own", fr="à {lui seul|elle seule}")
words(
    "adverb",
    NOTHING,
    en="also, now, currently, nonetheless, nevertheless, therefore, thus, meanwhile",
    fr="aussi, également, désormais, donc, ainsi, néanmoins, toutefois",
)
words("respectively", en="respectively, in that order", fr="respectivement, dans cet ordre")
