"""Sphinx settings. Build with: sphinx-build -W docs docs/_build"""

project = "sklearn_pairhead"
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
exclude_patterns = ["_build"]
default_role = "literal"
myst_heading_anchors = 3
autodoc_typehints = "none"
autodoc_default_options = {"members": True, "exclude-members": "set_fit_request"}
napoleon_use_ivar = True


def setup(app):
    app.connect("missing-reference", _unlink_inherited)


def _unlink_inherited(app, env, node, text):
    """Inherited docstrings refer to scikit-learn's manual. Show those references as text."""
    return text if "docstring of sklearn." in (node.source or node.parent.source or "") else None
