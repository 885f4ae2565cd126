"""The settings of the exact checks."""

# What counts as equal, as a share of the value.
EXACT = 1e-9
ROUGH = 0.05  # after "about"
SAME_VALUE = 2e-3  # lets 3.14 stand for π
CONVERSION = 0.005

# How far context reaches, in statements.
STANCE_REACH = 3
MOST_BETWEEN_STEPS = 3
VALUES_BEFORE, VALUES_AFTER = 8, 3

# And within a statement.
TRIAL_REACH = 20  # characters
SUBJECT_REACH = 14  # tokens
BRACKET_REACH = 30  # items
MOST_LABEL_WORDS = 3

# Testing a formula.
POINTS_TRIED = 12
POINTS_OF_A_LAW = 3
BISECTIONS = 45
FAR_OUT = 1e6  # where only the leading term counts

# Bounds on the work, so that no input can cost time.
LONGEST_STATEMENT = 1200  # characters; a longer sentence is read in parts
LONGEST_NAME = 30  # characters
MOST_DIGITS = 60
MOST_UNIT_FACTORS = 6
MOST_ITEMS = 160
MOST_DEPTH = 24
MOST_SIDES = 5
MOST_VARIABLES = 5
MOST_FORMULAS = 20
MOST_LAWS = 200
MOST_READINGS = 300
