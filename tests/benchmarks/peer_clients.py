"""instructor and pydantic-ai behind one shape: called with a prompt and an input, they return a validated model."""

import instructor
import openai
from pydantic_ai import Agent, NativeOutput, PromptedOutput, ToolOutput
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

ATTEMPTS = 4


class Instructor:
    def __init__(self, api_base, model, output, mode, seconds, settings=None):
        client = openai.OpenAI(base_url=api_base, api_key="none", timeout=seconds, max_retries=0)
        completions = client.chat.completions
        self.client_call = (completions, "create")
        # Looked up at each call, so that a benchmark can watch it.
        self.create = instructor.patch(
            create=lambda **options: completions.create(**options), mode=instructor.Mode[mode]
        )
        self.options = {"model": model, "response_model": output, "max_retries": ATTEMPTS - 1, **(settings or {})}

    def __call__(self, prompt, input):
        messages = [{"role": "system", "content": prompt}, {"role": "user", "content": input}]
        return self.create(messages=messages, **self.options)


class PydanticAI:
    def __init__(self, api_base, model, output, mode, seconds, settings=None):
        client = openai.AsyncOpenAI(base_url=api_base, api_key="none", timeout=seconds, max_retries=0)
        self.client_call = (client.chat.completions, "create")
        self.agent = Agent(
            OpenAIChatModel(model, provider=OpenAIProvider(openai_client=client)),
            output_type={"prompted": PromptedOutput, "native": NativeOutput, "tool": ToolOutput}[mode](output),
            retries=ATTEMPTS - 1,
            model_settings=settings,
        )

    def __call__(self, prompt, input):
        return self.agent.run_sync(input, instructions=prompt).output
