"""Explanations in words, written from typed facts."""
