"""Evaluates a claim as it was written. It can only withdraw a verdict."""
