"""What a saved notebook keeps of a demo, and the Jupyter server extension that sees to it."""

from collections.abc import Iterator
from html import escape
from typing import Any

Json = dict[str, Any]

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def rich_outputs(notebook: Json) -> Iterator[Json]:
    for cell in notebook.get("cells", []):
        yield from (output for output in cell.get("outputs", []) if "data" in output)


def drop_widget(output: Json) -> None:
    """Leave the picture that is stored beside a widget.

    A saved widget is only a reference into a kernel. The next day that kernel is gone, and
    JupyterLab would show "model not found" in the picture's place.
    """
    output["data"].pop(WIDGET_VIEW, None)


def show_alt_text(output: Json) -> None:
    """Add an <img> of a picture that has alt text, which JupyterLab will show in its place.

    JupyterLab's own view of a PNG reads the width and height in its metadata, but not the alt text.
    """
    data, details = output["data"], output.get("metadata", {}).get("image/png", {})
    if "image/png" in data and "alt" in details and "text/html" not in data:
        attributes = {name: details[name] for name in ("alt", "width") if name in details}
        attributes["src"] = "data:image/png;base64," + "".join(data["image/png"]).strip()
        pairs = (f'{name}="{escape(str(value))}"' for name, value in attributes.items())
        data["text/html"] = f"<img {' '.join(pairs)}>"


def _before_saving(model: Json, **_: Any) -> None:
    if model.get("type") == "notebook":
        for output in rich_outputs(model.get("content", {})):
            # Other people's widgets have no picture to fall back on, and may have saved state.
            if "firstfit" in output.get("metadata", {}):
                drop_widget(output)
            show_alt_text(output)


def save_demos_as_pictures(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(_before_saving)


# Jupyter looks for these two names, because installing puts saving.json among its settings.
_load_jupyter_server_extension = save_demos_as_pictures


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
