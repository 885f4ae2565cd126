"""The answer in a model's output, by the rules of `tutorium eval`."""

from inspect_ai.model import ContentReasoning, GenerateConfig, ModelOutput, get_model

from tutorium.support.answers import answer_of, began_in_reasoning, is_unmarked
from tutorium.support.chat import TRIAL, TRIAL_TOKENS, NoAnswerError


class ReplyReader:
    def __init__(self) -> None:
        self._starts_by_reasoning: dict[str, bool] = {}  # a task may be run with several models

    async def answer(self, output: ModelOutput) -> str:
        """Without reasoning or an unfinished sentence. One that failed is a `NoAnswerError`."""
        if output.error or not output.choices:
            raise NoAnswerError(f"the model gave no reply: {output.error}", "error")
        reason, text = output.stop_reason, output.completion
        # At model_length the text may be the endpoint's complaint, and not the model's.
        if reason in ("content_filter", "model_length") or (reason == "unknown" and not text):
            raise NoAnswerError(f"the reply ended in {reason}", reason)
        if reason != "max_tokens":
            return answer_of(text)
        in_reasoning = _may_be_reasoning(output) and await self._template_opens_reasoning()
        if answer := answer_of(text, in_reasoning=in_reasoning, cut_off=True):
            return answer
        raise NoAnswerError("the reply was cut off before any answer; raise --max-tokens", "length")

    async def _template_opens_reasoning(self) -> bool:
        model = get_model()
        if str(model) not in self._starts_by_reasoning:
            config = GenerateConfig(max_tokens=TRIAL_TOKENS)
            trial = await model.generate(TRIAL[-1]["content"], config=config)
            never_ended = trial.stop_reason == "max_tokens" and _may_be_reasoning(trial)
            found = never_ended or began_in_reasoning(trial.completion)
            self._starts_by_reasoning[str(model)] = found
        return self._starts_by_reasoning[str(model)]


def _may_be_reasoning(output: ModelOutput) -> bool:
    is_parsed = any(isinstance(part, ContentReasoning) for part in output.message.content)
    return not is_parsed and is_unmarked(output.completion)
