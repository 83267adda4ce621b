"""Code that tests and benchmarks share. It does not import pytest."""
