"""An estimator's metadata routing requests, as plain values.

scikit-learn keeps them in a private object, which also refers to the estimator that they were
first set on, and so to its table of items. That object must not reach a file.
"""

from typing import Any

from sklearn import config_context

ATTRIBUTE = "_metadata_request"

Requests = dict[str, dict[str, Any]]


def get_requests(estimator: Any) -> Requests:
    routing = estimator.get_metadata_routing()
    methods = [m for m in ("fit", "partial_fit", "score") if hasattr(estimator, f"set_{m}_request")]
    return {method: dict(getattr(routing, method).requests) for method in methods}


def set_requests(estimator: Any, requests: Requests) -> None:
    with config_context(enable_metadata_routing=True):
        for method, wanted in requests.items():
            getattr(estimator, f"set_{method}_request")(**wanted)
