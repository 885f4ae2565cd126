"""The explanation grader."""
