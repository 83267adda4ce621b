"""Finding an installed Chrome, Chromium or Edge, to print handouts and to run tests."""

import os
import shutil
from pathlib import Path

from firstfit.problem import Problem

SETTING = "FIRSTFIT_BROWSER"
HOW_TO_GET_ONE = f"Install Chrome, Chromium or Edge, or set {SETTING} to the path of one."

_ON_PATH = (
    "chromium",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "chromium-browser",
)
_MACOS_APPS = ("Google Chrome", "Chromium", "Microsoft Edge")
_WINDOWS_FOLDERS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
_WINDOWS_PROGRAMS = (
    "Google/Chrome/Application/chrome.exe",
    "Chromium/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)


def find_browser() -> str | None:
    """The browser that FIRSTFIT_BROWSER names, or else the first one found in the usual places."""
    if chosen := os.environ.get(SETTING):
        if found := shutil.which(chosen):
            return found
        raise Problem(f"{SETTING} is set to {chosen}, which is not a program.")
    macos = [
        folder / f"{app}.app/Contents/MacOS/{app}"
        for app in _MACOS_APPS
        for folder in (Path("/Applications"), Path.home() / "Applications")
    ]
    windows = [
        Path(os.environ[folder], program)
        for program in _WINDOWS_PROGRAMS
        for folder in _WINDOWS_FOLDERS
        if folder in os.environ
    ]
    found_places = (shutil.which(str(place)) for place in (*_ON_PATH, *macos, *windows))
    return next(filter(None, found_places), None)
