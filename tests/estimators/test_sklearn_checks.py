import numpy as np
import pytest
from helpers import ALL, n_slots
from scipy.sparse import issparse
from sklearn.utils import estimator_checks
from sklearn.utils.estimator_checks import parametrize_with_checks

from sklearn_pairhead import TriaffineClassifier, TriaffineRegressor, TriaffineTransformer


class ThirdColumn:
    """Many checks use two columns, which cannot be a triple; this repeats one as the third."""

    def _read(self, X, layout):
        is_new = not self.__sklearn_is_fitted__()
        two_columns = not issparse(X) and np.asarray(X).shape[1:] == (2,)
        if two_columns and (is_new or self.n_features_in_ == 2):
            X = np.asarray(X)[:, [0, 1, 1]]
        return super()._read(X, layout)

    def _plan(self, X, *arguments):
        super()._plan(X, *arguments)
        self.n_features_in_ = np.asarray(X).shape[1]


class PaddedClassifier(ThirdColumn, TriaffineClassifier):
    pass


class PaddedRegressor(ThirdColumn, TriaffineRegressor):
    pass


class PaddedTransformer(ThirdColumn, TriaffineTransformer):
    pass


CLASSES = [cls for cls in ALL if n_slots(cls) == 2]
CLASSES += [PaddedClassifier, PaddedRegressor, PaddedTransformer]
ESTIMATORS = [
    cls(code_dim=1, encoder_dim=8, n_components=4, max_epochs=10, learning_rate=0.02, device="cpu")
    for cls in CLASSES
]
BY_NAME = [
    "check_transformer_get_feature_names_out",
    "check_transformer_get_feature_names_out_pandas",
    "check_get_feature_names_out_error",
    "check_set_output_transform",
    "check_set_output_transform_pandas",
    "check_global_output_transform_pandas",
    "check_set_output_transform_polars",
]
# The checks draw y at random, so reversed pairs do disagree.
pytestmark = pytest.mark.filterwarnings("ignore:.*disagree with their swapped pair")


CHECKS = parametrize_with_checks(
    ESTIMATORS,
    expected_failed_checks=lambda _: {
        "check_sample_weight_equivalence_on_dense_data": "repeating rows changes the minibatches"
    },
)


# scikit-learn 1.6 gives its cases as a generator, which pytest refuses.
@pytest.mark.parametrize(CHECKS.args[0], list(CHECKS.args[1]), **CHECKS.kwargs)
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda e: type(e).__name__)
def test_checks_that_are_called_by_name(estimator):
    names = ["check_dataframe_column_names_consistency"]
    for name in names + BY_NAME * hasattr(estimator, "transform"):
        getattr(estimator_checks, name)(type(estimator).__name__, estimator)
