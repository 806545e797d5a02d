"""One module for each kind of source. `opening.py` picks between them."""
