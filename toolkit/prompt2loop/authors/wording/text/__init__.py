"""Readers of rules about a reply's text: its length, wording, layout, language and grounding."""
