from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
    """Text has no length limit, as on SQLite, so that whatever one database holds the other can too.

    The services limit what people type. An erasure or a composed title can still exceed a field's length.
    """

    data_types = base.DatabaseWrapper.data_types | {"CharField": "varchar"}
