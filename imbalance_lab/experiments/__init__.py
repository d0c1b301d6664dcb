"""Floor 3: strategies, resampling, folds and the fair comparison."""
