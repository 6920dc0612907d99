"""The EU declaration of conformity. Its claims are the signer's, and the product makes none of them."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop as N_

from compliance.documents import evidence, provider
from compliance.documents.outline import Item, Outline, Part, fixed, part, stated
from compliance.documents.outlines import exemptions
from compliance.documents.provider import if_required, otherwise
from compliance.documents.sources import Sources
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block

_REQUIREMENTS = fixed(
    blocks.text(
        N_(
            "The provider declares that the system meets the requirements of Chapter III, Section 2 of "
            "Regulation (EU) 2024/1689."
        )
    )
)
_EVIDENCE = fixed(
    blocks.note(
        N_(
            "The technical documentation holds the tests, the conformity assessment, and any waiver or "
            "other reservation."
        )
    )
)


@part()
def _conformity(sources: Sources) -> list[Block]:
    if not sources.said("other_laws"):
        words = _("The provider declares that the system conforms with Regulation (EU) 2024/1689.")
    elif provider.is_required(sources):
        words = _(
            "The provider declares that the system conforms with Regulation (EU) 2024/1689, and "
            "with the other EU laws named below."
        )
    else:
        words = _(
            "The provider declares that the system conforms with Regulation (EU) 2024/1689, and "
            "with the other EU laws named in section 10."
        )
    return [blocks.text(words)]


@part()
def _data_protection(sources: Sources) -> list[Block]:
    words = _(
        "The provider declares that the system complies with Regulations (EU) 2016/679 and (EU) "
        "2018/1725, and with Directive (EU) 2016/680."
    )
    return [blocks.text(words)] if sources.said("personal_data") else []


OUTLINE = Outline(
    "declaration_of_conformity",
    N_("Regulation (EU) 2024/1689, Article 47 and Annex V"),
    N_("The provider's signed statement that the system meets the requirements."),
    [
        Item("Annex V 1", N_("The system"), evidence.as_assessed, stated("version", labelled=True)),
        Item(
            "Annex V 2",
            N_("The provider"),
            stated("provider", labelled=True),
            stated("representative", labelled=True).unless(exemptions.established_in_eu),
        ),
        Item(
            "Annex V 3",
            N_("Responsibility"),
            fixed(blocks.text(N_("The provider alone is responsible for issuing this declaration."))),
        ),
        Item(
            "Annex V 4",
            N_("Conformity"),
            _conformity,
            *if_required(_REQUIREMENTS, stated("other_laws", labelled=True), _EVIDENCE),
        ),
        Item("Annex V 5", N_("Personal data"), stated("personal_data", labelled=True), _data_protection),
        Item(
            "Annex V 6",
            N_("Standards and specifications"),
            *if_required(stated("standard_en_18286", "standards_harmonised")),
            otherwise(stated("standards")),
        ),
        Item(
            "Annex V 7",
            N_("Notified body"),
            *if_required(provider.procedure),
            stated("notified_body"),
            unless=exemptions.internal_control,
        ),
        Item(
            "Annex V 8",
            N_("Signature"),
            Part(
                lambda _: [blocks.late("signature")],
                lambda _: [[N_("Sign the declaration"), "sign-declaration"]],
                is_evidence=True,
            ),
            fixed(blocks.note(N_("A change to any word of this declaration needs a new signature."))),
        ),
        # A cycle under older rules keeps the sections that its reviewer approved.
        Item(
            "Art 47(2)",
            N_("The requirements for high-risk systems"),
            _REQUIREMENTS,
            only_if=provider.is_not_required,
        ),
        Item(
            "Art 47(3)", N_("Other EU laws covered"), stated("other_laws"), only_if=provider.is_not_required
        ),
    ],
    brief=provider.is_required,
    voluntary=False,
    statutory=True,
)
