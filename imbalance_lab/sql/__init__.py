"""ROC curves and their areas, computed where the predictions are stored."""
