"""Measurements of Glassdesk, with its peers timed in the same run."""
