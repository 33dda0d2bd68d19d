import json

import pytest

from prompt2loop.prompts import prompt_from_bytes, read_prompt
from prompt2loop.records import InputError

MESSAGES = [{"role": "system", "content": "Be kind."}, {"role": "user", "content": "Hello"}]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("prompt.md", "Be kind."),
        ("prompt.yaml", "Be kind."),
        ("agent.yml", "agent:\n  user_prompt: Hello\n  templates:\n    system_template: |-\n      Be kind.\n"),
        ("agent.yaml", "prompt: Hello\nsystemPrompt: Be kind.\n"),
        ("chat.yaml", "messages:\n- role: system\n  content: Be kind.\n"),
        ("loop.yaml", "a: &a\n  again: *a\n  instructions: Be kind.\n"),
        ("chat.json", json.dumps(MESSAGES)),
        ("chat.json", '```json\n[{"role": "SYSTEM", "content": "Be kind."}]\n```\n'),
        ("chat.jsonl", "\n".join(map(json.dumps, MESSAGES))),
        ("pasted", json.dumps({"model": "m", "messages": MESSAGES})),
        ("request.json", json.dumps({"system": [{"type": "text", "text": "Be kind."}], "messages": MESSAGES[1:]})),
        ("request.json", json.dumps({"system_instruction": {"parts": [{"text": "Be kind."}]}})),
        ("agent.toml", '[agent]\nsystem_prompt = "Be kind."\n'),
    ],
)
def test_the_prompt_is_found(name, content):
    assert prompt_from_bytes(content.encode(), name) == "Be kind."


def test_text_that_only_starts_like_json_is_the_prompt():
    assert prompt_from_bytes(b"{{name}}, be kind.", "prompt.txt") == "{{name}}, be kind."


def test_a_file_keeps_its_line_endings(tmp_path):
    path = tmp_path / "prompt.txt"
    path.write_bytes("Be kind.\r\nSay “olá”.\r\n".encode("utf-16"))
    assert read_prompt(path) == "Be kind.\r\nSay “olá”.\r\n"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.yaml", "model: small\n", "holds no prompt"),
        ("a.yaml", "a: 1\nb: [\n", "line 3, is not valid YAML"),
        ("a.json", '{"system":\n', "is not valid JSON"),
        ("a.json", "[" * 5000, "nested too deeply"),
        ("a.toml", "a = \n", "not valid TOML"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_without_a_readable_prompt_says_why(name, content, message):
    with pytest.raises(InputError, match=message):
        prompt_from_bytes(content.encode(), name)
