"""What the documents need that no answer or run can supply. Each is asked once, however many print it."""

from dataclasses import dataclass

from django.utils.functional import Promise
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from compliance.notices import NOTICES, Notice


@dataclass(frozen=True)
class Prompt:
    label: str | Promise
    hint: str | Promise
    #: The Act asks for it only where it applies.
    conditional: bool = False
    #: Words alone will not do.
    needs_file: bool = False
    #: A wording to start from. It counts only once the team has saved it.
    draft: str = ""


_CONTACT = _("Legal name, address and contact details.")

SYSTEM = {
    "provider": Prompt(_("Provider"), _CONTACT),
    "representative": Prompt(_("Authorised representative"), _CONTACT, conditional=True),
    "deployer": Prompt(_("Deployer"), _CONTACT),
    "version": Prompt(_("Version"), _("This version of the system, and how it relates to earlier ones.")),
    "interactions": Prompt(
        _("Interaction with other systems"),
        _("Outside hardware, software or AI that it works with."),
        conditional=True,
    ),
    "software": Prompt(
        _("Software versions"), _("The software and firmware it runs on, and what updates require.")
    ),
    "supply": Prompt(_("Forms of supply"), _("For example embedded, a download or an API.")),
    "hardware": Prompt(_("Hardware"), _("The hardware and computing power that it needs.")),
    "product": Prompt(
        _("Product illustrations"),
        _("For a component of a product: describe its exterior, markings and layout, and attach pictures."),
        conditional=True,
        needs_file=True,
    ),
    "interface": Prompt(_("The deployer's interface"), _("What the people who use it see and do.")),
    "methods": Prompt(
        _("Development steps"), _("How it was developed, with any third-party tools or pre-trained parts.")
    ),
    "architecture": Prompt(
        _("Architecture and computing resources"),
        _("How its parts feed each other, and what was used to train and test it."),
    ),
    "planned_changes": Prompt(
        _("Changes planned in advance"),
        _("Such as retraining, and how the requirements stay met."),
        conditional=True,
    ),
    "robustness": Prompt(
        _("Robustness and other tests"),
        _("Tests made outside this product. Attach their dated, signed reports."),
    ),
    "cybersecurity": Prompt(
        _("Cybersecurity"), _("How it is protected from attack, and what a deployer must do to keep it so.")
    ),
    "standards": Prompt(
        _("Standards applied"),
        _(
            "Harmonised standards or common specifications or, failing those, the solutions and other "
            "standards used."
        ),
    ),
    "explanations": Prompt(
        _("Explaining the output"),
        _("What the system itself can show about why it gave a result."),
        conditional=True,
    ),
    "lifetime": Prompt(
        _("Lifetime and maintenance"),
        _("How long it is meant to serve, and which upkeep it needs how often."),
    ),
    "logs": Prompt(
        _("The system's logs"),
        _("Which events it records, and how a deployer collects, stores and reads them."),
    ),
    "processes": Prompt(
        _("Processes that use the system"),
        _("Where in your own work it is used, and what happens before and after."),
    ),
    "period": Prompt(
        _("Period and frequency of use"), _("From when, for how long, and about how many cases.")
    ),
    "governance": Prompt(
        _("Internal governance"), _("Who decides what to do when a risk comes true, and who can suspend use.")
    ),
    "earlier_assessments": Prompt(
        _("Earlier assessments relied on"),
        _("Your own or the provider's, for a similar case, and what you have updated since."),
        conditional=True,
    ),
    "notification": Prompt(
        _("Notice to the authority"),
        _(
            "Which market surveillance authority is told the results, and when. If Art 46(1) exempts you, "
            "say so."
        ),
        conditional=True,
    ),
    "dpia": Prompt(
        _("Data protection impact assessment"),
        _("Its title and date, a summary of its findings, and which items here it already covers."),
        conditional=True,
    ),
    "other_laws": Prompt(
        _("Other EU laws covered"),
        _("Each other EU law that calls for a declaration of conformity for this system."),
        conditional=True,
    ),
    "personal_data": Prompt(
        _("Personal data processed"),
        _("Which kinds. If there are any, the declaration also covers data protection law."),
        conditional=True,
    ),
    "notified_body": Prompt(
        _("Notified body and certificate"),
        _("The body's name and number, the procedure, and the certificate's type, number and expiry."),
        conditional=True,
    ),
    "certificate": Prompt(
        _("Scan of the certificate"),
        _("Name the certificate, and attach its scan."),
        conditional=True,
        needs_file=True,
    ),
    "submitter": Prompt(
        _("Person registering for the provider"),
        _("Name, address and contact details, if someone else submits the entry."),
        conditional=True,
    ),
    "market_status": Prompt(
        _("Status on the market"), _("On the market or in service, no longer so, or recalled.")
    ),
    "member_states": Prompt(
        _("Member States"), _("Each one in which it is marketed, in service or available.")
    ),
    "website": Prompt(_("Web address for more information"), _("Optional in law."), conditional=True),
    "derogation": Prompt(
        _("Why the system is not high-risk"),
        _("The Annex III point that lists its use, why the condition holds, and why it profiles nobody."),
    ),
    "deployer_submitter": Prompt(
        _("Person registering for the deployer"), _("Name, address and contact details.")
    ),
    "provider_entry": Prompt(
        _("The provider's entry in the EU database"), _("Its web address or, if there is none, why not.")
    ),
    "proportionality": Prompt(
        _("Why this monitoring is enough"), _("Why its depth and pace suit the technology and the risks.")
    ),
    "field_reports": Prompt(
        _("Reports from deployers"),
        _("How deployers send you decisions, outcomes, observations, risks and incidents."),
    ),
    "interaction_monitoring": Prompt(
        _("Watching other AI systems"),
        _("How you analyse the effect of any other AI that it works with."),
        conditional=True,
    ),
    "operational_data": Prompt(
        _("Law-enforcement data left out"),
        _("How deployers' sensitive operational data is kept out of monitoring."),
        conditional=True,
    ),
    "merged_plan": Prompt(
        _("Existing plan that this joins"),
        _("A plan under product or financial-services law, and why it protects as well."),
        conditional=True,
    ),
    "feedback_loops": Prompt(
        _("Feedback loops"),
        _("How you notice and counter bias that the system learns from its own decisions."),
    ),
    "corrective_action": Prompt(
        _("Corrective action"), _("How you correct, withdraw or recall the system, and whom you tell.")
    ),
    "incident_procedure": Prompt(
        _("Procedure for serious incidents"), _("Who reports them, and where the procedure is written down.")
    ),
}

