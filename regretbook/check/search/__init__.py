"""Guesses that the trusted part then checks. A wrong one only costs time."""
