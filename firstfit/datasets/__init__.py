"""The bundled data sets, and the reader for a table of your own."""

from firstfit.datasets.bundled import auto_mpg, breast_cancer, digits, el_nino, penguins, wine

__all__ = ["auto_mpg", "breast_cancer", "digits", "el_nino", "penguins", "wine"]
