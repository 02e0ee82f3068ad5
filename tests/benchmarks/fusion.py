"""Evidential fusion beside soft voting, stacking and the best member: errors, then the cost of fusing.

Errors are percentages over 3 repeats of 5-fold cross-validation. Give a seed as the argument to vary them.
"""

import sys
import time

import numpy as np
from sklearn import datasets
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.tree import DecisionTreeClassifier
from tabulate import tabulate

from dstheory.sklearn import EvidentialFusionClassifier

SEED = int(sys.argv[1]) if sys.argv[1:] else 0
MEMBERS = [
    ("logistic", LogisticRegression(max_iter=1000)),
    ("neighbours", KNeighborsClassifier(5)),
    ("tree", DecisionTreeClassifier(max_depth=3, random_state=0)),
    ("bayes", GaussianNB()),
    ("bayes again", GaussianNB()),
]
REAL = {
    "digits": datasets.load_digits(return_X_y=True),
    "breast cancer": datasets.load_breast_cancer(return_X_y=True),
    "wine": datasets.load_wine(return_X_y=True),
}
GENERATED = {
    "circles": datasets.make_circles(500, noise=0.15, random_state=SEED),
    "4 classes": datasets.make_classification(800, 12, n_informative=6, n_classes=4, random_state=SEED),
    "9 to 1": datasets.make_classification(800, n_informative=5, weights=[0.9], random_state=SEED),
    "100 classes": datasets.make_blobs(2000, 8, centers=100, cluster_std=2.5, random_state=SEED),
}


def errors(X, y):
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=3, random_state=SEED)

    def error(model):
        return 100 - 100 * cross_val_score(make_pipeline(StandardScaler(), model), X, y, cv=folds).mean()

    voting = VotingClassifier(MEMBERS, voting="soft")
    ensembles = EvidentialFusionClassifier(MEMBERS), voting, StackingClassifier(MEMBERS)
    return [*map(error, ensembles), min(error(member) for _, member in MEMBERS[:4])]


def seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def costs(X, y):
    """Seconds for the members' predictions of 100,000 items, and for all that fusion adds to them."""
    model = EvidentialFusionClassifier(MEMBERS).fit(scale(X), y)
    random = np.random.default_rng(SEED)
    items = random.choice(scale(X), 100_000) + random.normal(0, 0.1, (100_000, X.shape[1]))
    opinions = model._observe(items)
    members = seconds(lambda: model._observe(items))
    model._observe = lambda _: opinions
    return members, min(seconds(lambda: model.predict_proba(items)) for _ in range(3))


if __name__ == "__main__":
    for group in REAL, GENERATED:
        rows = [errors(*data) for data in group.values()]
        headers = ["data", "fusion", "soft voting", "stacking", "best member"]
        print(
            tabulate([*rows, np.mean(rows, axis=0)], headers, floatfmt=".2f", showindex=[*group, "mean"]),
            "\n",
        )
    rows = [(name, *costs(*data)) for name, data in (REAL | GENERATED).items()]
    print(tabulate(rows, ["100,000 items", "members, s", "fusing, s"], floatfmt=".3f"))
