"""Pairs whose verdict is plain, for the tests of both back ends."""

PREMISE = "A solution with a pH below 7 is acidic, and lemon juice has a pH of about 2."
# In the order entailment, neutral, contradiction.
PAIRS = [
    (PREMISE, "Lemon juice is acidic."),
    (PREMISE, "Most lemons are grown near the coast."),
    (PREMISE, "Lemon juice is not acidic at all."),
]
FILLER = "The clerk wrote down the date and turned the page. "
# Long enough for the logarithmic positions, which begin at a distance of 128 tokens.
FAR_PAIR = (f"The bridge is made of stone. {FILLER * 13}", "The bridge may be old and wooden.")
TEXTS = ["Plants make sugar from light.", "Photosynthesis feeds a plant.", "Taxes fell in May."]
