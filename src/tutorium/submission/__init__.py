"""`inference.py` and `validate.py`, the two clients of a server at the root of a checkout."""
