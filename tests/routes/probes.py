from experimenter.core.analyses.probing.asking import Asked
from experimenter.core.analyses.probing.design import Design, Prompt
from experimenter.core.analyses.probing.kits import Kit
from synthetic.probes.models import Probe
from synthetic.probes.services import preparing
from tests.probes import PROMPT, SWAPS, cases
from tests.routes import EDIT, FORM, READ_EDIT, READ_ONLY, ROWS

ACCESS = {
    **dict.fromkeys(["new-probe", "compare-prompts"], FORM),
    **dict.fromkeys(["probe", "api-probes", "api-probe"], READ_EDIT),
    **{name: {"get": ROWS} for name in ("probe-table", "api-probe-table")},
    **{name: {"post": EDIT} for name in ("repeat-probe", "api-repeat-probe", "api-probe-follow-ups")},
    "run-probe": READ_ONLY,
}


def arguments(team):
    """This project's plan is for decisions, so the probe is made past the check on that."""
    design = Design.of(cases(30).map("secret-Female {}".format), SWAPS, ["sex"], read="yes-no")
    given = {"asked": Asked(model_name="m"), "grounds": {"sex": "sex"}, "generated": False, "notes": []}
    kit = Kit(design=design, prompts=[Prompt(text=PROMPT)])
    return {"probe_id": preparing._keep(team.project, Probe(purpose="test"), kit, given, team.owner).pk}
