"""Run the notebooks, and rewrite what is made from them."""
