from tests.routes import READ_EDIT

ACCESS = dict.fromkeys(
    [
        *("why-run", "why-analysis", "api-why-run", "api-why-analysis"),
        *("diagram-run", "diagram-analysis", "diagram-dataset", "api-diagram"),
    ],
    READ_EDIT,
)


def arguments(team):
    return {}