_WATCHING = _("Name the indicator, its source, how often it is read, and the level at which you act.")

#: Asked where the rules require ``provider_file``.
SYSTEM |= {
    "security_data_poisoning": Prompt(
        _("Poisoning of the training data"),
        _("How you prevent, detect and respond to tampering with the data that it learns from."),
        conditional=True,
    ),
    "security_model_poisoning": Prompt(
        _("Poisoning of pre-trained parts"),
        _("How you check the origin and integrity of any model or component that you did not train."),
        conditional=True,
    ),
    "security_evasion": Prompt(
        _("Inputs designed to mislead it"), _("How you prevent, detect and respond to such inputs.")
    ),
    "security_confidentiality": Prompt(
        _("Attacks on confidentiality"), _("How you stop its data, or the model itself, being extracted.")
    ),
    "security_flaws": Prompt(
        _("Flaws in the model and its software"), _("How they are found, reported and put right.")
    ),
    "security_testing": Prompt(
        _("Security tests"), _("Who tested these measures, when, and what they found. Attach the report.")
    ),
    "standard_en_18286": Prompt(
        _("EN 18286:2026, on quality management"),
        _("Say whether you apply this harmonised standard in full, in part (which clauses) or not at all."),
    ),
    "standards_harmonised": Prompt(
        _("Other harmonised standards or common specifications"),
        _("For each: its number and edition, and whether it is applied in full or in part."),
        conditional=True,
    ),
    "standards_other": Prompt(
        _("Standards that are not harmonised"),
        _("Such as ISO/IEC 42001. They give no presumption of conformity."),
        conditional=True,
    ),
    "standards_solutions": Prompt(
        _("Solutions used where no harmonised standard is applied"),
        _(
            "Take each in turn: risk management, data, logs, information for deployers, oversight, "
            "accuracy, robustness and cybersecurity."
        ),
    ),
    "quality_system": Prompt(
        _("The written quality management system"),
        _(
            "Its title, version and date, who approved it, and any sector's system that it is part of. "
            "Attach it if you can."
        ),
    ),
    "quality_compliance": Prompt(
        _("Compliance, and control of changes"),
        _("The procedures for assessing conformity, choosing standards and managing modifications."),
    ),
    "quality_development": Prompt(
        _("Control of design, development and testing"),
        _("The procedures for design review, quality assurance and validation, and how often they are used."),
    ),
    "quality_data": Prompt(
        _("Data management"), _("The procedures for acquiring, labelling, storing and retaining data.")
    ),
    "quality_records": Prompt(
        _("Communication, records and resources"),
        _("Who deals with authorities and customers, how records are kept, and how supply is secured."),
    ),
    "quality_accountability": Prompt(
        _("Accountability"), _("Which managers and staff answer for each part of the quality system.")
    ),
    "ce_marking": Prompt(
        _("CE marking"),
        _(
            "Where it is affixed before release, and who does that. For software, say how it is reached from "
            "the interface. It is followed by the number of any notified body."
        ),
    ),
    "inputs_described": Prompt(
        _("What the inputs must be"),
        _(
            "For each: its format or unit, the values that the system is valid for, and what happens if it "
            "is missing. If there are many, attach a list."
        ),
    ),
    "steps_before": Prompt(
        _("Before first use"), _("What a deployer must set up, check and train for, step by step.")
    ),
    "steps_each_case": Prompt(
        _("In each case"), _("What the person using it must check, and when they must overrule it.")
    ),
    "steps_regularly": Prompt(
        _("At regular intervals"), _("What a deployer must monitor and send to you, and how often.")
    ),
    "steps_stopping": Prompt(
        _("If something goes wrong"), _("When and how to stop it, what to use instead, and how to reach you.")
    ),
    "watch_accuracy": Prompt(_("Accuracy in service"), _WATCHING),
    "watch_inputs": Prompt(_("Missing or invalid inputs"), _WATCHING),
    "watch_oversight": Prompt(_("Whether people really oversee it"), _WATCHING),
    "watch_security": Prompt(_("Failures, attacks and vulnerabilities"), _WATCHING),
    "watch_complaints": Prompt(_("Complaints and appeals"), _WATCHING),
    "watch_misuse": Prompt(_("Misuse and new risks"), _WATCHING),
}

