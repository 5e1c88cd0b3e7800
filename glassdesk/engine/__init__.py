"""Prices, features, the simulator, agents and their training."""
