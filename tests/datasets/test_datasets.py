import pytest

import imbalance_lab as lab


@pytest.mark.parametrize(
    ("load", "shape", "positives"),
    [
        (lab.load_wine, (3961, 11), 173),
        (lab.load_bank, (45211, 15), 5289),
        (lab.load_yeast, (1484, 8), 35),
        (lab.load_hypothyroid, (3163, 25), 151),
        (lab.load_breast_cancer, (569, 30), 212),
    ],
)
def test_published_sizes(load, shape, positives):
    X, y = load()
    assert (X.shape, y.sum(), set(y)) == (shape, positives, {0, 1})
    assert X.index.tolist() == y.index.tolist() == list(range(len(y)))


def test_leaking_parts_come_only_on_request():
    assert "duration" not in lab.load_bank()[0]
    assert "duration" in lab.load_bank(duration=True)[0]
    assert len(lab.load_wine_grades(duplicates=True)[0]) == 3961 + 937


def test_hypothyroid_keeps_its_gaps():
    assert lab.load_hypothyroid()[0].isna().sum().sum() == 5329


def test_malignant_tumours_are_the_larger_ones():
    X, y = lab.load_breast_cancer(malignant=40)
    assert X["mean radius"][y == 1].mean() > X["mean radius"][y == 0].mean()


@pytest.mark.parametrize("count", [0, 213])
def test_malignant_count_is_checked(count):
    with pytest.raises(ValueError, match="from 1 to 212"):
        lab.load_breast_cancer(malignant=count)
