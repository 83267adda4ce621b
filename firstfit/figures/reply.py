"""One frame as the page gets it: its layers, its words, and what went wrong or was printed."""

import io
import traceback
import warnings
from contextlib import redirect_stdout
from typing import Any

from firstfit.figures.layers import Layers
from firstfit.figures.stage import Values

_LONGEST_NOTE = 600


class _Capped(io.StringIO):
    def write(self, text: str) -> int:
        return super().write(text) if self.tell() < _LONGEST_NOTE else len(text)


def reply(layers: Layers, values: Values) -> dict[str, Any]:
    """Never raises: a frame that fails costs only itself."""
    printed = _Capped()
    try:
        with redirect_stdout(printed), warnings.catch_warnings(record=True) as met:
            warnings.simplefilter("always", RuntimeWarning)
            drawn, words = layers.frame(values)
    except (Exception, SystemExit, KeyboardInterrupt) as error:
        return {"layers": {}, "words": "", "note": _explain(error), "failed": True}
    warned = dict.fromkeys(f"Warning: {warning.message}\n" for warning in met)
    note = "".join([*warned, printed.getvalue()])[:_LONGEST_NOTE].strip()
    return {"layers": drawn, "words": words, "note": note, "failed": False}


def _explain(error: BaseException) -> str:
    """The error, with the last line of the notebook's own code that led to it."""
    what = "It was interrupted" if isinstance(error, KeyboardInterrupt) else type(error).__name__
    told = f"This frame could not be drawn. {what}: {str(error)[:_LONGEST_NOTE]}".strip(": ")
    steps = zip(
        traceback.walk_tb(error.__traceback__),
        traceback.extract_tb(error.__traceback__),
        strict=True,
    )
    own = [step for (frame, _), step in steps if frame.f_globals.get("__name__") == "__main__"]
    return f"{told}\nIn {own[-1].name}, at this line:  {own[-1].line}" if own else told
