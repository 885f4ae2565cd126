"""With this folder on PYTHONPATH, every Python that a command starts grades with the fakes."""

from tests.mocks.commands import breakable_models
from tutorium.dialogue.reader import reader
from tutorium.explanation import grader

grader.load_models = reader.load_models = breakable_models
