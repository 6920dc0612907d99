class InputError(ValueError):
    """Something the user supplied cannot be used. The message names the cause and the fix.

    ``field`` is the argument at fault, so that a form can show the message beside it.
    """

    def __init__(self, message: object, *, field: str | None = None) -> None:
        super().__init__(str(message))
        self.field = field


class Blocked(InputError):
    """The request is well formed, but the project's present state does not allow it."""


class Unavailable(InputError):
    """Another service failed, such as the file store. The same request may work later."""


def status_of(error: InputError) -> int:
    return 503 if isinstance(error, Unavailable) else 409 if isinstance(error, Blocked) else 400
