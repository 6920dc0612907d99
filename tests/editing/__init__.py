"""Every form that changes stored values, with what three colleagues do to it at the same time."""

from dataclasses import dataclass, field

from compliance.organisation import services as organisation
from experimenter.forms.diagrams import field_name
from fbd_engine.core.phases import Phase
from synthetic.models import CorrectiveAction
from synthetic.services import stress
from tests.team import PASSWORD, table
from tests.test_access import addresses_in


@dataclass
class Edits:
    """``first`` and ``second`` change different fields. ``rival`` disagrees with ``first``."""

    first: dict
    second: dict
    rival: dict
    who: str = "owner"
    #: What every save needs besides.
    also: dict = field(default_factory=dict)
    #: Whether the second person must look at the merged form before it is saved.
    asks_again: bool = False

    @property
    def may_change_nothing(self):
        """A form that needs a reason may refuse one that explains no change."""
        return "reason" not in self.also


def texts(one, other, **options):
    return Edits({one: "The first words"}, {other: "The second words"}, {one: "The rival words"}, **options)


def task(key, status, note):
    return {f"{key}_status": status, f"{key}_note": note}


#: By route. Those that outdate the plan come last.
EDITS = {
    "statements": texts("processes", "period"),
    "organisation": texts("name", "address", who="officer"),
    "supplier-papers": texts("contact", "system"),
    "explanation": texts("decision", "appeal"),
    "explain-inputs": Edits({"name_0": "Your income"}, {"fixed_0": "on"}, {"name_0": "Your pay"}),
    "risk": texts("measure", "owner"),
    "stakeholder": texts("engagement", "title"),
    "tasks": Edits(
        task("m1_better_data", "planned", "A survey,\nin the spring."),
        task("m5_close_cases", "not_applicable", "There are none."),
        task("m1_better_data", "planned", "A new form."),
    ),
    "monitoring-plan": Edits({"response": "Tell the board."}, {"every": "month"}, {"response": "Stop it."}),
    "feed": Edits({"id": "case_id"}, {"time": "decided_on"}, {"id": "reference"}),
    "correct-incident": texts("description", "summary", also={"reason": "It was mistyped."}),
    "stress-action": texts("measure", "owner"),
    "correct-step": texts("reason", "decided_by"),
    "change-entry": texts("description", "name"),
    "sign-off": Edits(
        {"adviser": "The legal team", "opinion": "It is lawful."},
        {},
        {"adviser": "The legal team", "opinion": "It is doubtful."},
        who="reviewer",
    ),
    "decision": Edits(
        {"outcome": "retire", "reason": "It is not needed."}, {}, {"outcome": "retire", "reason": "Too dear."}
    ),
    **{
        f"diagram-{noun}": Edits(
            {field_name("reason", "income"): f"In this {noun}, it shows who can repay."},
            {field_name("affected", "income", "sex"): "yes"},
            {field_name("reason", "income"): f"In this {noun}, it is the custom."},
        )
        for noun in ("run", "analysis", "dataset")
    },
    "rename": texts("description", "name"),
    "inbox": Edits({"email": "a@example.org"}, {}, {"email": "b@example.org"}, also={"current": PASSWORD}),
    "catalogue": Edits({"realm": "ours"}, {"client_id": "desk"}, {"realm": "theirs"}, who="admin"),
    "endpoint": Edits({"seconds": "30"}, {"at_once": "4"}, {"seconds": "90"}, who="admin"),
    # Two people who both change a tick agree.
    "account": Edits({"is_officer": True}, {"is_superuser": True}, {}, who="admin"),
    "values": texts("good_decision", "bad_decision", also={"favourable_decision": ["yes"]}),
    "plan": Edits(
        {"limit_demographic_parity": "0.08"},
        {"limit_impact_ratio": "0.85"},
        {"limit_demographic_parity": "0.07"},
        also={"reason": "The board asked for it."},
        asks_again=True,
    ),
    "questions": Edits({"purpose": "To score loans."}, {"is_ai": "_unknown"}, {"purpose": "To rank loans."}),
}


def prepare(team):
    """An address for each route, in a project in which each of these forms can be saved."""
    team.to_deployment(scoping={"activities": ["use"], "changes_made": []}, attribute_in_decisions="known")
    team.document().approve(Phase.DEPLOYMENT)
    team.release()
    organisation.save(actor=team.officer, details={"name": "Example Bank"})
    addresses = addresses_in(team)
    # Its stress test is still to come, so the corrective action is open.
    team.nominate(team.run(team.data(table(size=300))))
    action = CorrectiveAction.objects.last()
    stress.assign_action(team.project, action, actor=team.owner, owner="Nobody yet", measure="To be agreed.")
    addresses["values"] += "?outcome=repaid&decision=approved&ground_sex=sex"
    return addresses | {"sign-off": team.project.url("sign-off", "group_cutoffs")}
