"""Sphinx settings. Build with: sphinx-build -W docs docs/_build"""

project = "sklearn_pairhead"
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
exclude_patterns = ["_build"]
default_role = "literal"
myst_heading_anchors = 3
autodoc_typehints = "none"
autodoc_default_options = {"members": True, "exclude-members": "set_fit_request"}
napoleon_use_ivar = True
