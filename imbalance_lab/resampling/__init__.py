"""The strategies, and the samplers behind them."""
