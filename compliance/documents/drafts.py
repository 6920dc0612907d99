"""A document's content as it stands. It names no account, so that erasing one changes nothing in it."""

from dataclasses import dataclass, replace
from typing import Any

from django.utils.translation import gettext as _

from compliance import backing, selectors
from compliance.core import own_text
from compliance.core.editions import Content, Summary
from compliance.documents import evidence, languages, provider, retraining
from compliance.documents.days import dated
from compliance.documents.disclosures import disclosures
from compliance.documents.outline import Outline
from compliance.documents.outlines import OUTLINES, incident_report
from compliance.documents.sources import Draft, Sources
from compliance.models import Document, Translation
from compliance.prompts import PROMPTS
from compliance.provider.selectors import printed_in
from compliance.retraining.selectors import foreseen
from experimenter.candidate import Candidate, put_forward, released
from experimenter.monitoring import selectors as monitoring
from experimenter.selectors import nomination
from fairbridge import short_path
from fairbridge.selectors import classification, is_buyer, shown_entry, task_updates
from fbd_engine import gates, progress
from fbd_engine.core import canonical, language
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.language import gettext_noop as N_
from fbd_engine.core.phases import BEFORE_RELEASE, Phase
from fbd_engine.models import Cycle, Record
from fbd_engine.models.projects import per_cycle

INCIDENT_REPORT = Document.Kind.INCIDENT_REPORT.value
RECORD, NOTICES = Document.Kind.CLASSIFICATION_RECORD.value, Document.Kind.NOTICES.value
_FOR_OUTSIDERS = (Document.Kind.DECLARATION.value, NOTICES)
_PROVIDERS_OWN = {
    "annex_iv",
    "instructions_for_use",
    "declaration_of_conformity",
    "post_market_plan",
    "model_card",
}
_VOLUNTARY = N_(
    "The answers given do not make this document a duty for this role and class. It is kept voluntarily."
)


@dataclass(frozen=True)
class Grounds:
    """What one document rests on. It is cheap to find, and changes whenever the content would."""

    sources: Sources
    basis: str
    #: The records that the team wrote for it.
    records: list[Record]


@per_cycle
def due(cycle: Cycle) -> dict[str, str]:
    """The kinds that this role and class call for, each with the law that does."""
    duties = classification(cycle).documents
    # The record of a derogation is part of the registration sheet.
    if "derogation_record" in duties:
        duties = {"registration": duties["derogation_record"]} | duties
    return {kind: duties[kind]["why"]["source"] for kind in OUTLINES if kind in duties}


def _for_others(cycle: Cycle) -> set[str]:
    """The kinds that a buyer with no test of its own has nothing to fill with."""
    return _PROVIDERS_OWN - due(cycle).keys() if is_buyer(cycle) and not nomination(cycle) else set()


def unsuited(cycle: Cycle) -> set[str]:
    """The kinds that are not suggested to a buyer, even if its test could fill them."""
    return {*_PROVIDERS_OWN, "datasheet"} - due(cycle).keys() if is_buyer(cycle) else set()


def offered(cycle: Cycle) -> list[str]:
    """The kinds that describe the system itself, and may be issued for it."""
    candidate = put_forward(cycle)
    is_untested = bool(candidate and candidate.untested)
    voluntary = {
        kind
        for kind, outline in OUTLINES.items()
        if (outline.voluntary and not (outline.needs_run and is_untested))
        or Sources(cycle, Candidate()).holds(*outline.offered_if)
    } - _for_others(cycle)
    return [
        kind for kind in OUTLINES if kind != INCIDENT_REPORT and (kind in due(cycle) or kind in voluntary)
    ]


def can_draft(cycle: Cycle) -> bool:
    return progress.has_reached(cycle, Phase.DEPLOYMENT) and put_forward(cycle) is not None


def is_short(cycle: Cycle, kind: str) -> bool:
    """Whether it rests on the class alone, and an owner's signature takes the place of the gates."""
    return kind == RECORD or (kind == NOTICES and not progress.has_reached(cycle, Phase.DEPLOYMENT))


def _short_sources(cycle: Cycle, kind: str) -> Sources:
    if obstacle := short_path.obstacle(cycle):
        if kind == NOTICES:
            raise Blocked(_("The documents are drafted once development is complete."))
        raise Blocked(_("This project has no classification record. {reason}").format(reason=obstacle))
    if kind == NOTICES and kind not in due(cycle):
        raise Blocked(_("The answers given call for no notice."))
    return Sources(cycle, Candidate())


