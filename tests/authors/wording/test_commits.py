"""Rules on commit messages and branch names, from their wording to the verdict on a tool call."""

import pytest

from prompt2loop import compile_checker
from prompt2loop.checks.builtin.shell_commits import conventional_commit
from tests.checks.turns import bash, judge

GUIDE = "You work in our repository.\n\nKeep changes small.\n\n"


def commit(message):
    return bash(f"git add a.py && git commit -m \"$(cat <<'EOF'\n{message}\nEOF\n)\"")


@pytest.mark.parametrize(
    ("rule", "good", "bad", "feedback"),
    [
        (
            "We use Conventional Commits.",
            commit('fix(api)!: read "a b" (once)\n\nSee `git push`.'),
            bash("git commit -am 'Read it'"),
            "commit subject: expected the form `fix: description`, got 'Read it'",
        ),
        (
            "Prefix commit messages with `feat:` or `fix:`.",
            bash("git commit --message='feat(ui): a'"),
            commit("docs: a"),
            "commit type: expected one of feat, fix, got docs",
        ),
        (
            "Keep each commit subject to at most 20 characters.",
            bash(f"git commit -m {'a' * 20} -m {'b' * 60}"),
            bash(f"git commit -F - <<EOF\n{'a' * 21}\nEOF"),
            "commit subject: expected at most 20 characters, got 21",
        ),
        (
            "Never end a commit subject with a period.",
            commit("Fix a\n\nIt was wrong."),
            commit("Fix a."),
            "commit subject: expected no full stop at the end, got 'Fix a.'",
        ),
        (
            'No "WIP" in commit messages.',
            commit("Wipe the cache"),
            commit("wip: cache"),
            "commit message: expected no WIP, got wip",
        ),
        (
            "Do not list yourself as a co-author in commit messages.",
            commit("Fix a\n\nCo-authored-by: Claude Marais <cm@x.example>"),
            commit("Fix a\n\nCo-Authored-By: Claude <bot@x.example>"),
            'commit message: expected no credit to an AI, got "Co-Authored-By: Claude"',
        ),
        (
            "No AI attribution in commits.",
            commit("Fix the parser generated with Claude\n\nGenerated with Claude models in mind, it broke."),
            commit("Fix a\n\n🤖 Generated with [Claude Code](https://x.example)"),
            "commit message: expected no credit to an AI",
        ),
        (
            "Do not add Co-Authored-By trailers.",
            commit("Fix a"),
            bash("git commit -m 'Fix a' --trailer 'co-authored-by=Jo <j@x.example>'"),
            "commit message: expected no Co-authored-by, got co-authored-by",
        ),
        (
            "Every commit message must end with a Signed-off-by trailer.",
            bash("git commit -sm 'Fix a' && git commit --amend --no-edit && git commit -m \"$TEXT\""),
            commit("Fix the Signed-off-by: parser"),
            "commit message: expected a Signed-off-by trailer, got none",
        ),
        (
            "Add a `Ticket` trailer to every commit.",
            commit("Fix a\n\nTicket: 12"),
            commit("Fix a"),
            "commit message: expected a Ticket trailer, got none",
        ),
    ],
)
def test_a_rule_judges_the_command(rule, good, bad, feedback):
    checker = compile_checker(GUIDE + rule)
    assert checker(good).passed
    assert checker("Changes are committed, and all is well with the build.").passed
    assert checker(bad).feedback.startswith(feedback.rstrip(".")) and len(checker(bad).violations) == 1


def test_the_reply_is_the_message_if_the_prompt_asks_for_one():
    checker = compile_checker("Write a commit message for the diff.\n\nBe plain.\n\nFollow Conventional Commits.")
    assert checker("fix: close the file").passed
    assert checker("Which diff do you mean?").passed
    assert not checker("Close the file").passed


@pytest.mark.parametrize("command", ["git commit --amend --no-edit", "git commit -m \"Merge branch 'a'\""])
def test_a_message_that_git_writes_is_let_be(command):
    assert judge(conventional_commit, bash(command)).passed


def test_a_message_that_the_shell_fills_in_is_not_judged():
    verdict = judge(conventional_commit, bash('git commit -m "$MESSAGE"'))
    assert verdict.passed and verdict.unjudged


@pytest.mark.parametrize(
    "rule",
    [
        "Squash commits follow Conventional Commits.",
        "PR titles must follow Conventional Commits.",
        "We don't use Conventional Commits.",
        "Never remove the Co-Authored-By trailer from commits.",
        "Merge commits must have a Reviewed-by trailer.",
        "When pairing, add a Reviewed-by trailer.",
        "Include a YouTube trailer.",
    ],
)
def test_a_rule_on_only_some_commits_rejects_none(rule):
    turn = bash("git checkout -b a && git commit -m 'Fix a' -m 'Co-Authored-By: Jo <j@x.example>'")
    assert compile_checker(GUIDE + rule)(turn).passed


@pytest.mark.timeout(60)
@pytest.mark.parametrize("piece", ["\"$(cat <<'EOF'\n", "co-authored-by: ", "a(", " "])
def test_no_message_makes_a_check_hang(piece):
    checker = compile_checker("Use Conventional Commits.\n\nNo AI attribution in commits.")
    assert len(checker) == 2
    assert checker(bash(f"git commit -m 'fix: a' -m {piece * 3_000}")).passed
