"""Tutors for adaptive-tutor-env."""

from tutorium.support.chat import ChatModel, KeyRefusedError
from tutorium.tutors.base import BatchTutor, Tutor
from tutorium.tutors.llm import LlmTutor, UnusableReplyError
from tutorium.tutors.registry import POLICIES, make_tutor

__all__ = [
    "POLICIES",
    "BatchTutor",
    "ChatModel",
    "KeyRefusedError",
    "LlmTutor",
    "Tutor",
    "UnusableReplyError",
    "make_tutor",
]
