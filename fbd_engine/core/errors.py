import errno

NO_ROOM = "The server's disk is full, or cannot be written to. Tell whoever runs this server, then try again."


class InputError(ValueError):
    """Something the user supplied cannot be used. The message names the cause and the fix.

    ``field`` is the argument at fault, so that a form can show the message beside it.
    """

    def __init__(self, message: object, *, field: str | None = None) -> None:
        super().__init__(str(message))
        self.field = field
        #: As it was given. A `Message` can be stored, and put into another reader's language.
        self.said = message


class Blocked(InputError):
    """The request is well formed, but the project's present state does not allow it."""


class Unavailable(InputError):
    """Another service failed, such as the file store. The same request may work later."""


def is_out_of_room(error: BaseException | None) -> bool:
    """Python's tempfile reports a full disk as a folder that it could not find."""
    return isinstance(error, OSError) and (
        error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)
        or "No usable temporary directory" in str(error)
    )


def status_of(error: InputError) -> int:
    return 503 if isinstance(error, Unavailable) else 409 if isinstance(error, Blocked) else 400
