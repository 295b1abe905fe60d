import pytest
from helpers import ALL


@pytest.fixture(params=ALL, ids=lambda cls: cls.__name__)
def cls(request):
    """Each of the nine estimators."""
    return request.param