#: Asked only by the data protection impact assessment.
SYSTEM |= {
    "data_flows": Prompt(
        _("Sources, recipients and retention"),
        _("Where the personal data come from, who gets them and in which country, and when they go."),
    ),
    "lawful_basis": Prompt(
        _("Lawful basis"),
        _("The basis in GDPR Art 6, any legitimate interest, and the Art 9 exception for any special data."),
    ),
    "minimisation": Prompt(
        _("Why less data would not do"),
        _("Why the purpose needs these data for this long, and why that is in proportion to the intrusion."),
    ),
    "privacy_risks": Prompt(
        _("Risks from handling the data"),
        _("How likely and how severe it is that data are disclosed, wrong, lost or used for something else."),
    ),
    "data_safeguards": Prompt(
        _("Security and people's rights"),
        _("How the data are secured, and how people are informed and can see, correct or erase them."),
    ),
    "automated_basis": Prompt(
        _("Basis for automated decisions"),
        _(
            "The contract, law or explicit consent that allows them, what people are told of the logic, and "
            "how they reach a person to contest one. If none affects anyone significantly, say why."
        ),
        conditional=True,
    ),
    "officer_advice": Prompt(
        _("The data protection officer's advice"),
        _("What they advised and when, and why any of it was not followed. If you have no officer, say so."),
        conditional=True,
    ),
    "remaining_risk": Prompt(
        _("Whether a high risk remains"),
        _("Who concluded what and when, any consultation of the authority, and when you will look again."),
    ),
}

LITERACY = {
    "literacy_people": Prompt(
        _("Who works with it"), _("The staff and contractors who operate or use it for you. Roles will do.")
    ),
    "literacy_measures": Prompt(
        _("Training or guidance"),
        _("What they were given, or what is planned. The Act asks for measures, and sets no level."),
    ),
    "literacy_date": Prompt(_("When it is given"), _("When it was last given, or is planned for.")),
}


def _for_notice(notice: Notice) -> dict[str, Prompt]:
    if not notice.draft:
        return {notice.place_key: Prompt(_("How generated content is marked"), notice.where_hint)}
    hint = _("The words that people get. Adapt this draft, and put it in their language.")
    place = format_lazy(_("{notice}: where it appears"), notice=_(notice.title))
    return {
        notice.wording_key: Prompt(_(notice.title), hint, draft=notice.draft),
        notice.place_key: Prompt(place, notice.where_hint),
    }


#: These can be written as soon as the class is known.
EARLY = {
    **LITERACY,
    **{key: prompt for notice in NOTICES for key, prompt in _for_notice(notice).items()},
    "stopped": Prompt(
        _("What was stopped, and when"),
        _("Whether it was ever supplied or used, when that ended, and what became of it and its data."),
    ),
}
SYSTEM |= EARLY

#: Asked anew for each serious incident.
INCIDENT = {
    "incident_provider": SYSTEM["provider"],
    "incident_deployer": SYSTEM["deployer"],
    "authority": Prompt(
        _("Place and authority"),
        _("The Member State where it happened, and the authority that this report goes to."),
    ),
    "causation": Prompt(
        _("Link to the system"),
        _("The link that is established or reasonably likely, and when you found it."),
    ),
    "death": Prompt(
        _("The death"), _("What is known of it, and when you first suspected a link to the system.")
    ),
    "outstanding": Prompt(
        _("What is still to follow"),
        _("What a later report will add. If this report is complete, say so and tick the box."),
        conditional=True,
    ),
    "alteration": Prompt(
        _("Planned change to the system"),
        _("Any that could hamper finding the cause. The authority must be told first."),
        conditional=True,
    ),
    "other_regime": Prompt(
        _("Another reporting regime"),
        _("One that limits this duty to breaches of fundamental rights, as for medical devices."),
        conditional=True,
    ),
    "deployer_notices": Prompt(
        _("Notices given as a deployer"),
        _("When you told the provider, the importer or distributor, and the authority."),
        conditional=True,
    ),
    "ai_office": Prompt(
        _("Whether the report goes to the AI Office"),
        _("Why it goes there instead, if the AI Office supervises the provider."),
        conditional=True,
    ),
}

PROMPTS = SYSTEM | INCIDENT
