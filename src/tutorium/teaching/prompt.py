"""What every integration sends to a model."""

SYSTEM_PROMPT = (
    "The user will send a passage from a course. Teach what it says, in your own words, to a "
    "reader who is meeting the topic for the first time. Start with the ideas that the rest "
    "depends on, and only then build on them. Work through a concrete example. As you move from "
    "one idea to the next, spell out why it follows."
)


def messages_for(passage: str) -> list[dict[str, str]]:
    """The chat that asks for an explanation of `passage`."""
    return [{"role": "system", "content": SYSTEM_PROMPT}, {"role": "user", "content": passage}]
