"""A Jupyter server extension that saves each demo as its picture.

A saved widget is only a reference into a kernel. The next day that kernel is gone, and JupyterLab
would show "model not found" rather than the picture that was saved beside it.
"""

from typing import Any

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def keep_pictures_of_demos(notebook: dict[str, Any]) -> None:
    """Drop the widget from each demo's output, in place. Other people's widgets stay."""
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            if output.get("metadata", {}).get("firstfit", {}).get("live"):
                output["data"].pop(WIDGET_VIEW, None)


def _before_saving(model: dict[str, Any], **_: Any) -> None:
    if model.get("type") == "notebook":
        keep_pictures_of_demos(model.get("content", {}))


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(_before_saving)
