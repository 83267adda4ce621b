"""Moves a slider in a real page, and reads the probe's clock."""

import random
import statistics
from pathlib import Path

PROBE = Path(__file__).with_name("probe.js")
IN_VIEW_MS = 1000
QUIET_MS = 300  # A picture that has not changed for this long is finished.


def new_page(browser, width=1400, height=900, density=2):
    page = browser.new_page(
        viewport={"width": width, "height": height}, device_scale_factor=density
    )
    page.add_init_script(path=PROBE)
    return page


def look_at(output):
    """Bring an output into view for a second, and watch its picture."""
    output.evaluate("node => (node.scrollIntoView({block: 'center'}), probe.watch(node))")
    output.page.wait_for_timeout(IN_VIEW_MS)


def key_press(handle, presses):
    """The median time from an arrow key to the picture. It turns round at the slider's ends."""
    page = handle.page
    handle.focus()
    times, key = [], "ArrowRight"
    for _ in range(presses):
        now, low, high = (handle.get_attribute(f"aria-value{end}") for end in ("now", "min", "max"))
        key = "ArrowLeft" if now == high else "ArrowRight" if now == low else key
        page.keyboard.press(key)
        times.append(page.evaluate("ms => probe.latency(ms)", QUIET_MS))
    return statistics.median(time for time in times if time is not None)


def drag(handle):
    """Frames a second in a three-second drag, and how long the picture moved after it."""
    result = handle.evaluate("handle => probe.drag(handle, 3000)")
    return result["rate"], result["lag"]


def jump(output, clicks=10):
    """The median time from a click on the track, far from all earlier ones, to the picture."""
    page, track = output.page, output.locator(".noUi-base").bounding_box()
    places = [0.03 + 0.04 * index for index in range(clicks // 2)]
    places = [side for place in places for side in (place, 1 - place)]
    times = []
    for place in places:
        page.wait_for_timeout(random.uniform(0, 17))  # No fixed phase against the screen's frames.
        page.mouse.click(track["x"] + place * track["width"], track["y"] + track["height"] / 2)
        times.append(page.evaluate("ms => probe.latency(ms)", QUIET_MS))
    return statistics.median(times)
