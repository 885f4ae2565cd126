"""What every integration sends to a model, and which part of the reply is graded."""

SYSTEM_PROMPT = (
    "The user will send a passage from a course. Teach what it says, in your own words, to a "
    "reader who is meeting the topic for the first time. Start with the ideas that the rest "
    "depends on, and only then build on them. Work through a concrete example. As you move from "
    "one idea to the next, spell out why it follows."
)


def messages_for(passage: str) -> list[dict[str, str]]:
    """The chat that asks for an explanation of `passage`."""
    return [{"role": "system", "content": SYSTEM_PROMPT}, {"role": "user", "content": passage}]


def without_reasoning(reply: str) -> str:
    """What a reader sees of a reply that may open with a `<think>` block.

    Some chat templates put the opening tag in the prompt, so the closing tag alone is enough.
    A reply that was cut off inside the block has no answer.
    """
    _, closed, answer = reply.partition("</think>")
    if closed:
        return answer.strip()
    return "" if reply.lstrip().startswith("<think>") else reply
