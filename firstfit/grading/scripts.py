"""Python files in a submission: modules beside a notebook or written by it, and exports of it."""

import re

from firstfit.grading.notebook import Cell, Notebook, within_limits

# Canvas and browsers number a file that they have seen before: mine-1.py, mine (1).py.
_MODULE = re.compile(r"([A-Za-z_]\w{0,60})(?:-\d+| ?\(\d+\))*\.py", re.ASCII)
_WRITEFILE = re.compile(r"\s*%%(?:write)?file +(-a +|--append +)?[\"']?(?:\./)?(\w+\.py)[\"']? *\n")
_CELL_MARK = re.compile(r"^# (?:%%(?!\w)|In\[[\d ]*\]:).*\n", re.MULTILINE)
# Text cells become comments, or in Colab a string. Neither is followed by an indented line.
_TEXT = re.compile(
    r'(?:\A|(?<=\n\n))(?:((?:#.*\n)++)|"""((?s:(?!""").)*+)"""\n)(?=\n*+(?![ \t]))',
)


def module_name(file_name: str) -> str:
    """The name under which a file can be imported, or ""."""
    return f"{found[1]}.py" if (found := _MODULE.fullmatch(file_name)) else ""


def written_modules(notebook: Notebook) -> dict[str, bytes]:
    """The modules that the notebook's `%%writefile` cells make."""
    modules: dict[str, bytes] = {}
    for _, source in notebook.code:
        if (magic := _WRITEFILE.match(source)) and (name := module_name(magic[2])):
            start = modules.get(name, b"") if magic[1] else b""
            modules[name] = start + f"{source[magic.end() :]}\n".encode(errors="replace")
    return modules


def parse_script(content: bytes, name: str) -> Notebook:
    """A notebook that Jupyter, VS Code or Colab has exported as Python."""
    text = "\n".join([*content.decode("utf-8-sig", "replace").splitlines(), ""])
    found = []
    for part in _CELL_MARK.split(text):
        pieces = _TEXT.split(part)
        found.append(("code", pieces[0]))
        for comment, string, code in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
            found += [
                ("markdown", string or re.sub(r"(?m)^# ?", "", comment or "")),
                ("code", code),
            ]
    kept = [(kind, source.strip("\n")) for kind, source in found if source.strip()]
    return Notebook(within_limits([Cell(n, *one) for n, one in enumerate(kept, start=1)], name))
