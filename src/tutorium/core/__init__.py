"""What every environment is. The server, the trainers and `tutorium eval` know only this."""

from tutorium.core.chat import Chat
from tutorium.core.episode import BaseEpisode, Observation, StepResult
from tutorium.core.options import Options, Reset, SplitReset
from tutorium.core.registry import environments, find_environment, register
from tutorium.core.spec import Environment, Setup
from tutorium.core.wire import BaseObservation, TaskDescriptor

__all__ = [
    "BaseEpisode",
    "BaseObservation",
    "Chat",
    "Environment",
    "Observation",
    "Options",
    "Reset",
    "Setup",
    "SplitReset",
    "StepResult",
    "TaskDescriptor",
    "environments",
    "find_environment",
    "register",
]
