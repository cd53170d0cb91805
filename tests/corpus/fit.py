"""Fit the weights by which the compiler trusts a check. See "Trust" in docs/checks.md."""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
import tomli_w
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from tests.corpus.labels import labels, readings
from tractatus_core.rules.compiler.trust import LEAST_LOG_ODDS
from tractatus_resources import FOLDER

FEWEST_AUTHORS = 8  # a rarer sign is somebody's habit
SMALLEST_WEIGHT = 0.02
STRENGTH = 0.05
HEADER = "# Made by tests.corpus.fit: what each sign adds to the log odds that a check is right.\n"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="real instruction files, each named OWNER+anything")
    parser.add_argument("--unread", action="store_true", help="only print the checks that have no label")
    arguments = parser.parse_args()
    found, known = readings(arguments.folder), labels()
    if arguments.unread:
        print(*(f"{one.key}\n{one.shown}\n" for one in found if one.key not in known), sep="\n")
    else:
        fit([one for one in found if one.key in known], known)


def fit(found, known):
    authors = defaultdict(set)
    for one in found:
        for sign in one.signs:
            authors[sign].add(one.author)
    vectorizer = DictVectorizer()
    rows = vectorizer.fit_transform({s: 1 for s in one.signs if len(authors[s]) >= FEWEST_AUTHORS} for one in found)
    right, shares = np.array([known[one.key] for one in found]), np.array([one.share for one in found])
    model = LogisticRegression(C=STRENGTH, max_iter=1000)

    odds = cross_val_predict(
        model,
        rows,
        right,
        groups=[one.author for one in found],
        cv=GroupKFold(5),
        method="decision_function",
        params={"sample_weight": shares},
    )
    is_ours = np.array([one.author.startswith("rule ") for one in found])
    for name, among in (("Real files", ~is_ours), ("Our short rules", is_ours)):
        report(name, odds[among], right[among], shares[among])

    model.fit(rows, right, sample_weight=shares)
    weights = zip(vectorizer.feature_names_, model.coef_[0].round(2).tolist(), strict=True)
    kept = {sign: weight for sign, weight in weights if abs(weight) >= SMALLEST_WEIGHT}
    table = tomli_w.dumps({"start": round(float(model.intercept_[0]), 2), "weights": kept})
    (FOLDER / "rules/trust.toml").write_text(HEADER + table, encoding="utf-8")


def report(name, odds, right, shares):
    print(f"{name}, {len(odds)} checks, each judged by a fit without its author:")
    for least in sorted({-np.inf, 0, 0.5, 1, 1.5, 2, LEAST_LOG_ODDS}):
        kept = shares * (odds >= least)
        precision, recall = kept[right].sum() / kept.sum(), kept[right].sum() / shares[right].sum()
        print(f"  from {least:4}: {precision:.1%} of those kept are right; {recall:.1%} of the right are kept")


if __name__ == "__main__":
    main()
