# The French of questions, laid out as en.yaml is. Elisions are spelt out before matching: d' is de, l' is le.

filler: >-
  le, la, les, l, un, une, des, du, de, au, aux, à, en, dans, sur, pour, chez, avec, entre, parmi, pendant, durant, lors, au cours, courant, au sein, auprès,
  concernant, au sujet, à propos, en ce qui concerne, côté, au niveau, en termes, en matière, ce, cet, cette, ces, cela, ça, ceci, celui, celle, ceux, celles,
  c est, qu, j, je, me, moi, tu, te, toi, il, ils, elle, elles, on, nous, vous, se, y, t, lui, leur, leurs, mon, ma, mes, notre, nos, votre, vos, son, sa, ses, que, quoi,
  dont, ne, est, sont, était, étaient, été, être, fut, suis, sommes nous, ai, as, avons, avez, ont, avait, avaient, avions, avoir, ayant, eu, est ce, serait,
  peux, peut, pouvez, pourrais, pourriez, pourrait, puis, veux, veut, voudrais, voudrait, voudrions, souhaite, souhaiterais, souhaitons, aimerais, aimerions, faut,
  faudrait, besoin, merci, merci {beaucoup|bien|d'avance|par avance}, {s'il|sil} {te|vous} plaît, svp, stp, bonjour, bonsoir, salut, coucou, cordialement, bonne journée,
  si possible, possible, donne, donnez, donner, montre, montrez, montrer, affiche, affichez, afficher, indique, indiquez, indiquer, dis, dites, dire, sors, sortez,
  sortir, fais, faites, faire, fait, fournis, fournir, fournissez, prépare, préparez, préparer, calcule, calculez, calculer, présente, présentez, présenter, envoie, envoyez, envoyer,
  rappelle, rappeler, communiquer, transmettre, trouve, trouver, trouvent, obtenir, obtenu, obtenus, reçu, reçus, voir, savoir, connaître, regarder, vérifier, cherche, mets, mettez, mettre, petite, petit,
  question, rapide, rapidement, vite, bien, alors, donc, bon, voilà, enfin, exactement, environ, déjà, encore, comment, chiffre, chiffres, données, résultat, résultats,
  tableau, graphique, rapport, synthèse, résumé, aperçu, vue, point, bilan, état des lieux, analyse, détail, situation, comité, comité {des risques|de crédit|de direction|d'audit},
  direction, réunion, conseil, présentation, {réunion|comité} de demain, période, fenêtre, intervalle, allant, inclus, incluse, portefeuille, {la|notre} banque, réseau,
  détient, détiennent, détenu{|s|e|es}, possède, possèdent, dispose, disposent, existe, existent, existait, opèrent, opère, {exploit|possèd|gér|déten}{e|ent|ait|aient}, présent{|s|es}, implanté{|s|e|es}, situé{|s|e|es},
  {compte|comptait} {t|} {on|il|elle}, comptent, comptait, comptons, élève, élèvent, élevait, élevaient, atteint, atteignent, représente, représentent, affichent, enregistré{|s|e|es},
  distinct{|s|e|es}, différent{|s|e|es}, les deux, en {milliers|millions|milliards}, ordre décroissant, par ordre décroissant, trié{|s|e|es}, mais, date, à la fois, oui, plutôt,
  comptant, affichant, détenant, possédant, disposant, totalisant, totalise, totalisent, correspondant, intéresse,
  intéressé{|e}, reconnaissant{|e}, pour {info|information|mémoire}, en un mot, en gros
filler request: >-
  extraire, extrais, extrayez, récupérer, établir, dresser, dresse, dressez, produire, générer, tracer, visualiser, consulter, étudier,
  examiner, déterminer, préciser, précisez, identifier, identifiez, repérer, cite, citez, citer
party: client, clients, cliente, clientes, clientèle, emprunteur, emprunteurs, emprunteuses, titulaire, titulaires, propriétaire, propriétaires, porteur, porteurs

by: par, selon, suivant, chaque, {pour|dans|de|à} chaque, en fonction, {pour|dans|} {chacun|chacune} des, croisé{|s|e|es} {avec|par}
all: tous, toutes, tout, toute
across: l'ensemble
which: quel, quels, quelle, quelles, lequel, laquelle, lesquels, lesquelles, liste, listez, lister
where: où
who: qui
split: >-
  répartition, réparti{|s|e|es|r|ssez}, répartissent, répartit, ventilation, ventilé{|s|e|es|r|z}, décomposition, détaillé{s|e|es|r|z}, regroupé{|s|e|es},
  classement, classé{|s|e|es|r|z}, palmarès
apart: séparément, respectivement, individuellement, côte à côte, chacun, chacune, pour {chacun|chacune}
together: >-
  ensemble, pris ensemble, prises ensemble, réuni{s|es}, combiné{|s|e|es}, cumulé{s|es}, confondu{s|es}, au total, en tout, {un|en un} seul {total|chiffre}, total général
total: total, totale, totaux, totales, global, globale, globalement
and: et, ainsi que, et aussi, et puis
or: ou, ni
versus: contre, par rapport, comparé{|s|e|es} {à|au|aux|avec}, face {à|au|aux}, en regard
compare: compare, comparez, comparer, comparaison, comparatif
not: >-
  hors, sauf, sans, excepté, hormis, à l'exception, à l'exclusion, en dehors, en excluant, excluant, exclure, exclus les, excluez, à part, mis à part, autre{|s} que,
  sans {compter|inclure}, en {retirant|enlevant}, retire, retirez, enlève, enlevez, pas, non
aside: exclu{|s|e|es}, {mis|mise|mises} de côté, non compris{|e|es}
only: uniquement, seulement, juste, exclusivement, seul{|s|e|es}, limité{|s|e|es} {à|au|aux}
also: aussi, également, ajoute, ajoutez, ajouter, en plus, puis par
instead: à la place, même chose, pareil, idem, qu'en est il, même question

rank top: "{le|la|les|} plus {élevé|haut|fort}{|s|e|es}, {principal|principale|principaux|principales}, en tête"
rank largest: "{le|la|les|} plus {grand|important}{|s|e|es}, {le|la|les|} plus {gros|grosse|grosses}"
rank most: "{le|la|les} plus"
rank bottom: "{le|la|les|} plus {faible|faibles|bas|basse|basses}, {le|la|les} moins {élevé|important}{|s|e|es}"
rank smallest: "{le|la|les|} plus petit{|s|e|es}"
rank fewest: "{le|la|les} moins"
rank best: meilleur{|s|e|es}
rank worst: pire, pires, plus mauvais{|e|es}, moins bon{|s|ne|nes}
rank riskiest: "{le|la|les} plus risqué{|s|e|es}"
rank safest: "{le|la|les} moins risqué{|s|e|es}"
bound >: plus de, supérieur{|s|e|es}, au dessus, au delà, dépasse, dépassent, dépassant, dépassé, excède, excèdent, excédant
bound >=: au moins, au minimum, supérieur{|s|e|es} ou {égal|égale|égaux|égales}
bound <: moins de, inférieur{|s|e|es}, {en|au} dessous, sous, en deçà
bound <=: au plus, au maximum, pas plus de, inférieur{|s|e|es} ou {égal|égale|égaux|égales}, ne {dépasse|dépassent|dépassant} pas
bound =: égal à, égale à
tail >=: ou plus, et plus
tail <=: ou moins
more: davantage, moins

aspect count: nombre, nombres, nbre, décompte
aspect quantity: combien, combien {de|d}
aspect amount: à combien, pour combien, combien {représentent|valent|pèsent}, montant, montants, somme, sommes, valeur, argent
aspect size: taille
aspect average: moyen, moyenne, moyens, moyennes, en moyenne
aspect rate: taux, part, pourcentage

family loan: prêt, prêts, crédit, crédits, emprunt, emprunts
family lend: prêté, prêtés, prêtée, prêtées, prêter, emprunté, empruntés
family disburse: décaissé{|s|e|es|r}, décaissement, décaissements, déboursé{|s|e|es}, débloqué{|s|e|es}, versé{|s|e|es}
family undisbursed: >-
  non {encore|} {décaissé|versé|déboursé|tiré}{|s|e|es}, pas encore décaissé{|s|e|es},
  {reste|restant|restent|reste t il|} à décaisser, faut il décaisser, à décaisser
family default: défaut, défauts, défaillance, défaillant{|s|e|es}
family outstanding: encours
family owe: restant {dû|du}, dus, dues, endetté{|s|e|es}, endettement, doit, doivent
family deposit: dépôt, dépôts
family balance: solde, soldes
family account: compte, comptes
family card: carte, cartes
family open: ouvert{|s|e|es}, ouverture, ouvertures, ouvrir
family new: nouveau, nouveaux, nouvelle, nouvelles
family grant: accordé{|s|e|es}, octroyé{|s|e|es}, octroi, octrois, consenti{|s|e|es}, émis{|e|es}, émission, émissions, délivré{|s|e|es}, distribué{|s|e|es}, souscrit{|s|e|es}
family world: monde, mondial, mondiale
family usa: états unis, américain{|s|e|es}, dans tout le pays, au niveau national

number: {deux: 2, trois: 3, quatre: 4, cinq: 5, sept: 7, huit: 8, neuf: 9, dix: 10, onze: 11, douze: 12, treize: 13, quatorze: 14, quinze: 15,
  seize: 16, vingt: 20, trente: 30, quarante: 40, cinquante: 50, soixante: 60, quatre vingts: 80, quatre vingt: 80, cent: 100}
ordinal: {premier: 1, première: 1, premiers: 1, premières: 1, deuxième: 2, seconde: 2, troisième: 3, quatrième: 4}
scale 1000: mille
scale 1000000000: md, mds, mrd, milliard, milliards
scale 1000000000000: billion, billions
percent: pour cent, pourcent
currency CZK: couronnes, couronnes tchèques
currency GBP: livres

month 1: janvier, janv
month 2: février, févr, fév
month 3: mars
month 4: avril, avr
month 5: mai
month 6: juin
month 7: juillet, juil
month 8: août
month 9: septembre
month 10: octobre
month 11: novembre
month 12: décembre
quarter 1: t1
quarter 2: t2
quarter 3: t3
quarter 4: t4
half 1: s1
half 2: s2
unit year: an, ans, année, années
unit half: semestre, semestres, moitié
unit quarter: trimestre, trimestres
unit month: mois
grain year: annuel{|s|le|les|lement}, année {par|après} année, d'année en année, au fil des {ans|années}, d'une année {sur|à} l'autre
grain half: semestriel{|s|le|les|lement}
grain quarter: trimestriel{|s|le|les|lement}, trimestre {par|après} trimestre
grain month: mensuel{|s|le|les|lement}, mois {par|après} mois
yearly: en glissement annuel
trend: suivre, suivi, trajectoire, chronologie, série, évolution, évolue, évolué, évoluent, tendance, historique, dans le temps, au fil du temps, au cours du temps
change: variation, varié, changé, augmenté, baissé, diminué, progressé, reculé, écart, différence
last: dernier, dernière, derniers, dernières, passé, passée, écoulé{|s|e|es}
latest: "{le|la|les} plus récent{|s|e|es}"
trailing: glissant{|s|e|es}
previous: précédent{|s|e|es}
earlier: un an {plus tôt|auparavant}, il y a un an, même période {de|} {l'an dernier|l'année dernière|l'année précédente}
this year: cette année, {année|exercice} en cours, cet exercice
this half: ce semestre, semestre en cours
this quarter: ce trimestre, trimestre en cours
this month: ce mois, ce mois ci, mois en cours
todate year: depuis le début de {l'année|l'exercice}, cumul annuel
fiscal: exercice, exercice fiscal, année fiscale
calendar: année civile
since: depuis, à partir, à compter
after: après
before: avant
until: jusque, jusqu
asof: arrêté{|s|e|es} au, en date du, à la date du
end: fin, clôture, fin {d'année|de l'année|de période|de la période}
middle: mi, milieu
start: début
now: actuel{|s|le|les|lement}, aujourd'hui, maintenant, en ce moment, à présent
ever: à ce jour, à date, depuis {le début|toujours|l'origine}, jusqu'à présent, jusqu'ici, toutes {années|périodes} confondues

future: >-
  prévision, prévisions, prévoir, prévois, prévoyez, prévu{|s|e|es}, prévisionnel{|s|le|les}, prédire, prédis, prochain{|s|e|es}, futur{|s|e|es}, à venir, à l'avenir,
  sera, seront, aura, auront, aurons, va, vont, allons, demain, estimer, estimation
beyond: >-
  médiane, médian, croissance, par habitant, cumulé, cumul, maximal, minimal, pourquoi, si, aucun, aucune, jamais,
  y compris, autre, autres, reste, brut, jour, jours, semaine, semaines, quotidien, hebdomadaire, hier, part de marché,
  banques nationales, au lieu, quand, {nouveau|nouveaux} {client|clients|emprunteurs}, {avons nous|nous avons} emprunté,
  avec {ou|et} sans
agree: oui, d'accord, c'est ça, exact, tout à fait
