"""Reading a tutor's message: exact checks of its numbers, and small fitted models."""
