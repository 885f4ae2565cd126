"""The sizes past which the grader does no work. A usual source or answer has 1,500 characters."""

MAX_SOURCE_CHARACTERS = 50_000
MAX_RESPONSE_CHARACTERS = 30_000
MAX_CHARACTERS_WITH_THINKING = 500_000
MAX_SENTENCES = 1_500
MAX_KEY_STATEMENTS = 500  # of each kind
MAX_KEY_CHARACTERS = 1_000  # of one statement
