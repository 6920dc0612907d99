"""Who may use each route. Each module here has two names for one area of the product.

``ACCESS`` maps a route's name to who may use each method. A method that is not listed must work for
nobody. ``arguments(team)`` adds what its routes lead to, and returns the values of their URL arguments.
``MULTIPART``, if there is one, names the API's routes that take files.
"""

PEOPLE = ("owner", "contributor", "reviewer", "auditor", "officer", "outsider", "admin", "anonymous")
EVERYONE = set(PEOPLE)
SIGNED_IN = EVERYONE - {"anonymous"}
READ = {"owner", "contributor", "reviewer", "auditor", "officer"}
ROWS = {"owner", "contributor", "reviewer"}
EDIT = {"owner", "contributor"}
REVIEW = {"reviewer"}
MANAGE = {"owner"}
ADMIN = {"admin"}
NOBODY = set()

FORM, READ_EDIT, READ_ONLY = {"get": EDIT, "post": EDIT}, {"get": READ, "post": EDIT}, {"get": READ}
