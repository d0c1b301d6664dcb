"""The plan, the candidates, cross-fitting, the choice and the final model."""
