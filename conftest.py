"""Set-up shared by the doctests and the tests."""

import os

import matplotlib
import numpy as np
import pytest
from hypothesis import settings

import imbalance_lab as lab

# Kernels inherit this. With every core busy, boosting's threads spin for minutes.
os.environ.setdefault("OMP_NUM_THREADS", "1")
matplotlib.use("Agg")
settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _doctest_names(doctest_namespace):
    doctest_namespace.update(lab=lab, np=np)
