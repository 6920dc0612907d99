"""Guesses what a column holds from its name and values.

It knows English, German, French, Spanish, Italian and Dutch. A guess is only ever a suggestion.
"""

import re
import unicodedata
from collections.abc import Mapping
from typing import Literal

from experimenter.core.tables import dates, values
from experimenter.core.tables.values import Coded
from fbd_engine.core.messages import Message, message

Kind = Literal["empty", "date", "number", "text", "category"]
Sign = Literal["name", "values"]


def _words(text: str) -> set[str]:
    return set(text.split())


_NAMES = {
    "sex": _words("sex gender geschlecht sexe genre sexo genero sesso genere geslacht sekse"),
    "ethnic_origin": _words(
        "race ethnicity ethnic rasse ethnie ethnizitat ethnische herkunft migrationshintergrund ethnique "
        "raza etnia etnico razza etnica ras etniciteit afkomst migratieachtergrond"
    ),
    "age": _words(
        "age birth birthdate dob alter altersgruppe geburtsdatum geburtsjahr naissance edad nacimiento "
        "eta nascita leeftijd leeftijdsgroep geboortedatum geboortejaar"
    ),
    "disability": _words(
        "disability disabled behinderung schwerbehinderung handicap invalidite discapacidad "
        "disabilita invalidita beperking"
    ),
    "religion": _words(
        "religion faith belief konfession glaube confession religione religie geloof godsdienst"
    ),
    "sexual_orientation": _words("sexuality sexual sexuelle sessuale seksuele geaardheid"),
    "nationality": _words(
        "nationality citizenship native foreign staatsangehorigkeit nationalitat auslander nationalite "
        "nacionalidad nazionalita cittadinanza nationaliteit"
    ),
    "residence": _words(
        "residence region postcode zip zipcode postal wohnort plz postleitzahl residencia residenza "
        "regione woonplaats regio"
    ),
    "language": _words(
        "language sprache muttersprache langue idioma lengua lingua madrelingua taal moedertaal"
    ),
    "political_opinion": _words("political partei politische politique politica politico politieke"),
}
_VALUES = {
    "sex": _words(
        "m f w v male female man woman men women nonbinary mannlich weiblich divers mann frau homme femme "
        "masculin feminin hombre mujer masculino femenino uomo donna maschio femmina vrouw "
        "mannelijk vrouwelijk"
    ),
    "ethnic_origin": _words(
        "white black asian hispanic latino caucasian african roma arab weiss schwarz asiatisch blanc noir "
        "asiatique arabe blanco negro asiatico gitano bianco nero rom wit zwart aziatisch"
    ),
    "religion": _words(
        "christian catholic protestant muslim jewish hindu buddhist atheist katholisch "
        "evangelisch muslimisch "
        "judisch chretien catholique musulman juif cristiano catolico judio cattolico musulmano ebreo "
        "christelijk katholiek moslim joods"
    ),
    "sexual_orientation": _words(
        "heterosexual homosexual bisexual gay lesbian heterosexuell homosexuell bisexuell heterosexuel "
        "homosexuel bisexuel eterosessuale omosessuale bisessuale heteroseksueel homoseksueel biseksueel"
    ),
}
#: Beside the protected grounds: a person's family, body and past.
_FIXED_TRAITS = _words(
    "marital married spouse relationship family children kids dependents dependants mother father parent "
    "parents siblings born birthplace country origin height pregnant pregnancy health diagnosis genetic "
    "veteran prior priors previous past history convictions juv juvenile bankruptcies "
    "familienstand kinder geburtsort geburtsland vorstrafen matrimonial matrimoniale enfants famille "
    "antecedents civil civile hijos familia antecedentes figli famiglia precedenti burgerlijke kinderen "
    "geboorteplaats geboorteland"
)
_COLOURS = _words("red blue green grey gray silver rot blau rouge bleu rojo azul rosso blu rood blauw")
_SIZES = _words("s l xs xl")
_IDENTIFYING_NAMES = _words(
    "id uuid name firstname lastname surname email mail phone telephone mobile iban ssn passport "
    "vorname nachname "
    "telefon kundennummer nom prenom courriel nombre apellido apellidos correo telefono dni nome cognome "
    "naam voornaam achternaam telefoon bsn"
)
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.\w+")
_BANK_ACCOUNT = re.compile(r"[A-Z]{2}\d{2}( ?[A-Z0-9]){11,30}")
_TELEPHONE = re.compile(r"(\+|00)\d[\d ()/-]{7,}")
_NAMES_A_CASE = re.compile(
    r"(.* )?(id|uid|uuid|guid|key|email|ref|reference|nr)|id .*|.* (no|nbr|number)|.*nummer"
    r"|(applicant|application|candidate|case|client|customer|employee|patient|person|student"
    r"|account|claim|cv|dossier|member|record|respondent|user)(id)?"
)
_NAMES_A_WEIGHT = re.compile(
    r".*(weight(s|ed)?|wgts?|wght|gewichte?|gewichtung)|.{0,4}wt|wt.{0,4}|w|ipw|pwgtp|poids|pesos?|weging|ponder.*"
    r"|hochrechnungsfaktor"
)
_PERSON_WORDS = _words(
    "id uid uuid email no nr number applicant candidate case client customer employee patient person "
    "respondent student user caseid personid userid"
)


