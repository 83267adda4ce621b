"""One ridge demo, five ways: 60 points, 15 moving lines in two panels, and a title that changes."""

MODEL = """
import numpy as np
from ipywidgets import FloatLogSlider, HBox, VBox, interact

rng = np.random.default_rng(0)
x = np.sort(rng.uniform(0, 1, 60))
y = np.sin(6 * x) + rng.normal(0, 0.3, 60)
grid, centres = np.linspace(0, 1, 200), np.linspace(0, 1, 13)
B, G = (np.exp(-((t[:, None] - centres) ** 2) / 0.02) for t in (x, grid))

def solve(lam):
    "Thirteen weighted bumps and their sum for the left panel, the weights for the right."
    w = np.linalg.solve(B.T @ B + lam * np.eye(13), B.T @ y)
    return np.vstack([(G * w).T, G @ w]), w, f"λ = {lam:.3g}, error {np.mean((y - B @ w) ** 2):.4f}"

slider = FloatLogSlider(0.01, min=-6, max=2, step=STEP, description="λ")
"""

_PYPLOT = """
import matplotlib.pyplot as plt
with plt.ioff():
    fig, (left, right) = plt.subplots(1, 2, figsize=(9.6, 3.9))
curves, w, title = solve(slider.value)
left.plot(x, y, "o")
lines, (weights,) = left.plot(grid, curves.T), right.plot(w)
left.set_ylim(-3, 3), right.set_ylim(-3, 3)

def update(lam):
    curves, w, title = solve(lam)
    for line, curve in zip(lines, curves):
        line.set_ydata(curve)
    weights.set_ydata(w)
    left.set_title(title)
"""

WAYS = {
    "interact": f"""%matplotlib inline
{_PYPLOT}
plt.close(fig)

@interact(lam=slider)
def show(lam):
    update(lam)
    display(fig)
""",
    "ipympl": f"""%matplotlib widget
{_PYPLOT}
slider.observe(lambda change: (update(change.new), fig.canvas.draw_idle()), "value")
VBox([slider, fig.canvas])
""",
    "plotly": """
import plotly.graph_objects as go
from plotly.subplots import make_subplots

curves, w, title = solve(slider.value)
fig = go.FigureWidget(make_subplots(1, 2))
for curve in curves:
    fig.add_scatter(x=grid, y=curve, mode="lines", row=1, col=1)
fig.add_scatter(y=w, mode="lines", row=1, col=2)
fig.add_scatter(x=x, y=y, mode="markers", row=1, col=1)
fig.update_layout(width=920, height=375, showlegend=False, title=title)
fig.update_yaxes(range=(-3, 3))

def update(change):
    curves, w, title = solve(change.new)
    with fig.batch_update():
        for trace, curve in zip(fig.data, [*curves, w]):
            trace.y = curve
        fig.layout.title.text = title

slider.observe(update, "value")
VBox([slider, fig])
""",
    "bqplot": """
import bqplot as bq

def panel():
    scales = {"x": bq.LinearScale(), "y": bq.LinearScale(min=-3, max=3)}
    axes = [bq.Axis(scale=scales["x"]), bq.Axis(scale=scales["y"], orientation="vertical")]
    return scales, bq.Figure(axes=axes, layout={"width": "460px", "height": "375px"})

curves, w, title = solve(slider.value)
(left_scales, left), (right_scales, right) = panel(), panel()
lines = bq.Lines(x=grid, y=curves, scales=left_scales)
weights = bq.Lines(x=np.arange(13), y=w, scales=right_scales)
left.marks, right.marks = [bq.Scatter(x=x, y=y, scales=left_scales), lines], [weights]

def update(change):
    lines.y, weights.y, left.title = solve(change.new)

slider.observe(update, "value")
VBox([slider, HBox([left, right])])
""",
    "live": """
from firstfit import live

def draw(fig):
    left, right = fig.subplots(1, 2)
    left.plot(x, y, "o")
    left.set_ylim(-3, 3), right.set(xlim=(0, 12), ylim=(-3, 3))

    def frame(lam):
        curves, w, title = solve(lam)
        left.plot(grid, curves.T)
        right.plot(w)
        left.set_title(title)

    return frame

live(draw, lam=slider)
""",
}


def cell(way, step=0.1):
    return MODEL.replace("STEP", str(step)) + WAYS[way]
