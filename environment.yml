name: bnlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9.18
  - filelock>=3.16
  - ipykernel>=6.29.5
  - ipython>=8.26
  - ipywidgets>=8.1.5
  - jinja2>=3.1.6
  - joblib>=1.5
  - jupyter_client>=8.6
  - jupyterlab>=4.3
  - lazy-loader>=0.4
  - markupsafe>=2.1.5
  - matplotlib-base>=3.10
  - nbclient>=0.10.2
  - nbconvert>=7.16.6
  - nbformat>=5.10.4
  - networkx>=3.4
  - numba>=0.62
  - numpy>=2.1
  - openpyxl>=3.1.5
  - pandas>=3.0
  - pooch>=1.8.2
  - pyarrow>=21
  - pydantic>=2.10.6
  - pyvis>=0.3.2,<0.4  # The graph reads the vis-network script from this series' lib/vis-9.1.2.
  - regex>=2024.11.6
  - scikit-learn>=1.8
  - scipy>=1.15
  - seaborn-base>=0.13.2
  - threadpoolctl>=3.5
  - tqdm>=4.67
  - traitlets>=5.14
  - pip
  - pip:
      # Before 1.1, pgmpy pulls in torch.
      - pgmpy>=1.1
      # bnlab itself, its test tools, and the few libraries not listed above.
      - .[test]
