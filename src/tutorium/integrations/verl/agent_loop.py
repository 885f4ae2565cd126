"""An episode as one sequence of tokens, in which only the policy's own are trained on."""

from typing import Any
from uuid import uuid4

from verl.experimental.agent_loop.agent_loop import AgentLoopBase, AgentLoopOutput
from verl.utils.profiler import simple_timer

from tutorium.errors import InputError, ModelError
from tutorium.integrations.episodes import chat_of, grade_with
from tutorium.support.answers import answer_of, opens_reasoning

_PROMPT_END = 32  # tokens; enough to hold the marker that opens reasoning


class EpisodeLoop(AgentLoopBase):
    """The reward is the episode's score, after the turns that did not fit have passed untaught.

    The section `tutorium` of verl's configuration takes the arguments of `ExplanationReward`.
    """

    async def run(self, sampling_params: dict[str, Any], **row: Any) -> AgentLoopOutput:
        grade = grade_with(self.config.get("tutorium") or {})
        chat = chat_of(row["reward_model"]["ground_truth"], grade)
        messages = list(row["raw_prompt"])
        tokens, budget = self._prompt(messages), self.rollout_config.response_length
        mask: list[int] = []
        logprobs: list[float] | None = None
        timings: dict[str, float] = {}
        extra: dict[str, Any] = {}
        request_id = uuid4().hex  # keeps the episode on the server that has its prefix cached
        while True:
            with simple_timer("generate_sequences", timings):
                output = await self.server_manager.generate(
                    request_id=request_id,
                    prompt_ids=tokens,
                    sampling_params=sampling_params | {"max_tokens": budget - len(mask)},
                )
            if not output.token_ids or output.stop_reason in ("abort", "aborted", "error"):
                raise ModelError(f"the policy gave no whole reply ({output.stop_reason})")
            answer, cut_off = self._answer(tokens, output.token_ids)
            merged, mask, logprobs = await self.ct_merge_assistant_token(
                tokens,
                output.token_ids,
                mask,
                (logprobs or []) if output.log_probs else None,
                assistant_logprobs=output.log_probs or None,
            )
            tokens = merged.token_ids
            # verl judges staleness by the oldest weights that wrote any of the sequence.
            oldest = {name: extra[name] for name in extra.keys() & {"min_global_steps"}}
            extra = output.extra_fields | oldest
            messages.append({"role": "assistant", "content": answer})
            with simple_timer("compute_score", timings):
                told = {"role": "user", "content": await chat.reply(answer)}
            if chat.episode.done or cut_off:
                break
            merged, longer_mask, longer_logprobs = await self.ct_merge_context_msg(
                messages, [*messages, told], tokens, mask, logprobs
            )
            if len(longer_mask) >= budget:
                break
            tokens, mask, logprobs = merged.token_ids, longer_mask, longer_logprobs
            messages.append(told)
        score = chat.episode.abandon()
        return AgentLoopOutput(
            prompt_ids=tokens[: -len(mask)],
            response_ids=tokens[-len(mask) :],
            response_mask=mask,
            response_logprobs=logprobs,
            routed_experts=output.routed_experts,
            reward_score=score,
            num_turns=sum(message["role"] != "system" for message in messages),
            metrics=timings,
            extra_fields=extra | {"reward_extra_info": {"score": score, **chat.metrics()}},
        )

    def _prompt(self, messages: list[Any]) -> list[int]:
        """verl's own way drops the start of a long prompt, and with it the rules."""
        tokens: list[int] = self.continuous_token_builder.build_initial_tokens(messages)
        if len(tokens) > self.rollout_config.prompt_length:
            raise InputError(f"a prompt has {len(tokens)} tokens; raise data.max_prompt_length")
        return tokens

    def _answer(self, prompt: list[int], reply: list[int]) -> tuple[str, bool]:
        """Also whether it was cut off. Special tokens may mark reasoning, so they go last."""
        added = self.tokenizer.added_tokens_decoder
        special = {id_: added[id_].content for id_ in reply if id_ in added and added[id_].special}
        cut_off = reply[-1] not in special
        answer = answer_of(
            self.tokenizer.decode(reply),
            in_reasoning=opens_reasoning(self.tokenizer.decode(prompt[-_PROMPT_END:])),
            cut_off=cut_off,
        )
        for token in special.values():
            answer = answer.replace(token, "")
        return answer.strip(), cut_off
