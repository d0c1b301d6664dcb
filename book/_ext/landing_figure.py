"""Draw the landing page's figure from five seeds, after checking its title on each."""

from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from sklearn.ensemble import RandomForestClassifier

import imbalance_lab as lab

PICTURE = Path(__file__).parents[1] / "_static" / "comparison.png"
SEEDS = range(5)


def measure() -> pd.DataFrame:
    """Run chapter 4's comparison, and return a row for each seed."""
    X, y = lab.load_wine()
    forest, strategies = RandomForestClassifier(), ["none", "smote"]
    runs = [
        lab.compare(forest, X, y, strategies=strategies, random_state=seed).summary
        for seed in SEEDS
    ]
    return pd.DataFrame([run[["f1_default", "f1_tuned"]].unstack() for run in runs])


def draw(f1: pd.DataFrame) -> None:
    lab.use_style()
    figure, panels = plt.subplots(1, 2, figsize=(6.4, 3.4), sharey=True)
    titles = {"f1_default": "Default threshold", "f1_tuned": "Tuned threshold"}
    for ax, (measured, title) in zip(panels, titles.items(), strict=True):
        ax.plot(["plain forest", "with SMOTE"], f1[measured].T, "ko-", alpha=0.55)
        ax.set(title=title, xlim=(-0.4, 1.4), ylim=(0, 0.5))
    panels[0].set_ylabel("F1 (one line per seed)")
    figure.suptitle("SMOTE wins only until the threshold is tuned")
    figure.savefig(PICTURE, dpi=160, metadata={"Software": None})


if __name__ == "__main__":
    f1 = measure()
    wins_at_default = f1["f1_default", "smote"] > f1["f1_default", "none"]
    loses_when_tuned = f1["f1_tuned", "smote"] < f1["f1_tuned", "none"]
    if not (wins_at_default & loses_when_tuned).all():
        raise SystemExit(f"The landing figure's title fails on some seed:\n{f1}")
    draw(f1)
    print("The landing figure: holds")
