"""The error that users are meant to read."""


class Problem(ValueError):
    """Something the user can put right. The message names the cause and, if there is one, the cure.

    The command line and a notebook both show it without a traceback.
    """

    def _render_traceback_(self) -> list[str]:
        return [str(self)]