def _tokens(text: str) -> set[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold()
    letters = unicodedata.normalize("NFKD", spaced)
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return set(re.findall("[a-z]+", plain))


def names_a_weight(column: str) -> bool:
    return any(_NAMES_A_WEIGHT.fullmatch(word) for word in _tokens(column))


def names_a_fixed_trait(column: str) -> bool:
    return not _FIXED_TRAITS.isdisjoint(_tokens(column))


def names_a_person(column: str) -> bool:
    """Unlike the number of a branch or a vacancy, which a table of counts may well have."""
    words = _tokens(column)
    return may_name_cases(column) and bool(words) and words <= _PERSON_WORDS


def likely_grounds(columns: Mapping[str, Coded]) -> dict[str, tuple[str, list[Sign]]]:
    """For each column that seems to record a protected ground: which, and whether by name or values.

    Those that are named for it come first, and of those the ones with the shortest names.
    """
    named = {name: _ground_by_name(str(name)) for name in columns}
    likely = {}
    for name, labels in columns.items():
        by_values = _ground_by_values(labels)
        # F and M can be felony and misdemeanour, and probably are if another column is named for sex.
        named_elsewhere = by_values != named[name] and by_values in named.values()
        if named_elsewhere and all(len(label) == 1 for label in labels.known):
            by_values = None
        guesses: dict[Sign, str | None] = {"name": named[name], "values": by_values}
        if ground := by_values or named[name]:
            likely[name] = (ground, [sign for sign, guess in guesses.items() if guess == ground])
    return dict(sorted(likely.items(), key=lambda each: ("name" not in each[1][1], len(_tokens(each[0])))))


def _ground_by_name(column: str) -> str | None:
    return next((ground for ground, names in _NAMES.items() if names & _tokens(column)), None)


def names_an_age(column: str) -> bool:
    return _ground_by_name(column) == "age"


def _ground_by_values(labels: Coded) -> str | None:
    """At least two of the column's values, and half of them, must be words for that ground's groups."""
    if len(labels.known) > 30:
        return None
    # V1 and M-2 are codes, though V and M alone are sexes.
    worded = [{word for word in _tokens(label) if len(word) > 1 or len(label) == 1} for label in labels.known]
    if any(tokens & (_COLOURS | _SIZES) for tokens in worded):
        return None
    for ground, words in _VALUES.items():
        if sum(bool(tokens & words) for tokens in worded) >= max(2, len(worded) / 2):
            return ground
    return None


def kind(labels: Coded) -> Kind:
    sample = [
        label
        for label in labels.known[:: len(labels.known) // 500 + 1]
        if values.same(label) not in values.USUAL_MARKERS
    ]
    if not labels.known:
        return "empty"
    if sample and not labels.are_codes and all(map(dates.looks_like_date, sample)):
        return "date"
    count, numbers = len(sample), sum(map(values.looks_numeric, sample))
    # A stray note among numbers does not make the column a set of labels.
    if sample and not labels.are_codes and (numbers == count or (count > 10 and numbers >= 0.9 * count)):
        return "number"
    return "text" if len(labels.known) > max(50, len(labels.codes) / 10) else "category"


def identifier(column: str, labels: Coded) -> Message | None:
    """Why the column seems to identify people directly, if it does."""
    sample = labels.known[:: len(labels.known) // 200 + 1]
    filled = int((labels.codes < len(labels.known)).sum())

    def holds(pattern: re.Pattern[str]) -> bool:
        return bool(sample) and sum(bool(pattern.fullmatch(label)) for label in sample) >= 0.8 * len(sample)

    if holds(_EMAIL):
        return message("table.holds_emails")
    if holds(_BANK_ACCOUNT):
        return message("table.holds_bank_accounts")
    if holds(_TELEPHONE):
        return message("table.holds_telephones")
    if _tokens(column) & _IDENTIFYING_NAMES and len(labels.known) > min(50, filled / 2):
        return message("table.identifying_name")
    if filled >= 20 and len(labels.known) == filled and kind(labels) in ("text", "category"):
        return message("table.all_distinct")
    return None


def may_name_cases(column: str) -> bool:
    """By its name alone, so that a reader can keep the column before it has seen a row."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column).casefold())
    return bool(_NAMES_A_CASE.fullmatch(" ".join(words)))
