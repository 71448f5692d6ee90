"""What throng raises. The messages are the engine's."""


class Error(Exception):
    """Any fault that throng reports, such as a failed write."""


class InputError(Error, ValueError):
    """An argument or a file is wrong, and nothing has changed.

    Attributes:
        row: For a call that takes arrays, the first that the engine refused, if it says.
    """

    def __init__(self, message: str, row: int | None = None) -> None:
        super().__init__(message)
        self.row = row


class ArgumentError(InputError, TypeError):
    """A call has an argument that is unknown, missing or one too many."""


class StepError(Error, RuntimeError):
    """A step could not be taken, and the world is as it was before it.

    Attributes:
        body: The id of the body at fault, if there is one. Remove or mend it, and step again.
        world: The world's place in the list of `step_all`.
    """

    def __init__(self, message: str, body: int | None = None, world: int | None = None) -> None:
        super().__init__(message)
        self.body = body
        self.world = world


class ContactLimitError(StepError):
    """The step's contacts could pass the setting `contact_memory_limit`."""
