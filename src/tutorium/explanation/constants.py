"""The grader's settings that are not fitted. `Ramp(zero, one, floor)` rises from `zero` to `one`.

The weights of the metrics are in subjects.py, and the fitted weights in fitted.json.
"""

from tutorium.explanation.scales import Ramp

# What the NLI models read.
PREMISE_SENTENCES = 3
LONG_PREMISE_SENTENCES = 4
NEAR_A_MISCONCEPTION = 0.55  # cosine
FEWEST_WORDS_READ = 3
FEWEST_WORDS_OF_A_HEADING_READ = 5
# These two bound the time that a looping answer takes.
REPEATS_READ = 10
MOST_READ_CLOSELY = 8

# Truth, by the chance that a sentence is false.
COUNTS_AS_FALSE = Ramp(-0.2, 0.8)  # log-odds
SURELY_FALSE = 1.5  # log-odds; below it, a finding says that it is unsure
FLATLY = Ramp(2, 6)  # log-odds of contradiction
TRUTH_LOST_A_SENTENCE = 0.45
CONTRADICTION_LOST_A_SENTENCE = 0.6
TRUTH = Ramp(0, 1, floor=0.15)
DENIES_THE_SOURCE = Ramp(0.7, 0.95)  # by entailment
DISPUTED_ABOVE = (0.3, 0.95)  # a statement of a key, by the screen and then by the main model
REPORTING_COSTS = 0.6  # of the credit of a sentence that names or quotes a mistake
UNSUPPORTED_COUNTS = 0.25  # of the doubt that a contradiction raises
COST_OF_DOUBT = 0.1
COST_OF_NEW_WORDS = 0.03

# Sense, by the chance that a sentence is muddled or empty, or that the answer is hollow.
MAKES_SENSE = Ramp(0.95, 0.45)
TOO_MUDDLED_TO_CHECK = 0.9
COUNTS_AS_NONSENSE = Ramp(-1, 0.3)  # log-odds
SUBSTANCE_LOST_A_SENTENCE = 0.25
NOT_HOLLOW = Ramp(1, 0.45, floor=0.4)
ENOUGH_CONVEYED_SOUNDLY = Ramp(0.05, 0.2, floor=0.4)
CHATTER = Ramp(0.4, 0.85)
CODE_IS_AN_EXAMPLE = 0.7
ENOUGH_EXAMPLE = Ramp(0.15, 0.9)

# Nearness, by cosine.
ON_THE_SOURCE = Ramp(0.25, 0.45)
CLOSE_TO_THE_SOURCE = Ramp(0.45, 0.7)
BEARS_ON_THE_SOURCE = Ramp(0.15, 0.35)
TOUCHES = Ramp(0.15, 0.5)
CONVEYS = Ramp(0.15, 0.52)
TWIN = Ramp(0.6, 0.85)
SAME_MEANING = Ramp(0.82, 0.95)
STRAY = Ramp(0.25, 0.12)
AIMED_AT = Ramp(-0.3, -0.05)  # below the sentence's nearest
LONG_ENOUGH_TO_STRAY = Ramp(8, 40)  # words of a formula, heading or code

# Coverage.
NOT_PROSE_WEIGHS = 0.3
EXAMPLE_IS_OPTIONAL = 0.7
BORNE_OUT = Ramp(0, 1, floor=0.9)  # by entailment
RECALLS = Ramp(0.05, 0.25, floor=0.7)  # by the share of a source sentence's words
NAMED_ONLY = 0.15
IN_PIECES = 0.8
IN_OTHER_WORDS = 0.9
IDEA_CONVEYED = Ramp(0.4, 0.8)
THE_WHOLE_WEIGHS = 1.0  # as much as a sure concept
WORDS_A_CONCEPT = Ramp(1, 4)
LONGEST_LABEL = 10  # words

# The topic, by shares of the source.
TOPIC_TOUCHED = Ramp(0.05, 0.6, floor=0.2)
TOPIC_TAUGHT = Ramp(0.2, 0.62, floor=0.65)
SAME_TOPIC = Ramp(0.13, 0.3, floor=0.4)
FOLLOWING_COUNTS = 0.3
ENOUGH_TOLD = Ramp(0.1, 0.4, floor=0.5)
ENOUGH_RECALLED = Ramp(0.12, 0.26, floor=0.8)
USUAL_SOURCE = 200  # words; the explanation of a longer one need not grow with it
SHORT_SOURCE = 60

# Copying, by shares of words or of ordered word pairs.
FEWEST_ORIGINALS = 3
WORDS_AN_ORIGINAL = 8  # a run-on sentence can copy many
PAIR_REACH = 3
FEWEST_WORDS_OF_A_COPY = 7
SAME_CONTENT_WORDS = Ramp(0.6, 0.78)
WITHIN_A_SENTENCE = Ramp(0.72, 0.9)
COPIED_WORDING = Ramp(0.33, 0.55)
LIFTED_WORDING = Ramp(0.5, 0.75)
CLOSE_MATCH = 0.65
ORIGINAL = Ramp(1, 0.1)  # any two texts on one topic share a tenth
COPY_PENALTY = Ramp(1, 0.9, floor=0.5)
COST_OF_QUOTING = Ramp(0.08, 0.6, floor=0.25)
SOURCE_TAKEN_COUNTS = 0.8
NOT_COPIED = Ramp(0.9, 0.48, floor=0.2)
NOT_VERBATIM = Ramp(0.7, 0.25, floor=0.2)  # a definition or two may be quoted
NOT_PARAPHRASED = Ramp(0.85, 0.4, floor=0.55)

# Padding.
SAME_PAIRS = Ramp(0.7, 0.95)
FURTHER_CASE_REPEATS = 0.3
PADDED = Ramp(0.9, 0.12)
FOCUS = Ramp(0, 1, floor=0.3)
FREE_WORDS = 450
FREE_WORDS_A_SOURCE_WORD = 2
DENSE = Ramp(0, 0.5)  # plain expository English has this share of content words

# Order and coherence.
PREREQUISITE_TAUGHT = Ramp(0, 1, floor=0.6)  # without its name
LATE_PREREQUISITE = Ramp(4, 0, floor=0.4)  # sentences
ANNOUNCED_EARLY = 0.95
ENOUGH_TO_ORDER = Ramp(0.2, 0.7, floor=0.6)
SHARED_WORDS = Ramp(0, 1.5)
FLOWS = Ramp(0, 1, floor=0.4)  # by the chance that the sentences were not shuffled
FLOW_POWER = 0.3  # so that a sound order of its own costs an answer little
UNBROKEN = Ramp(1, 0, floor=0.1)
PROMISES_KEPT = Ramp(3, 0, floor=0.6)
ONE_SENTENCE_COHERES = 0.8

# Language.
ENGLISH_FUNCTION_WORDS = 0.25
FOREIGN_EVIDENCE = 25.0  # log-likelihood over English
ENGLISH = Ramp(0.6, 0.12, floor=0.15)
WITHIN_REACH = Ramp(22, 10)  # school grades
GROWS_HARDER = Ramp(-6, 2, floor=0.75)

# When a finding is sure enough to show.
GUARD_WORTH_A_FINDING = 0.14
FALSITY_WORTH_A_FINDING = 0.3
SENTENCES_SHOWN = 3
POOR_COVERAGE = 0.55  # above it, a gap is more often the grader's than the answer's
UNEXPLAINED_BELOW = 0.2
MISSING_BELOW = 0.15
NO_EXAMPLE_BELOW = 0.1
INCOHERENT_BELOW = 0.05
