"""Portelli's four layers (2026), and the controller's track record, over a range of days."""
