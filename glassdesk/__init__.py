"""A terminal desk for watching reinforcement-learning traders think."""
