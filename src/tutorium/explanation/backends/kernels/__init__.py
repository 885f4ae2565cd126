"""A transformer's arithmetic, compiled for the processor at hand.

Rounding to eight bits turns a difference in a float's last bit into a different integer, and later
layers magnify it. So every sum here has a fixed order and no mathematical library is called: each
processor gives the same bits, and no row depends on the rows beside it.

Nothing here checks bounds. Widths are multiples of 64, and matrices come from `products.matrix`.
"""
