"""The evidential neighbour classifier beside that of evtools-dst: error and time, both with their defaults.

Needs `pip install evtools-dst`. Times are medians over interleaved runs, in ms of processor time.
"""

import time

import numpy as np
from evtools.classifiers import EkNN
from sklearn import datasets
from sklearn.model_selection import StratifiedShuffleSplit
from sklearn.preprocessing import StandardScaler
from tabulate import tabulate

from dstheory.sklearn import EvidentialKNeighborsClassifier

DATA = {
    "digits": datasets.load_digits(return_X_y=True),
    "breast cancer": datasets.load_breast_cancer(return_X_y=True),
    "wine": datasets.load_wine(return_X_y=True),
    "iris": datasets.load_iris(return_X_y=True),
    "moons, 20,000": datasets.make_moons(20_000, noise=0.3, random_state=0),
    "5 classes, 5,000": datasets.make_classification(5000, n_informative=8, n_classes=5, random_state=0),
    "30 classes, 3,000": datasets.make_blobs(3000, 6, centers=30, cluster_std=3, random_state=0),
}


def run(model, X, y, train, test):
    """The error in percent, and the times of fit and of predict."""
    X = StandardScaler().fit(X[train]).transform(X)
    start = time.process_time()
    model.fit(X[train], y[train])
    fitted = time.process_time()
    wrong = model.predict(X[test]) != y[test]
    return 100 * wrong.mean(), 1000 * (fitted - start), 1000 * (time.process_time() - fitted)


def compare(X, y):
    splits = StratifiedShuffleSplit(20 if len(y) < 2000 else 3, test_size=0.3, random_state=0).split(X, y)
    models = EvidentialKNeighborsClassifier, EkNN
    runs = np.array([[run(model(), X, y, *split) for model in models] for split in splits])
    errors, fits, predicts = runs[..., 0].mean(axis=0), *np.median(runs[..., 1:], axis=0).T
    ours, theirs = fits + predicts
    return *errors, *fits, *predicts, theirs / ours


def bulk(X, y):
    """The times of predicting 100,000 items."""
    X, random = StandardScaler().fit_transform(X), np.random.default_rng(0)
    items = random.choice(X, 100_000) + random.normal(0, 0.2, (100_000, X.shape[1]))
    models = EvidentialKNeighborsClassifier().fit(X, y), EkNN().fit(X, y)
    times = []
    for model in models * 2:
        start = time.process_time()
        model.predict(items)
        times.append(1000 * (time.process_time() - start))
    ours, theirs = min(times[::2]), min(times[1::2])
    return ours, theirs, theirs / ours


if __name__ == "__main__":
    headers = ["data", "error %", "evtools", "fit ms", "evtools", "predict ms", "evtools", "times as fast"]
    print(tabulate([(name, *compare(*data)) for name, data in DATA.items()], headers, floatfmt=".2f"))
    headers = ["100,000 items", "predict ms", "evtools", "times as fast"]
    print(tabulate([(name, *bulk(*data)) for name, data in DATA.items()], headers, floatfmt=".1f"))
