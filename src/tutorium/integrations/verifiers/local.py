"""Running an environment of verifiers 0.4 in this process: no shell, sandbox or upload."""

import os
from typing import Any

import openai
import verifiers.v1 as vf
from verifiers.v1.dialects.chat import message_to_wire

from tutorium.support.chat import NO_ANSWER_REASONS


class ChatHarness(vf.Harness[vf.HarnessConfig]):
    """One chat request a turn. The model gets no tools."""

    APPENDS_SYSTEM_PROMPT = True
    SUPPORTS_RESUME = True
    EXECUTES_CODE = False
    NEEDS_CONTAINER = False

    async def launch(
        self,
        ctx: vf.ModelContext,
        trace: vf.Trace,
        runtime: vf.Runtime,
        endpoint: str,
        secret: str,
        mcp_urls: dict[str, str],
        data: vf.TaskData,
    ) -> vf.ProgramResult:
        system, prompt = self.resolve_prompt(data)
        messages: list[Any] = [{"role": "system", "content": system}] if system else []
        if isinstance(prompt, str):
            messages.append({"role": "user", "content": prompt})
        else:
            messages.extend(message_to_wire(message) for message in prompt or ())
        # The endpoint is verifiers' own relay, which adds the sampling options, records the reply
        # and holds the time limits.
        async with openai.AsyncOpenAI(base_url=endpoint, api_key=secret, timeout=None) as client:
            try:
                completion = await client.chat.completions.create(
                    model=ctx.model, messages=messages
                )
            except openai.APIError as error:
                return vf.ProgramResult(exit_code=1, stdout="", stderr=str(error))
        if (reason := completion.choices[0].finish_reason) in NO_ANSWER_REASONS:
            return vf.ProgramResult(exit_code=1, stdout="", stderr=f"finish_reason {reason}")
        return vf.ProgramResult(exit_code=0, stdout="", stderr="")


class LocalEnvConfig(vf.SingleAgentEnvConfig):
    agent: vf.AgentConfig = vf.AgentConfig(runtime=vf.SubprocessConfig())
    """The model under test. verifiers' own default would be a hosted sandbox."""


def upload_only_on_request() -> None:
    """`vf-eval` uploads every passage and reply if it finds a login, and a course may be private.

    An environment cannot change `--push`, but `vf-eval` reads this variable after it has built one.
    """
    os.environ.setdefault("PRIME_RUNS_MODE", "disabled")
