"""Requests, answers, events and errors as plain data, and the table of operations."""