def sources_of(cycle: Cycle, kind: str, subject: int | None = None) -> Sources:
    if (kind == INCIDENT_REPORT) != (subject is not None):
        raise InputError(
            _("An incident report, and no other document, needs the number of its incident."),
            field="incident",
        )
    if subject is not None:
        incident = monitoring.incidents(cycle.project).filter(number=subject).first()
        if incident is None:
            raise InputError(
                _("This project has no incident {number}.").format(number=subject), field="incident"
            )
        release = incident.release
        if release.cycle_id == cycle.pk:
            release.cycle = cycle
        return Sources(release.cycle, released(release), reported=incident)
    if is_short(cycle, kind):
        return _short_sources(cycle, kind)
    candidate = put_forward(cycle)
    if candidate is None or not can_draft(cycle):
        raise Blocked(_("The documents are drafted once development is complete."))
    if OUTLINES[kind].needs_run and candidate.run is None:
        refusal = _("“{document}” is an account of a test, and this system was not tested here.")
        raise Blocked(refusal.format(document=OUTLINES[kind].label))
    if kind not in offered(cycle):
        raise Blocked(
            _(
                "“{document}” is only for a role and class that call for it, and the answers given do not."
            ).format(document=OUTLINES[kind].label)
        )
    return Sources(cycle, candidate)


def outline_of(kind: str, sources: Sources) -> Outline:
    return incident_report.FOR_BUYER if sources.reported and sources.reported.is_buyers else OUTLINES[kind]


def asked(cycle: Cycle, kinds: list[str], subject: int | None = None) -> dict[str, list[tuple[str, str]]]:
    """The statements that these documents print, each with the kinds and legal references that need it."""
    needed_by: dict[str, list[tuple[str, str]]] = {}
    for kind in kinds:
        sources = sources_of(cycle, kind, subject)
        for item, part in outline_of(kind, sources).parts(sources):
            for key in part.asks:
                needed_by.setdefault(key, []).append((kind, item.reference))
    return needed_by


def enclosures(cycle: Cycle, kind: str) -> list[str]:
    """The documents that are embedded in this one."""
    if kind == INCIDENT_REPORT:
        return []
    parts = OUTLINES[kind].parts(sources_of(cycle, kind))
    return [part.encloses for _item, part in parts if part.encloses in due(cycle)]


def _as_submitted(cycle: Cycle, records: list[Record]) -> list[Record]:
    """A record that was changed, and changed back, leaves the documents as they were."""
    earlier = gates.restatements(cycle, Phase.DEPLOYMENT, records)
    return [earlier.get(record, record) for record in records]


def _as_issued(cycle: Cycle, kind: str, incident: int | None, records: list[Record]) -> list[Record]:
    """The same for a document that no gate covers."""
    issued = selectors.versions(cycle, kind, incident)
    if not issued or all(record.seq < issued[-1].seq for record in records):
        return records
    keys = asked(cycle, [kind], incident)
    then = [each for each in selectors.written_before(cycle, incident, issued[-1].seq) if each.key in keys]
    same: list[Record] = [old for new in records for old in then if old.substance() == new.substance()]
    return same if len(same) == len(records) == len(then) else records


@per_cycle
def _shared(cycle: Cycle) -> tuple[list[Any], int]:
    """What every document of the cycle rests on, and the last event among it."""
    earlier = [gates.gate(cycle, phase) for phase in BEFORE_RELEASE[:-1]]
    records = _as_submitted(
        cycle, [*task_updates(cycle).values(), *filter(None, [monitoring.monitoring_plan(cycle)])]
    )
    records += filter(None, map(gates.footing, earlier))
    if retrain := foreseen(cycle):
        records += [retrain, retrain.comparison]
    digests = [[gate.digest for gate in earlier], sorted(record.digest for record in records)]
    # A team that works ahead drafts its documents from phases that are not yet submitted.
    records += [
        item.source for gate in earlier if gate.can_be_submitted for item in gate.evidence if item.source
    ]
    return digests, max(record.seq for record in records)


@per_cycle
def grounds(cycle: Cycle, kind: str, subject: int | None = None) -> Grounds:
    sources, keys = sources_of(cycle, kind, subject), asked(cycle, [kind], subject)
    records: list[Record] = [
        *(statement for key, statement in sources.statements.items() if key in keys),
        *(attachment for attachment in sources.attachments if attachment.key in keys),
    ]
    if kind == Document.Kind.DEPLOYER_RECORD:
        records += backing.files(cycle, backing.DUTY, backing.PAPER)
    shared: list[Any]
    if incident := sources.reported:
        records = _as_issued(cycle, kind, incident.number, records)
        printed = incident_report.printed_entries(sources)
        records += [incident, *(update for entry in printed for update in entry if update)]
        records += incident.corrections.all()
        shared, up_to = [incident.assessment and incident.assessment.digest, sources.said("provider")], 0
        if incident.is_buyers:
            shared.append(incident_report.parties(sources))
    elif is_short(cycle, kind):
        records = _as_issued(cycle, kind, None, records)
        shared, up_to = [short_path.basis(cycle), str(cycle.pk)], 0
    else:
        records = _as_submitted(cycle, [*records, *printed_in(cycle, kind)])
        shared, up_to = _shared(cycle)
        shared = [*shared, [grounds(cycle, other, None).basis for other in enclosures(cycle, kind)]]
    basis = canonical.digest(
        "content", [kind, cycle.project.name, shared, sorted(record.digest for record in records)]
    )
    up_to = max([up_to, *(record.seq for record in records)])
    return Grounds(replace(sources, up_to=up_to), basis, records)


