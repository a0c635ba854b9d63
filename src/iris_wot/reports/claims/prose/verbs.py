"""The verbs that change nothing of what a number measures, by what may follow them, and the adverbs among them.

List a verb here only if it is true of any metric: `recorded` is, and `repaid` is not.
"""

from iris_wot.language.grammar import Grammar
from iris_wot.reports.claims.prose.said import NOTHING, Ref, Time
from iris_wot.reports.claims.prose.subjects import EACH
from iris_wot.reports.claims.prose.times import EACH_STEP

VERBS = Grammar()
words = VERBS.words

words(
    "be",
    en="is, are, was, were, be, been, being, {stand|stands|stood|standing}, {sit|sits|sat|sitting}, {lie|lies|lay}, "
    "{come|comes|came|coming} in, {is|are|was|were} running, rank{|s|ed} as, {stand|stands|stood} out as, "
    "{go|goes|went} down as, finished as",
    fr="est, sont, était, étaient, été, étant, se {situ|trouv}{e|ent|ait|aient|ant|é}, se {est|sont} situé{|e|s|es}",
)
words(
    "is",
    en="is, are, was, were, been, {stand|stands|stood|standing|sit|sits|sat|run|runs|ran|running} at, "
    "{come|comes|came|coming} {to|in at|out at}, amount{|s|ed|ing} to, total{|s|led|ed|ling|ing}, "
    "work{|s|ed|ing} out {at|to}, add{|s|ed|ing} up to, sum{|s|med} to, "
    "{is|are|was|were} {at|equal to|equivalent to}, equal{|s|led|ed}, read{|s}, mark{|s|ed}, "
    "{stand|stands|stood} out as, weigh{|s|ed} in at, {clock|clocks|clocked} in at, measur{e|es|ed}, "
    "correspond{|s|ed} to",
    fr="est, sont, était, étaient, été, {est|sont|était|étaient|été} {de|à}, "
    "se {élève|élèvent|élevait|élevaient|élevant} à, se {est|sont} {élevé|établi|situé}{|e|s|es} à, "
    "se {établit|établissent|établissait|établissant} à, ressort{|ent|ait} à, "
    "totalis{e|ent|ait|aient|ant|é}, se {situ|chiffr|mont|limit|fix}{e|ent|ait|aient|ant|é} à, port{e|ent} sur, "
    "correspond{|ent} à, équiva{ut|lent} à",
)
words("is", "reach", en="reach{|es|ed|ing}, hit{|s|ting}", fr="atteint, atteign{ent|ait|aient|ant}")
words(
    "numbers",
    en="number{|s|ed|ing}, count{|s|ed|ing}, {is|are|was|were} made up of, consist{|s|ed} of",
    fr="compt{e|ent|ait|aient|ant|é}, {est|sont} au nombre de, se compos{e|ent} de",
)
words(
    "has",
    en="has, have, had, having, {post|record|report|register|list|present}{|s|ed|ing}, show{|s|ed|n|ing}, "
    "s{ee|ees|aw|een|eeing}, logg{ed|ing}, carr{y|ies|ied|ying}, achiev{e|es|ed|ing}, "
    "{boast|contain}{|s|ed|ing}, experienc{e|es|ed|ing}, {is|are|was|were} served by, "
    "{close|closes|closed} {on|with}, {enjoy|muster|display|exhibit}{|s|ed|ing}, "
    "{racked|chalked|notched} up, feature{|s|d}, maintain{|s}",
    fr="a, ont, avait, avaient, eu, ayant, {affich|enregistr|présent|déclar}{e|ent|ait|aient|ant|é}, "
    "conn{aît|aissent|u}, {est|sont|été} marqué{|e|s|es} par, se {est soldé|solde} par, possède{|nt}, "
    "dispose{|nt} de, recens{e|ent|ait|aient|ant|é}, se {est achevé|est achevée|achève} sur",
)
words(
    "holds",
    en="hold{|s|ing}, held, {is|are|was|were} {home to|carrying}, host{|s|ed|ing}, operat{e|es|ed|ing}, "
    "hous{e|es|ed|ing}, {sit|sits|sat} on, book{|s}, keep{|s}",
    fr="déti{ent|ennent}, déten{ait|aient|u|ant}, {port|exploit|abrit}{e|ent|ait|aient|ant|é}, gère{|nt}",
)
words(
    "accounts_for",
    en="account{|s|ed|ing} for, represent{|s|ed|ing}, {make|makes|made|making} up, "
    "{contribut|constitut|compris}{e|es|ed|ing}, {stand|stands|stood} for, form{|s|ed|ing}, "
    "{weigh|control|command}{|s|ed|ing}, {take|takes|took|taking} up, {is|are|was|were} responsible for, gather{|s}, "
    "concentrat{e|es}",
    fr="{représent|concentr|regroup|constitu|totalis|cumul|capt|assur|rassembl}{e|ent|ait|aient|ant|é}, pèse{|nt}, "
    "pesait, compte{|nt} pour, contribue{|nt} pour, réuni{t|ssent}",
)
words(
    "yields",
    en="{generat|provid|produc|captur}{e|es|ed|ing}, suppl{y|ies|ied|ying}, "
    "{cover|absorb|deliver|yield|claim}{|s|ed|ing}, process{|es|ed|ing}, handl{e|es|ed|ing}, "
    "{bring|brings|brought|bringing}{| in}, get{|s|ting}, got, {take|takes|took|taking}{| in}",
    fr="{génér|apport|absorb}{e|ent|ait|aient|ant|é}, fourni{t|ssent}",
)
words(
    "draws",
    "borrow",
    en="{was|were|been} {paid|lent|granted|advanced}, borrow{|s|ed|ing}, dr{aw|aws|ew|awn|awing}{| down}, "
    "receiv{e|es|ed|ing}, {take|takes|took|taken} out",
    fr="emprunt{e|ent|ait|aient|ant|é}, reçu, reçoi{t|vent}",
)
words(
    "ranges",
    en="go{|es}, span{|s|ned}, rang{e|es|ed|ing}, var{y|ies|ied|ying}, r{un|uns|an|unning}, stretch{|es|ed|ing}",
    fr="{vari|se échelonn}{e|ent|ait|aient|ant|é}, va, vont",
)
words("done", "borrow", en="borrowed, drawn{| down}", fr="emprunté{|e|s|es}")
words("deed", "disburse", en="releas{e|es|ed|ing}")
words("done", "new", en="set up, taken on")
words(
    "makes",
    "new",
    en="set up, {take|takes|took|taken} on, mak{e|es|ing}, made, sign{|s|ed|ing}, sign{|s|ed} up, book{ed|ing}, "
    "placed, put out",
    fr="{réalis|sign}{e|ent|ait|aient|ant|é}",
)
words(
    "nears",
    en="hover{|s|ed} {around|near}",
    fr="avoisin{e|ent|ait|aient|ant|é}, tourn{e|ent|ait|aient|ant|é} autour de",
)
words("averages", en="averag{e|es|ed|ing}")
words(
    "ranks",
    en="{rank|finish}{|s|es|ed|ing}, com{e|es|ing}, came, plac{e|es|ed|ing}, {is|are|was|were} {ranked|placed}",
    fr="se {class|plac|hiss|positionn}{e|ent|ait|aient|ant|é}, {arriv|figur|termin}{e|ent|ait|aient|ant|é}, "
    "vien{t|nent}",
)
words(
    "takes",
    en="{take|takes|took|taking|hold|holds|held|holding}, occup{y|ies|ied|ying}, claim{|s|ed}",
    fr="occup{e|ent|ait|aient|ant|é}, prend, prennent",
)
words(
    "stays",
    en="{remain|stay}{|s|ed|ing}, {is|are|was|were} still",
    fr="{rest|demeur}{e|ent|ait|aient|ant|é}, {est|sont} resté{|e|s|es}",
)
words("deed", "owe", fr="{est|sont|reste|restent} redevable{|s} de")
words("deed", "grant", en="{hand|hands|handed} out")
words("done", "grant", en="handed out")
words("passive", en="is, are, was, were, {has|have|had} been", fr="est, sont, {a|ont} été")
words("perfect", en="has, have, had", fr="a, ont, avait, avaient")
words("adverb", EACH, en="each, both, all", fr="tous, toutes")
words("adverb", EACH_STEP, en="always, consistently", fr="toujours")
words("adverb", Ref(time=Time("last", number=1)), en="now, currently", fr="désormais")
words("adverb", Ref(only="alone"), en="alone, by itself, on its own", fr="à {lui seul|elle seule}")
words(
    "adverb",
    NOTHING,
    en="also, nonetheless, nevertheless, therefore, thus, meanwhile",
    fr="aussi, également, donc, ainsi, néanmoins, toutefois",
)
words("respectively", en="respectively, in that order", fr="respectivement, dans cet ordre")
