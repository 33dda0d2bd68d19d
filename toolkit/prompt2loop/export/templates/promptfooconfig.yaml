description: The lean prompt, judged by checker.py

prompts:
  - file://promptfoo_checks.py:get_prompt

providers:
  - openai:gpt-4o-mini # Name your own model here.

defaultTest:
  assert:
    - type: python
      value: file://promptfoo_checks.py

# `logged` is a position in promptfoo_inputs.json. Add your own as `- vars: { input: "..." }`.
tests:
