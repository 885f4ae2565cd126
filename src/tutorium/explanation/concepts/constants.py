"""The settings of concept graphs that are not fitted. The fitted weights are in ranker.json."""

# What may be a concept.
MOST_WORDS = 4
LONGEST_NAME = 60
CONTEXT = 18  # tokens on either side, in which cues are looked for
RARITY_STEPS = 4

# Which are chosen, by the chance of being a term.
LIKELY = 0.08
LIKELY_ORDINARY_WORD = 0.3
STATED_GOAL = 0.8  # at least, for B in "before studying B, know A"
UNLIKELY = 0.02  # not even to have the fewest concepts
FEWEST_CONCEPTS = 3
MOST_CONCEPTS = 40
SET_APART = 4.0  # log-odds for being named or in bold
QUOTED = 1.5  # and for being in quotation marks or italics
DEFINES = -1.0  # log-odds
LEAST_WEIGHT = 0.05
WORTH_DEFINING = 0.2  # a weight; below it, most of what looks like a definition defines no term
PROP_SHARE = 0.5  # of a word's uses that are in examples

# Prerequisites.
MOST_PREREQUISITES = 3
SHORT_SENTENCE = 12  # tokens; a longer one does more than name what came before it

# Mentions.
MOST_FILLERS = 6
SHORTEST_LOOSE_PIECE = 3

# What a user may supply.
MAX_CONCEPTS = 200
MAX_PREREQUISITES = 2_000
MAX_NAME_LENGTH = 120

# Drawings, in pixels but for the last two.
FONT_SIZE, CHARACTER_WIDTH, LINE_HEIGHT = 13, 7.6, 16
PADDING, GAP, ROW_GAP, MARGIN, ARROW = 9, 14, 38, 4, 7
LINE_LENGTH = 18
MOST_IN_ROW = 5
