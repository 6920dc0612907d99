from tests.routes import ADMIN, READ, READ_ONLY, SIGNED_IN

COMMENT = READ - {"auditor"}

ACCESS = {
    **dict.fromkeys(["trail", "api-events"], READ_ONLY),
    **{name: {"post": READ} for name in ("bundle", "api-bundle")},
    "comment": {"post": COMMENT},
    "api-comments": {"get": READ, "post": COMMENT},
    "erase-account": {"get": ADMIN, "post": ADMIN},
    "api-erase-account": {"post": ADMIN},
    **{name: {"get": SIGNED_IN, "post": ADMIN} for name in ("keys", "api-keys")},
}


def arguments(team):
    return {}
