# In a clone: conda env create -f environment.yml, then conda activate firstfit, then firstfit.
# The compiled and the large come from conda-forge. pip adds the course, and checks and completes
# this list against pyproject.toml.
name: firstfit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.11
  - ipywidgets>=8.1
  - jupyterlab>=4.6
  - matplotlib-base>=3.10
  - numpy>=2.0
  - pandas>=2.2
  - python-calamine>=0.3
  - scikit-learn>=1.6
  - typer>=0.15
  - voila>=0.5.11
  - pip
  - pip:
      - --editable .
