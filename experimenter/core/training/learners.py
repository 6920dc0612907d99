"""scikit-learn's classifiers and regressors, and their fitted state as plain data."""

from typing import Any

import numpy as np

from experimenter.core.models.scorers import Linear, Link, Tree, Trees

#: Log-odds that round to certainty.
_SURE = 40.0


def new_classifier(learner: str, seed: int, rows: int) -> Any:
    """Trees are kept smaller on few rows, which they would otherwise learn by heart."""
    # Deciding with a saved model should not have to wait for this import.
    from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
    from sklearn.linear_model import LogisticRegression

    if learner == "logistic":
        return LogisticRegression(max_iter=1000)
    if learner == "forest":
        return RandomForestClassifier(
            60, min_samples_leaf=10, max_leaf_nodes=256, max_features=0.3, max_samples=0.5, random_state=seed
        )
    return HistGradientBoostingClassifier(
        max_iter=int(np.clip(rows // 40, 25, 100)),
        max_depth=3 if rows < 5000 else 6,
        early_stopping=False,
        random_state=seed,
    )


def new_guesser(seed: int, rows: int) -> Any:
    """For inferring a group. Its trees are few, since every later decision has to go through them."""
    from sklearn.ensemble import HistGradientBoostingClassifier

    return HistGradientBoostingClassifier(
        max_iter=int(np.clip(rows // 100, 15, 30)),
        learning_rate=0.2,
        max_depth=3 if rows < 5000 else 6,
        l2_regularization=1,
        early_stopping=False,
        random_state=seed,
    )


def _is_amount(actual: np.ndarray) -> bool:
    """Whether it is skewed and never negative, as a cost is. A log link then keeps predictions positive."""
    return bool(actual.min() >= 0 and actual.std() > actual.mean() / 2)


def new_regressor(learner: str, seed: int, actual: np.ndarray) -> Any:
    """Leaves are large, since a few large cases would otherwise each get their own."""
    from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
    from sklearn.linear_model import PoissonRegressor, Ridge

    rows = len(actual)
    leaf = max(10, int(np.sqrt(rows)))
    if learner == "linear":
        return (
            PoissonRegressor(alpha=actual.mean() / rows, solver="newton-cholesky")
            if _is_amount(actual)
            else Ridge()
        )
    if learner == "forest":
        return RandomForestRegressor(
            60,
            min_samples_leaf=leaf,
            max_leaf_nodes=256,
            max_features=0.5,
            max_samples=0.5,
            random_state=seed,
        )
    return HistGradientBoostingRegressor(
        loss="poisson" if _is_amount(actual) else "squared_error",
        max_iter=int(np.clip(rows // 40, 40, 100)),
        max_depth=3,
        min_samples_leaf=leaf,
        early_stopping=False,
        random_state=seed,
    )


def regressed(
    regressor: Any, encoded: np.ndarray, actual: np.ndarray, weights: np.ndarray | None
) -> Linear | Trees:
    regressor.fit(encoded, actual, sample_weight=weights)
    link: Link = "log" if _is_amount(actual) and not hasattr(regressor, "estimators_") else "identity"
    if hasattr(regressor, "coef_"):
        return Linear(weights=regressor.coef_.tolist(), bias=regressor.intercept_, link=link)
    return _trees(regressor, link)


def scorer_of(classifier: Any, width: int) -> Linear | Trees:
    if len(classifier.classes_) < 2:
        return Linear(weights=[0] * width, bias=_SURE if classifier.classes_[0] else -_SURE)
    if hasattr(classifier, "coef_"):
        return Linear(weights=classifier.coef_[0].tolist(), bias=classifier.intercept_[0])
    return _trees(classifier, "logit")


def _trees(fitted: Any, link: Link) -> Trees:
    if hasattr(fitted, "estimators_"):
        trees = [
            _tree(
                tree.children_left < 0,
                tree.feature,
                tree.threshold,
                tree.children_left,
                tree.children_right,
                tree.value[:, 0, -1],
            )
            for tree in (member.tree_ for member in fitted.estimators_)
        ]
        return Trees(kind="forest", trees=trees, link=link)
    # scikit-learn has no public view of these trees. A test compares the scores with its own.
    fields = ("feature_idx", "num_threshold", "left", "right", "value")
    trees = [
        _tree(predictor.nodes["is_leaf"] == 1, *(predictor.nodes[name] for name in fields))
        for (predictor,) in fitted._predictors
    ]
    return Trees(kind="boosting", trees=trees, bias=fitted._baseline_prediction.item(), link=link)


def _tree(leaf: np.ndarray, *nodes: np.ndarray) -> Tree:
    feature, threshold, left, right, value = nodes
    own = np.arange(len(leaf))
    return Tree(
        feature=np.where(leaf, 0, feature).tolist(),
        threshold=np.where(leaf, 0, threshold).tolist(),
        left=np.where(leaf, own, left).tolist(),
        right=np.where(leaf, own, right).tolist(),
        value=np.where(leaf, value, 0).tolist(),
    )
