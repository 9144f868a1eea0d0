"""Lemmas, and the only rules that make one. Trusted."""
