"""A catalog's labels with the articles and agreements that a sentence needs.

Catalogs do not declare French genders. A label agrees with its first word, so a list of the nouns that head banking
labels settles most; any other is quoted after a noun whose gender is known: `l’indicateur « bilan vert »`.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from iris_wot.warehouse.catalog import Language

NBSP = "\N{NO-BREAK SPACE}"

_MASCULINE = """
    actif âge arriéré bénéfice bilan canal capital chiffre client coefficient compte conseiller contrat coût crédit
    décaissement découvert défaut délai département dépôt district effectif emprunt emprunteur encours engagement
    établissement état flux frais gain genre groupe impayé intérêt marché mode montant motif niveau nombre paiement
    passif pays portefeuille pourcentage prêt prix produit profil rang ratio recouvrement remboursement rendement réseau
    résultat retard retrait revenu risque score secteur segment sexe solde stade statut stock taux ticket total type
    versement virement volume passage cumul écart indice maximum minimum millésime budget enregistrement mouvement
"""
_FEMININE = """
    activité agence ancienneté année banque branche carte catégorie charge classe clientèle collecte commission
    couverture créance dépréciation dette devise dotation durée échéance entité épargne étape exposition filiale
    garantie gamme marge maturité moyenne nature notation note offre opération ouverture part période perte phase
    production provision quantité radiation région somme succursale taille tranche transaction valeur ville zone
    médiane variation croissance date ligne origine destination mensualité
"""
_GENDERS = dict.fromkeys(_MASCULINE.split(), False) | dict.fromkeys(_FEMININE.split(), True)
_BEFORE_THE_NOUN = {"nouveau": "", "nouvel": "", "nouveaux": "s", "nouvelle": "e", "nouvelles": "es"}
_ALWAYS_PLURAL = {"frais"}
_ENGLISH_PLURAL = re.compile(r"[^su]s( \w+ed)?$")


@dataclass(frozen=True)
class Noun:
    """Templates read its properties: `{metric.the} {metric.nt}`."""

    bare: str
    language: Language
    text: str
    """What follows the article."""
    feminine: bool = False
    plural: bool = False

    def __str__(self) -> str:
        return self.bare

    @property
    def the(self) -> str:
        if self.language == "en":
            return f"the {self.text}"
        if self.plural:
            return f"les {self.text}"
        return f"l’{self.text}" if self._elides else f"{'la' if self.feminine else 'le'} {self.text}"

    @property
    def a(self) -> str:
        if self.language == "fr":
            return f"{'des' if self.plural else 'une' if self.feminine else 'un'} {self.text}"
        # An abbreviation is spelled out: an NPL ratio.
        vowel = re.match(r"[aeio]|un[^i]|[AEFHILMNORSX][A-Z]", self.text)
        return self.text if self.plural else f"{'an' if vowel else 'a'} {self.text}"

    @property
    def none(self) -> str:
        return f"no {self.text}" if self.language == "en" else f"aucun{'e' * self.feminine} {self.text}"

    @property
    def of_the(self) -> str:
        if self.language == "en":
            return f"of {self.the}"
        return re.sub("^de les ", "des ", re.sub("^de le ", "du ", f"de {self.the}"))

    @property
    def es(self) -> str:
        """The ending of an adjective that agrees with it."""
        return "e" * self.feminine + "s" * self.plural

    @property
    def s(self) -> str:
        return "s" * self.plural

    @property
    def vent(self) -> str:
        """The ending of `peut`."""
        return "vent" if self.plural else "t"

    @property
    def nt(self) -> str:
        """The ending of a verb in -er whose subject it is."""
        return "nt" * self.plural

    @property
    def most(self) -> str:
        return "les plus" if self.plural else "la plus" if self.feminine else "le plus"

    @property
    def _elides(self) -> bool:
        return self.text[:1].lower() in "aâeéèêiîoôu"


@lru_cache(maxsize=1024)
def noun(label: str, language: Language, kind: str = "indicateur") -> Noun:
    """`kind` is the masculine noun that introduces a French label of unknown gender."""
    if language == "en":
        return Noun(label, language, label, plural=bool(_ENGLISH_PLURAL.search(label.split(" of ")[0])))
    head = re.split(r"[\s’']", label.strip().lower(), maxsplit=1)[0]
    if re.fullmatch(r"[\d,]+(e|er)", head):  # `90e centile`
        return Noun(label, language, label)
    if head in _BEFORE_THE_NOUN:
        return Noun(label, language, label, "e" in _BEFORE_THE_NOUN[head], "s" in _BEFORE_THE_NOUN[head])
    if head in _GENDERS:
        return Noun(label, language, label, _GENDERS[head], head in _ALWAYS_PLURAL)
    if head[-1:] in ("s", "x") and head[:-1] in _GENDERS:
        return Noun(label, language, label, _GENDERS[head[:-1]], True)
    return Noun(label, language, f"{kind} «{NBSP}{label}{NBSP}»")


def capital(text: str) -> str:
    """A first letter in capitals, except in a name that has its own: `eBank`."""
    first = text.split(" ", 1)[0]
    return text if first[1:] != first[1:].lower() and "’" not in first[:2] else text[:1].upper() + text[1:]


def listed(items: Sequence[str], language: Language) -> str:
    return _joined(items, " et " if language == "fr" else " and ")


def either(items: Sequence[str], language: Language) -> str:
    return _joined(items, " ou " if language == "fr" else " or ")


def _joined(items: Sequence[str], joint: str) -> str:
    return joint.join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
