"""Tested helpers for classification with a rare class.

Use it as ``import imbalance_lab as lab``. The public names are listed in
``__init__.pyi`` and load on first use, so a metric does not wait for seaborn.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
