"""Which of the names in a model file may be imported without asking."""

import re
from importlib import import_module

from sklearn.base import BaseEstimator

_WITH_ESTIMATORS = re.compile(
    r"(?!.*(test|mock|__))"
    r"(imbalance_lab\.(evaluation|resampling)|imblearn|lightgbm|sklearn|xgboost)\.[\w.]+"
)
# What fitted estimators are made of. None of it runs text, or touches a file.
_PARTS = re.compile(
    "|".join(
        [
            r"builtins\.(object|range|slice)",
            r"datetime\.(date|datetime)",
            r"sklearn\.impute\._iterative\._ImputerTriplet",
            r"scipy\.interpolate\._bsplines\.BSpline",
            r"scipy\.[\w.]*array_api_compat\.numpy\._aliases\.asarray",
            r"collections\.(OrderedDict|defaultdict)",
            r"functools\.partial",
            r"imbalance_lab\.evaluation\.new_rows\.(Column|Layout)",
            r"imbalance_lab\.resampling\.encoding\.Encoding",
            r"imbalance_lab\.tables\.(schema\.Schema|spelling\.Spelling)",
            r"lightgbm\.basic\.Booster",
            r"numpy\.(dtype|floating|integer|number)",
            r"scipy\.sparse\._cs[cr]\.cs[cr]_(array|matrix)",
            r"pandas\.(Interval|Period)",
            r"sklearn\.calibration\._CalibratedClassifier",
            r"sklearn\.compose\._column_transformer\.make_column_selector",
            r"sklearn\.ensemble\._hist_gradient_boosting\.predictor\.TreePredictor",
            r"sklearn\.feature_selection\.\w+\.(chi2|f_classif|mutual_info_classif)",
            r"sklearn\.gaussian_process\.kernels\.[A-Z]\w+",
            r"sklearn\.metrics\._(classification|ranking)\.[a-z]\w+",
            r"sklearn\.metrics\._dist_metrics\.\w+Distance\d*",
            r"sklearn\.metrics\._scorer\._\w*Scorer",
            r"sklearn\.model_selection\._split\._?[A-Z]\w+",
            r"sklearn\.neighbors\._\w+_tree\.(Ball|KD)Tree\d*",
            r"sklearn\.neural_network\._stochastic_optimizers\.\w+Optimizer",
            r"sklearn\.tree\._tree\.Tree",
            r"sklearn\.utils\._bunch\.Bunch",
            r"sklearn\.utils\._metadata_requests\.\w*MetadataRequest",
            r"sklearn\.utils\.validation\.check_array",
            r"xgboost\.core\.Booster",
        ]
    )
)


def is_trusted(name: str) -> bool:
    """Accept the known libraries' estimators and their parts, and no other function."""
    if _PARTS.fullmatch(name):
        return True
    if not _WITH_ESTIMATORS.fullmatch(name):
        return False
    module, _, attribute = name.rpartition(".")
    found = getattr(import_module(module), attribute, None)
    return isinstance(found, type) and issubclass(found, BaseEstimator)
