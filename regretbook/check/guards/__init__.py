"""Looks for facts that do not go together. A guard can only refuse a proof."""
