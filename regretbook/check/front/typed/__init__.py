"""Read a proof that is typed as mathematics, and take it through the kernel. Nothing is run."""
