"""The errors that Tutorium raises on purpose. Each message is written for the user."""

__all__ = ["EpisodeStateError", "InputError", "MissingExtraError", "ModelError", "TutoriumError"]


class TutoriumError(Exception):
    """The base of the errors below."""


class InputError(TutoriumError, ValueError):
    """An argument, action or file is wrong. Commands exit 2 and the server answers 4xx."""


class EpisodeStateError(InputError):
    """The call does not fit the episode's state, such as a step after the end."""


class ModelError(TutoriumError, RuntimeError):
    """A model could not be loaded, reached or run, so there is no score."""


class MissingExtraError(TutoriumError, ImportError):
    """A feature needs packages that are not installed."""
