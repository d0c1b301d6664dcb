"""Inputs that several test modules share."""

import numpy as np
import pandas as pd
from hypothesis import strategies as st
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

# Fawcett (2006), figure 3.
FAWCETT = (
    [1, 1, 0, 1, 1, 1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 0, 1, 0, 1, 0],
    [0.9, 0.8, 0.7, 0.6, 0.55, 0.54, 0.53, 0.52, 0.51, 0.505,
     0.4, 0.39, 0.38, 0.37, 0.36, 0.35, 0.34, 0.33, 0.30, 0.1],
)  # fmt: skip

# Hanley and McNeil (1982): normal, then abnormal, patients by rating from 1 to 5.
HANLEY = (
    np.repeat([0, 1], [58, 51]),
    np.repeat([1, 2, 3, 4, 5] * 2, [33, 6, 6, 11, 2, 3, 2, 2, 11, 33]),
)


@st.composite
def scored_rows(draw):
    """Labels of both classes, and scores that are often tied."""
    labels = draw(
        st.permutations([0, 1, *draw(st.lists(st.integers(0, 1), max_size=40))])
    )
    values = draw(st.sampled_from([st.integers(-2, 3), st.floats(-1e6, 1e6)]))
    scores = draw(st.lists(values, min_size=len(labels), max_size=len(labels)))
    return np.array(labels), np.array(scores, dtype=float)


def rare_rows(rows=200, positives=30, columns=3, shift=1.0, seed=0):
    """Normal features, shifted for the positives."""
    rng = np.random.default_rng(seed)
    y = (rng.permutation(rows) < positives).astype(int)
    return rng.normal(size=(rows, columns)) + shift * y[:, None], y


def payments(rows=150):
    """A small table with a column of each usual kind; `fraud` is the target."""
    rng = np.random.default_rng(0)
    fraud = rng.permutation(rows) < rows // 5
    table = pd.DataFrame(
        {
            "amount": rng.lognormal(6.5 + fraud, 1).round(2),
            "visits": rng.integers(0, 3000, rows),
            "change": rng.normal(size=rows).round(3),
            "city": rng.choice(["Zürich", "Lyon", "上海"], rows),
            "fraud": np.where(fraud, "yes", "no"),
        }
    )
    table.loc[[5, 17], "change"] = np.nan
    return table


def mixed_rows(rows=400, seed=0):
    """A category between two numbers, one with gaps. All three predict."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "size [mm]": rng.normal(size=rows),
            "kind": rng.choice(["a", "b", "c", "d"], rows),
            "load": rng.normal(size=rows),
        }
    )
    risk = X["size [mm]"] - X["load"] + 2 * (X["kind"] == "b") + rng.normal(size=rows)
    X.loc[rng.random(rows) < 0.1, "load"] = np.nan
    return X, (risk > 2.2).to_numpy(int)


def messages(rows=300, seed=0):
    """Short texts; one in six is spam, and favours a few words."""
    rng = np.random.default_rng(seed)
    y = (rng.permutation(rows) < rows // 6).astype(int)
    usual, spam = [f"word{n}" for n in range(60)], ["win", "free", "cash", "prize"]
    texts = [
        " ".join([*rng.choice(usual, 6), *rng.choice(spam if label else usual, 2)])
        for label in y
    ]
    return texts, y


def sensor_rows(rows=1200, seed=0):
    """Slowly wandering readings, and faults in runs that they say nothing about."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(rows, 4)).cumsum(axis=0)).add_prefix("s")
    is_faulty = np.arange(rows // 6) % 8 == 0
    return X, np.repeat(np.roll(is_faulty, 3), 6).astype(int)


def turning_rows(rows=1500, seed=0, turn=np.pi):
    """Rows whose telling direction turns as time passes. No column's spread changes."""
    rng = np.random.default_rng(seed)
    X, angle = rng.normal(size=(rows, 3)), np.linspace(0, turn, rows)
    risk = X[:, 0] * np.cos(angle) + X[:, 1] * np.sin(angle)
    y = (risk + 0.4 * rng.normal(size=rows) > 1.3).astype(int)
    return pd.DataFrame(X, columns=["a", "b", "c"]), y


def ring_rows(rows=600, seed=0):
    """Positives far from the centre, which no straight boundary can find."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(rows, 2)), columns=["a", "b"])
    return X, (X["a"] ** 2 + X["b"] ** 2 + rng.normal(size=rows) > 4.5).to_numpy(int)


def using(*columns):
    """Logistic regression on some columns alone."""
    pick = make_column_transformer(("passthrough", list(columns)))
    return make_pipeline(pick, LogisticRegression())


def orders(rows=2000, seed=0, base=-3.6):
    """Orders whose true chance of fraud is known. About 7% are frauds."""
    rng = np.random.default_rng(seed)
    risk, city = rng.normal(size=rows), rng.choice(["Lyon", "Oslo", "Pune"], rows)
    chance = 1 / (1 + np.exp(-(base + 1.5 * risk + 0.7 * (city == "Oslo"))))
    table = pd.DataFrame(
        {
            "order_id": [f"{seed}{n:06}" for n in range(rows)],
            "risk": risk.round(5),
            "amount": rng.lognormal(4, 1.2, rows).round(2),
            "city": city,
            "fraud": np.where(rng.random(rows) < chance, "yes", "no"),
        }
    )
    return table, chance
