"""Figures that follow their controls. Nothing here knows any machine learning."""

from firstfit.figures.controls import Points
from firstfit.figures.demo import Live, live
from firstfit.figures.stage import Draw, Frame, Unfinished
from firstfit.figures.still import Still, still

__all__ = ["Draw", "Frame", "Live", "Points", "Still", "Unfinished", "live", "still"]
