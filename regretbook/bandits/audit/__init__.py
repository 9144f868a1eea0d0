"""Evaluate a proof's events and inequalities on one run over a known reward stack.

Each proof has a module, which registers its agent with `audit_pulls`.
"""

from . import ucb, ucb1, widths  # noqa: F401 (each registers its proof)
from .dispatch import audit, audit_run

__all__ = ["audit", "audit_run"]
