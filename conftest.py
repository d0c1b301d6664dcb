"""Set-up shared by the doctests and the tests."""

import os

import matplotlib
import numpy as np
import pytest
from hypothesis import settings
from nbval.kernel import RunningKernel

import imbalance_lab as lab

# Kernels inherit this. With every core busy, boosting's threads spin for minutes.
os.environ.setdefault("OMP_NUM_THREADS", "1")
matplotlib.use("Agg")
settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


def _execute_with_history(self, cell_input, allow_stdin=None):
    # nbval turns IPython's history off, and with it the `;` that hides a result.
    return self.kc.execute(cell_input, allow_stdin=allow_stdin, stop_on_error=False)


RunningKernel.execute_cell_input = _execute_with_history


@pytest.fixture(autouse=True)
def _doctest_names(doctest_namespace, request):
    doctest_namespace.update(lab=lab, np=np)
    if isinstance(request.node, pytest.DoctestItem):
        doctest_namespace["folder"] = request.getfixturevalue("tmp_path")
