"""Attributions: how much each input moved a decision."""
