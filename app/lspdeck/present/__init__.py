"""Answers and status rows as text, once for all front ends."""
