"""Mark the proofs that a class hands in: `python -m regretbook.marking FOLDER`."""