def further_languages(cycle: Cycle, kind: str, subject: int | None = None) -> dict[str, str]:
    """Those that it may be translated into. What outsiders are handed has more, unless it has a summary."""
    for_outsiders = kind in _FOR_OUTSIDERS and OUTLINES[kind].is_brief(grounds(cycle, kind, subject).sources)
    offer = language.offered_to_outsiders() if for_outsiders else language.offered()
    return {code: name for code, name in offer.items() if code != selectors.own_language(cycle)}


def basis(cycle: Cycle, kind: str, subject: int | None = None, into: str = "") -> str:
    """A translation rests on its original, and on the team's translations of the texts in that."""
    own = grounds(cycle, kind, subject).basis
    if not into:
        return own
    supplied = {source: each.text for source, each in supplied_for(cycle, kind, subject, into).items()}
    enclosed = [basis(cycle, other, None, into) for other in enclosures(cycle, kind)]
    return canonical.digest("content", [own, into, sorted(supplied.items()), enclosed])


def supplied_for(cycle: Cycle, kind: str, subject: int | None, into: str) -> dict[str, Translation]:
    given = selectors.translations(cycle, into)
    printed = own_text.printed_in(draft(cycle, kind, subject).content, given) if given else []
    return {source: given[source] for source in printed}


def draft(cycle: Cycle, kind: str = "annex_iv", subject: int | None = None, into: str = "") -> Draft:
    """It is the same whoever asks. Only a refusal is in the reader's language."""
    grounds(cycle, kind, subject)
    with language.speaking(into or selectors.own_language(cycle)):
        return _draft(cycle, kind, subject, into)


@per_cycle
def _draft(cycle: Cycle, kind: str, subject: int | None, into: str) -> Draft:
    rests_on = basis(cycle, kind, subject, into)
    # Issued content is reused, so that neither an upgrade nor a catalogue rewords what is issued.
    for document in reversed(selectors.versions(cycle, kind, subject, into)):
        if document.basis == rests_on:
            return Draft(document.content, rests_on)
    enclosed = {other: draft(cycle, other, None, into) for other in enclosures(cycle, kind)}
    sources = replace(grounds(cycle, kind, subject).sources, enclosed=enclosed)
    content = canonical.loads(canonical.dumps(_content(outline_of(kind, sources), sources)))
    if into:
        original, supplied = draft(cycle, kind, subject), supplied_for(cycle, kind, subject, into)
        content = languages.translated(content, original, own_texts(cycle, kind, subject), supplied)
    return Draft(content, rests_on)


def own_texts(cycle: Cycle, kind: str, subject: int | None = None) -> list[str]:
    """What the team wrote in it. Nothing that they write after it is issued changes that."""
    original = draft(cycle, kind, subject)
    issued = (each.seq for each in selectors.versions(cycle, kind, subject) if each.basis == original.basis)
    return own_text.printed_in(original.content, languages.written(cycle, next(issued, None)))


def _content(outline: Outline, sources: Sources) -> Content:
    cycle, run = sources.cycle, sources.candidate.run
    is_voluntary = outline.statutory and not sources.reported and outline.kind not in due(cycle)
    printed = {key for _item, part in outline.parts(sources) for key in part.asks}
    content: Content = {
        "format": 1,
        "kind": outline.kind,
        "title": _(outline.title) if outline.title else outline.label,
        "subtitle": _(outline.subtitle),
        "project": cycle.project.name,
        "cycle": cycle.number,
        "generated_data": bool(run and run.dataset.upload.generated and outline.kind != NOTICES),
        "cover": [
            (str(PROMPTS[key].label), sources.said(key)) for key in ("provider", "deployer") if key in printed
        ],
        "standing": _(_VOLUNTARY) if is_voluntary else "",
        "summary": _summary(outline, sources),
        "sections": outline.sections(sources),
    }
    if outline.is_brief(sources):
        content["brief"] = True
    if cycle.project.example:
        content["example"] = True
    if language.current() != language.ENGLISH:
        content["language"] = language.current()
    return content


def _summary(outline: Outline, sources: Sources) -> Summary:
    if outline.is_brief(sources):
        return {"facts": outline.facts(sources), "result": [], "disclosures": []}
    run = sources.candidate.run
    return {
        "facts": [
            *outline.facts(sources),
            (_("Purpose"), shown_entry(sources.cycle, sources.answers.get("purpose", ""))),
            (_("AI Act class"), evidence.class_in_words(sources)),
            (_("Role"), evidence.roles_in_words(sources)),
            (_("The rules for this class apply from"), dated(sources.classification.applies_from)),
            (_("Tested on"), run.dataset.title if run else ""),
        ],
        "result": provider.headline(sources),
        "disclosures": [*retraining.disclosed(sources), *disclosures(sources)],
    }
