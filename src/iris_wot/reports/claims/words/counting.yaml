# Numbers in words, in order. A dash holds the place of a number that has no word of its own.
en:
  cardinals: zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen
  tens: twenty thirty forty fifty sixty seventy eighty ninety
  ordinals: first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth
  more: {a dozen: 12, a single: 1}
fr:
  cardinals: zéro - deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize dix-sept dix-huit dix-neuf
  tens: vingt trente quarante cinquante soixante - quatre-vingt|quatre-vingts -
  ordinals: premier|première|premiers|premières deuxième|second|seconde troisième quatrième cinquième sixième septième huitième neuvième dixième onzième douzième treizième quatorzième quinzième seizième dix-septième dix-huitième dix-neuvième vingtième
  more: {un seul: 1, une seule: 1, vingt et un: 21, vingt et une: 21, trente et un: 31, quarante et un: 41, cinquante et un: 51, soixante et un: 61, soixante et onze: 71}
