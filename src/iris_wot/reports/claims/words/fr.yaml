# As en.yaml. `mot+` takes the endings of agreement, and `verber*` those of a regular verb.

the: le, la, les, l', ce, cet, cette, celui, celle, ceux, celles, c', même, mêmes
the:shown: ces
a: un, une
of: de, d', du, des
from: à partir (de|du|d'), en partant (de|d')
since: depuis
until: jusqu' (en|à|au)
to: à, au, aux
by: par
in: >-
  en, dans, durant, pendant, au cours (de|du|des|d'), au sein (de|du|des|d'), chez, en (termes|matière) (de|d'), côté,
  du côté (de|du|des), au titre (de|du|des), lors (de|du), auprès (de|du|des), envers, vis à vis (de|du|des),
  quant (à|au|aux), selon, suivant, s' agissant (de|du|des), vers, concernant, en faveur (de|du|des|d'),
  au profit (de|du|des|d'), pour le compte (de|du|des|d'), à destination (de|du|des|d'), à travers, courant,
  dans le cas (de|du|des|d')
in throughout: tout au long (de|du|des|d')
among: parmi, l' (un|une) des, (fait|font) partie des, d' entre
"on": sur
for: pour, comme
with: avec, dont, fort+ (de|d')
between: entre
and: et, ainsi (que|qu')
or: ou, soit, c' est à dire, ce qui (représente|fait), autrement dit
or:ni: ni
it: il, elle, ils, elles, son, sa, ses, leur, leurs, y, lui, eux
latter:1: ce dernier, cette dernière, ces derniers, ces dernières
link: mais, bien (que|qu'), malgré, qui, où, quand, lorsque, lorsqu', cependant, toutefois, pourtant, néanmoins, donc, même si, tout en, ce qui
link:before: avant, avant (de|d')
link:after: après
link:then: puis, ensuite, et ensuite, par la suite
break: tandis (que|qu'), alors (que|qu'), en revanche, à l' inverse, à l' opposé, pendant (que|qu')
followed: suivi+ (de|du|des|d'|par), suivi+ de près par, (vient|viennent) ensuite, puis (vient|viennent)
next: suit, suivent
follows:1: >-
  (juste|immédiatement) après
link rank:high: mené+ par, emmené+ par
than: que, qu'
versus: contre, par rapport (à|au|aux), comparé+ (à|au|aux), face (à|au|aux), au regard (de|du|des), en comparaison (de|du|avec), vs, versus
respectively: respectivement, dans cet ordre, dans l' ordre
together: >-
  ensemble, réuni+, cumulé+, combiné+, conjointement, à (eux|elles) (deux|trois|quatre|cinq),
  à (eux|elles) (seuls|seules), pris+ ensemble, collectivement, additionné+, à eux tous, mis bout à bout, bout à bout,
  en additionnant, en cumulant
both: (tous|toutes) (deux|les deux), à la fois, tant
only: seul+, seulement, uniquement, à (lui|elle) (seul|seule), unique
except: sauf, hors, hormis, excepté, à l' exception (de|du|des|d'), en dehors (de|du|des|d'), à part, mis à part
other: autre, autres, restant+, le reste, ailleurs
ratio: pour (chaque|une|un seul)
limit: barre, seuil, cap
noun:place: rang, rangs, place, places, position, positions, cran, crans

ne: ne, n'
not never: jamais
not: pas, nullement, non, guère
none: aucun, aucune, nul, nulle, sans, sans (aucun|aucune), pas (un|une) (seul|seule), sans le moindre
none group: nulle part
zero: rien, néant
each: chaque, chacun, chacune, individuellement
each group: partout
each:steady: régulièrement, continûment, constamment, sans interruption, sans discontinuer, toujours, d' année en année, continu+
all: tous, toutes, tout, toute
any: n' importe (quel|quelle), quelconque
most: la (majorité|plupart) (de|du|des|d'), l' essentiel (de|du|des|d'), la majeure partie (de|du|des)

hedge:about: environ, quelque, autour (de|d'|du), de l' ordre (de|d'), approximativement, à peu près, aux alentours (de|d'), proche+ (de|d'), avoisiner*, "~", ≈
hedge:nearly: près (de|d'|du|des), presque, quasiment, quasi, pratiquement, frôler*, approcher*
hedge:just_under: (un peu|à peine|légèrement) moins (de|d'|du|des), juste (sous|en dessous de)
hedge:just_over: (un peu|à peine|légèrement) plus (de|d'|du|des), juste au dessus (de|d')
hedge:>=: au moins, au minimum, pas moins (de|d'), ≥
hedge:<=: au plus, au maximum, tout au plus, pas plus (de|d'), ≤
hedge:=: exactement, précisément, à peine, tout juste
hedge:<: sous, sous (la barre|le seuil) (de|des|du)
over:high: plus (de|d'|du|des)
over:low: moins (de|d'|du|des)
after:>=: ou plus, et plus
after:<=: ou moins
scale:3: mille, millier, milliers, k
scale:6: million, millions, m, mio
scale:9: milliard, milliards, md, mds, mrd, mrds, g
scale:12: billion, billions
hundred: cent, cents
percent: "%, pour cent, pourcent"
points:2: (point|points) de pourcentage, point, points, pt, pts, pp
points:4: (point|points) de base, pb, pdb
times: fois, x, ×
multiple:2: double
multiple:3: triple
multiple:4: quadruple
multiple:2 move:by: doublé, doublés, doublent, doubler, doublement
multiple:3 move:by: triplé, triplés, triplent, tripler, triplement
multiple:4 move:by: quadruplé, quadruplent, quadrupler
multiple:0.5 move:by: divisé+ par deux
multiple:5 move:by: quintuplé
move:times by_factor: multiplié+
fraction:2: moitié
fraction:3: tiers
fraction:4: quart, quarts
fraction:5: cinquièmes
fraction:10: dixièmes
suffix: e, er, re, ère, ème, eme, nd, nde, ᵉ, ᵉʳ
numbered: n °, no, numéro, "#"
currency:USD/CAD/AUD/NZD/SGD/HKD: $, dollar, dollars
currency:USD: $ us, us $, dollars (américains|us)
currency:CAD: $ ca, dollars canadiens
currency:EUR: €, euro, euros
currency:GBP: £, livres, livres sterling
currency:JPY/CNY: ¥, yens, yuans
currency:CZK: kč, couronnes tchèques
currency:CZK/SEK/NOK/DKK: couronne, couronnes
currency:CHF: francs, francs suisses

mark:quarter: t, q
mark:half: s, h
mark:fiscal: fy
step:year: année, années, an, ans, exercice, exercices, millésime, millésimes, génération
step:quarter: trimestre, trimestres
step:month: mois
step:half: semestre, semestres
step:any: période, périodes, arrêté, arrêtés, date, dates, relevé, relevés, enquête
yearly:year: annuel, annuelle, annuels, annuelles, annuellement
yearly:quarter: trimestriel, trimestrielle, trimestriels, trimestrielles
yearly:month: mensuel, mensuelle, mensuels, mensuelles
before:12: (année|exercice|an) (précédent|précédente|antérieur|antérieure|d' avant), un an (plus tôt|auparavant|avant), (sur|en) un an, en glissement annuel, d' une année (sur|à) l' autre
before:3: trimestre précédent, sur un trimestre, un trimestre plus tôt
before:1: mois précédent, sur un mois, un mois plus tôt
before:6: semestre précédent
before:0: période (précédente|antérieure), (arrêté|relevé) précédent, précédemment, auparavant
later: (année|exercice|trimestre|mois|période) (suivant|suivante), un an (plus tard|après)
edge:last: (le|la) plus récent+, plus récent+
edge:last step:any: aujourd' hui, actuellement, désormais, fin de (période|la période)
edge:first step:any: début de (période|la période), initialement, au départ
window: (toute la|l' ensemble de la) période, (sur|de) la période, au fil du temps, dans le temps, à ce jour, de la série, période (étudiée|observée|couverte|considérée|sous revue), historique
close: fin, clôture
mid: mi

partial: période (incomplète|partielle), incomplet, incomplète
missing: (peut|peuvent) pas être calculé+, (peut|peuvent) pas être affiché+, non disponible+
selection: une sélection (de|d')

joint: partager*
rank:high: (le|la|les) plus, en tête, (à|en) la tête, tête, maximum, maximal+, principal, principale, principaux, principales, leader, dominant+, top, numéro un, au sommet, en pole position, prédominer*
rank:high many: le plus (de|d')
rank:high many facet:count: (le|la|les) plus (nombreux|nombreuses|répandu+|fréquent+|courant+|populaire+)
rank:high timed: pic, sommet, culminer*, point (haut|culminant), record, apogée, (un|son|leur) plus haut
rank:low: (le|la|les) moins, minimum, minimal+, (ferme|ferment|fermé) la marche, en queue, lanterne rouge, (en|au) bas (de|du), moindre
rank:last: dernier, dernière, derniers, dernières
rank:low many: le moins (de|d')
rank:low many facet:count: (le|la|les) moins (nombreux|nombreuses|répandu+|fréquent+|courant+|populaire+), (le|la|les) plus rare+
rank:low timed: creux, point bas, plancher, (un|son|leur) plus bas
rank:good: (le|la|les|son|sa|leur) meilleur+
rank:bad: (le|la|les) pire+, (le|la|les) (moins bon|moins bonne|plus mauvais+)
rank:bad risk: (le|la|les) plus risqué+
rank:good risk: (le|la|les) (moins risqué+|plus sûr+|plus sain+)
place:-2: avant (dernier|dernière)
verb lasting: rester*, demeurer*
verb:doing: signer*, réaliser*
verb still: maintient, maintiennent, conserver*, garde, gardent
closes: terminer*, finit, finissent, fini, clôturer*, achève, achevé
completes: complète, complétant
top:3: podium, trio de tête
top:2: duo de tête
extent:high: (le|la|les) plus (long|longs|longue|longues)
extent:low: (le|la|les) plus court+
compare:high: >-
  plus, de plus, supérieur+, dépasser*, devancer*, devant, excéder*, excède, excèdent, surpasser*,
  au dessus (de|du|des|d'), au delà (de|du|des|d'), davantage, l' emporte sur, précède, précèdent, d' avance,
  distancer*, supplémentaire+
crossing compare:high: franchit, franchi, franchissent
compare:high much: écraser*, éclipser*
compare:high many facet:count: plus (nombreux|nombreuses|répandu+|fréquent+|courant+)
compare:high many: davantage (de|d')
compare:low: moins, de moins, inférieur+, derrière, en (dessous|deçà) (de|du|des|d'), au dessous (de|du|des|d'), en retrait (sur|de|par rapport à), de retard
compare:low many facet:count: moins (nombreux|nombreuses|répandu+|fréquent+|courant+), plus rare+
compare:good: meilleur+, mieux
compare:bad: pire+, moins bien
compare:bad risk: plus risqué+
compare:good risk: moins risqué+
compare:same: à égalité, ex aequo, ex æquo, identique+, égal+, égaux, (le|la) même, (fait|font) jeu égal
lead:high: dominer*, mène, mènent
as: autant, aussi (élevé+|grand+|important+)
regain: retrouver*
quality:high: élevé+, haut+, important+, fort+, lourd+, gros, grosse, grosses, grand+, exposé+, dynamique+, solide+, actif, active, doté+, marqué+, conséquent+, vaste+
quality:low: faible+, bas, basse, basses, petit+, modeste+, réduit+, limité+, marginal+, mince+
much: nettement, fortement, largement, très, loin, de loin, beaucoup, sensiblement, bien, net, nette, considérablement, massivement
little: légèrement, léger, légère, un peu, de peu, de justesse, faiblement, juste
gap: écart, écarts, différence, séparer*, différentiel, fossé, gouffre, décalage, disparité
range: varier*, s' (échelonne|échelonnent|étage|étagent|étend|étendent|étale|étalent), osciller*, fourchette, vont, va, allant

move:high: >-
  hausse, hausses, augmenter*, augmentation, progresser*, progression, croître, croît, croissent, crû, croissance,
  gagner*, gain, grimper*, monter*, remonter*, rebond, rebondi, rebondit, rebondissent, accroissement, accru+, accroît,
  accroissent, reprise, ajouter*, expansion, essor, étoffer*, gonfler*, élargi+, renforcer*, redresser*, redressement,
  envol, poussée, grossi, grossit, grossissent
move:high much: bondi, bondit, bondissent, bond, envolée, envolé+, envole, envolent, exploser*, flambée, flambé
move:low: >-
  baisse, baisses, baisser*, diminuer*, diminution, recul, reculer*, repli, replier*, décliner*, déclin, perd, perdent,
  perdu, contraction, contracté+, contracte, contractent, réduction, fléchi, fléchit, fléchissent, fléchissement,
  refluer*, reflux, retomber*, tomber*, redescend, redescendent, redescendu+, descend, descendent, descendu+, décru,
  décroît, décroissent, céder*, cède, cèdent, érosion, en retrait, fondu, fond, fondent, fonte, rétracter*, rétréci,
  rétrécit, amenuiser*, éroder*, allégé+, dévisser*, glisser*, amputé+, ramené+, retranché+
move:low much: chute, chuter*, effondrer*, effondrement, plonger*, dégringoler*
move:low little: effriter*, tasser*, tassement
move:good: améliorer*, amélioration
move:bad: dégrader*, dégradation, détériorer*, détérioration, détériore, aggraver*
move:any: passer*, variation, variations, évoluer*, changer*
move:same: inchangé+
move:flat: stable+, stagner*, (quasi|quasiment|presque|pratiquement) (stable+|inchangé+), stabilité

share: part, parts, poids, proportion, pourcentage, part de marché, quote part, contribution
portion: >-
  représenter*, concentrer*, peser*, pèse, pèsent, constituer*, regrouper*, rassembler*, capter*, absorber*,
  contribuer*, à hauteur (de|d'), accaparer*, contrôler*, truster*, monopoliser*
reach: atteindre, atteint, atteints, atteinte, atteignent, atteignait, atteignaient, atteignant
total: >-
  total, totale, totaux, totales, au total, en tout, global+, globaux, globalement, l' ensemble, d' ensemble, confondu+,
  totalité, entier, entière, consolidé+, agrégé+, cumul, somme
total:each: quelle que soit, quel que soit
total:wide: national+, nationaux, à l' échelle (nationale|du pays|de la banque), américain+, mondial+, du pays, dans le pays, (aux|des) états unis
sums: totaliser*, un total (de|d'), cumule, cumulent
house: la banque, l' établissement, l' institution, nous, notre, nos, le réseau, le groupe, banque mondiale, bird
book: portefeuille, portefeuilles, portefeuille de (prêts|crédits), parc, programme, réseau, réseaux, maillage
average: moyen, moyens, moyenne, moyennes, en moyenne, moyenne pondérée
average thing:loan: par (prêt|crédit|dossier|contrat), ticket
facet:count: nombre, nombres, unité, unités, effectif, exemplaires
facet:money: montant, montants, valeur, sommes, fonds, argent
facet:level: solde, soldes, volume, volumes, taille
facet:percent: taux, ratio, ratios, fréquence
topic:lend: prêté+, prêter, prêtent, prêteur+, prêteuse, décaisser*, décaissement+, octroyer*, octroie, octroi, octrois, accorder*, débloquer*, déblocage+, verser*, versement+, emprunter*, production, financer*, financement+, consenti+, nouveaux (prêts|crédits), débourser*
unread: pour la première fois, dette (nationale|publique), collecte
topic:lend debtor: emprunté
again: encore, à nouveau, de nouveau
again verb: continuer*
topic:owe debtor: doit, doivent, devait, devaient
topic:owe: encours, dû, dus, due, dues, dette, dettes, redevable+, exposition, expositions, endetté+, créance+, restant dû, à rembourser, endettement
topic:owe group: débiteur+, débitrice
topic:undrawn: >-
  non (décaissé+|tiré+|versé+), (reste|restant) à (décaisser|verser), à (décaisser|tirer|débloquer),
  (reste|restent|restait) à (tirer|débloquer), pas encore (décaissé+|versé+|tiré+)
topic:deposit: dépôt, dépôts, déposés, déposées
verb:doing topic:deposit: déposé
topic:default: défaut, défauts, défaillance+, défaillant+, impayé+, sinistralité
verb:became topic:default: >-
  (fait|font) défaut
topic:npl: npl, douteux, douteuse, douteuses, non performant+, créances douteuses
topic:late: en retard, arriérés, en souffrance
topic:provision: provision+, provisionnement
topic:writeoff: passé+ en (perte|pertes), passages en (perte|pertes)
topic:interest: intérêt, intérêts, rendement
topic:issue: émis, émise, émises, émet, émettent, émission, émissions, délivrer*, distribuer*, en circulation, diffusé+
topic:open: ouvert+, ouverture+
topic:repay: remboursé+, remboursement+
risk: risque, risques
risk inverse: qualité (du crédit|des actifs|du portefeuille)
thing:loan: prêt, prêts, crédit, crédits, contrat+, dossier+, emprunt, emprunts, opération+
thing:card: carte, cartes
thing:account: comptes
thing:transaction: transaction+, paiement+
thing:branch: agence, agences, succursale+, guichet+
thing:bank: banque, banques, établissement+
thing:customer: client+, clientèle, porteur+, titulaire+, personnes
thing:customer group: emprunteur+
group: valeurs de, marché, marchés, produit, produits, catégorie+, groupe, groupes, type, types, contributeur+, acteur+, zone+, tranche+, bénéficiaire+, gamme, territoire+, ligne+

cause: >-
  parce (que|qu'), car, à cause (de|du|des|d'), en raison (de|du|des|d'), grâce (à|au|aux), du fait (de|du|des|d'), expliquer*,
  sous l' effet (de|du|des|d'), (porté|tiré|dopé|causé|provoqué)+ par, (dû|due|dus) (à un|à une|aux), entraîner*, provoquer*,
  reflète, reflètent, reflétant, traduit, traduisant, résulter*, par conséquent, suite (à|au|aux), devraient, prévu+, suggère

verb: >-
  est, sont, était, étaient, été, être, fut, furent, étant, a, ont, avait, avaient, avoir, ayant, eu, se, s', établit,
  établissent, établi+, établissait, établissaient, établir, établissant, élève, élèvent, élevait, élevaient, élevant,
  (s' est|se sont) élevé+, (se monte|se montent), ressort, ressortent, ressortait, ressorti+, afficher*, enregistrer*,
  présenter*, détient, détiennent, détenait, détenaient, détenu+, compter*, porter*, situer*, placer*, classer*,
  arriver*, occuper*, figurer*, vient, viennent, venu+, revient, reviennent, revenu+, soldé+ par,
  (se solde|se soldent) par, (se limite|se limitent), chiffrer*, générer*, génère, génèrent, reçoit, reçoivent, reçu+,
  obtient, obtenu+, connaît, connaissent, connu+, fait, font, faire, marquer*, abriter*, héberger*, loger*, disposer*,
  posséder*, possède, possèdent, recenser*, dénombrer*, constater*, observer*, souscrit+, correspond, correspondent,
  équivaut, équivalent, vaut, valent, valait, couvre, couvrent, former*, composer*, trouver*, prend, prennent, pris,
  tient, tiennent, provient, proviennent, appartient, compris+, accuser*, subi, subit, bénéficier*, assurer*, pointe,
  pointent, hisser*, imposer*, réunit, réunissent, "on", il y a, allé+, attribué+, alloué+, remboursable+, apparaît,
  gérer*, gère, toucher*, (se|s') (élever|chiffre|chiffrent), apporter*, fournit, fournissent, drainer*, attirer*,
  accueille, accueillent, traiter*, conclu+, souffre, supporter*, inscrit+, inscrivent, installer*, ressortir, arrive,
  paraît, semble, avère, révèle, décrocher*, adjuge, dégager*, mobiliser*, logé+, domicilié+, rattaché+, comptabiliser*,
  évalué+, estimé+, destiné+, exploiter*, implanté+, aligner*, recueille, recueillent, recueilli+, confié+, engranger*,
  émarger*, répertorié+, inventorié+, ressortant, échoit, incombe, dessert, desservent, desservi+, opérer*, opère,
  opèrent, signé+, souscrire, effectuer*, localisé+, positionner*, rafler*, emparer*, il (reste|restait)
noun: >-
  chiffre, chiffres, niveau, niveaux, classement, palmarès, liste, peloton, activité, performance, résultat+, terme,
  échéance+, maturité+, mesure, indicateur, stock, cas, concentration, tendance, rythme, base, plan, point de vue,
  angle, offre, formule, formules, ordre, hiérarchie, bilan, demande, cru
filler: >-
  aussi, également, déjà, ainsi, notamment, en particulier, en effet, par ailleurs, en outre, enfin, de même, d' abord,
  de son côté, de leur côté, pour sa part, pour leur part, quant à (lui|elle|eux|elles), ici, là, ci, relativement,
  assez, plutôt, par exemple, à savoir, respectif, respectifs, respective, respectives, considéré+, concerné+,
  différent+, distinct+, alors, finalement, disponible+, étudié+, logiquement, naturellement, sans surprise, en résumé,
  en somme, au final, en pratique, à titre de comparaison, pour mémoire, dans le même temps, parallèlement, simplement,
  effectivement, bancaire+, pour être (exact|précis), inclus, incluse, au demeurant, du reste, d' ailleurs, en fait,
  en réalité, à noter que, notons que, il est à noter que, géographique+
meta: >-
  rapport, analyse, tableau, tableaux, graphique+, section+, synthèse, résumé, aperçu, vue, répartition, ventilation, détail+,
  détailler*, donnée+, méthode, méthodologie, note+, annexe, comité, direction, conseil, lecteur+, revue, examen, examiner*,
  montrer*, décrit, illustrer*, comparaison, préparer*, recommander*, recommandation+, convient, devrait, merci, bonjour, vous, votre,
  je, question+, attention, surveiller*, surveillance, mériter*, ci (dessous|dessus|après), voir, voici, conclusion, introduction,
  contexte, évolution, profil, lecture, information+, veuillez
