from tests.routes import READ, READ_ONLY

ACCESS = {
    **dict.fromkeys(["trail", "api-events"], READ_ONLY),
    **{name: {"post": READ} for name in ("bundle", "api-bundle")},
}


def arguments(team):
    return {}
