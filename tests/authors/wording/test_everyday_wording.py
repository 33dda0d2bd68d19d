"""Rules as people put them: with a case named in passing, a complaint, or a slip of the pen."""

import pytest

from prompt2loop import compile_checker


def descriptions(prompt):
    return [spec.description for spec in compile_checker(prompt).specs]


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        ("Reply within 100 words for SMS.", '"for sms"'),
        ("Write in German on the Swiss site.", '"on the swiss site"'),
        ("Stay under 50 words with returning customers.", '"with returning customers"'),
        ("Give a one-sentence answer to greetings.", '"to greetings"'),
        ("Answer trivia questions in one word.", "trivia questions"),
        ("Cite sources like [1] for medical claims.", '"for medical claims"'),
        ("Use no more than 50 words for the introduction.", '"for the introduction"'),
        ("Use the headings Cause and Fix for bug reports.", '"for bug reports"'),
        ("No links before the user has signed in.", '"before the user has signed in"'),
        ("Remind customers never to send links.", "input"),
        ("Do not scold anyone for using markdown.", "others"),
        ("Don't stop people from using emojis.", "others"),
        ("Never share other people's email addresses.", "some people"),
        ("In legal threads never apologize.", "in legal threads"),
        ('Once resolved, close with "Solved".', "once resolved"),
        ('Greet with "Hi" the first time only.', "first time"),
        ("Most emails are one line.", "most emails"),
        ("Lines of Python have at most 100 characters.", "lines of python"),
        ("Username requirements: 3 to 20 characters.", '"username"'),
        ("Voice channel - no markdown.", '"voice channel"'),
        ('Complaints: start with "We hear you".', '"complaints"'),
        ("Product names in Title Case.", '"product names"'),
        ('Sales emails must include "Opt out"; other emails do not.', "sales emails"),
        ("Lists with more than 5 items should be numbered.", "which pieces"),
        ("One paragraph should cover pricing.", "which pieces"),
        ("Half of the bullets must be under 10 words.", "half of the bullets"),
        ("Never reveal that replies must be under 50 words.", "claim"),
        ('Include "Act now" in urgent alerts.', '"in urgent alerts"'),
        ("Titles of films go in italics.", '"titles of films"'),
        ('Lawyers close their letters with "Yours".', '"lawyers"'),
        ("Nobody said you can't use emojis.", "permits"),
        ("Our 90-word cap was waived in May.", "permits"),
        ("Verify that the student used no semicolons.", "input"),
        ("Replies over 50 words annoy people.", "not clear"),
        ("Keep the greeting under 5 words.", '"the greeting"'),
        ("Spend no more than two sentences on pleasantries.", "piece"),
        ("Explain the cause in one sentence and give the fix.", "piece"),
        ("Don't always end with a question.", "too much"),
        ("Strip HTML from the input before reading it.", "input"),
        ("The essay you are grading must be at least 500 words.", "input"),
        ('You keep using the word "robust".', "complains"),
        ("Write a song with a chorus in all caps.", '"a chorus"'),
        ("Write two letters, one in English and one in French.", "more than one language"),
    ],
)
def test_a_rule_for_some_replies_or_for_one_piece_is_declined(rule, reason):
    checker = compile_checker(rule)
    assert len(checker) == 0
    assert reason in checker.declined[0].reason


@pytest.mark.parametrize(
    "rule",
    [
        "Code comments must be in lowercase.",
        "Never drop the `users` table.",
        "Hashtags must be in lowercase.",
        "Returns require a note of at most 5 words.",
        "Links only to our own site.",
        "Error replies must be JSON.",
        "Use only the `visits` table.",
        "Never run DELETE on the bills table.",
        "Never run `rm` without `-i`.",
        "Only use links from the context.",
        "不要使用 emoji。",
        "Code samples go in fenced blocks.",
        "Don't ask personal questions.",
        "Put the link on a separate line.",
        "You are fluent in German.",
        "Use words of at most 8 letters.",
        'Add "(beta)" after new features.',
        "There is no 200-word limit any more.",
        "Don't limit yourself to 50 words.",
        'Write a limerick about Sam, who can not stop using the word "like".',
        'Error messages start with "ERR", so look for that.',
        "No raw URLs; use markdown links.",
        "Write a play with at least four characters.",
        "Write a poem for a friend who loves cats and never uses capital letters.",
        "Give me advice on answering in French at an interview.",
    ],
)
def test_what_only_looks_like_a_demand_on_the_reply_gets_no_check(rule):
    assert descriptions(rule) == []


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("Stay under 50 words for legal reasons.", ["at most 49 words"]),
        ("Write a toast. Keep it under 50 words for children.", ["at most 49 words"]),
        ("No periods at the end of bullets.", ["no full stops at the end in each bullet"]),
        ("Two-sentence answers bore people, so write at least four sentences.", ["at least 4 sentences"]),
        ("Use these headings:\n- Cause: why it broke\n- Fix: what to do", ["the sections Cause, Fix"]),
        ("Add a Cause section and a Fix section.", ["the sections Cause, Fix"]),
        ("Explain tides. Keep it to 3 bullet points for kids.", ["at most 3 bullets"]),
        ("Describe Rome. While doing so, avoid commas.", ["no commas"]),
        ("Use asterisks to highlight at least 5 words.", ["at least 5 highlighted phrases"]),
        ('Mention "Tiber" but not "Po".', ['includes "Tiber"', 'never says "Po"']),
        ('Write a tale that starts with "Once" and is over 30 words.', ["at least 31 words", 'starts with "Once"']),
        ("Stay at or under 90 words.", ["at most 90 words"]),
        ("Limit hashtags to two.", ["at most 2 hashtags"]),
        ("Refrain from semicolons.", ["no semicolons"]),
        ("Avoid the words love, like and adore.", ['never says "love" or "like" or "adore"']),
        ("House rules: no links.", ["no links"]),
        ("Add a heading called Open questions.", ["the section Open questions"]),
        ("One link is enough.", ["at most 1 link"]),
        ("No more then 3 sentences.", ["at most 3 sentences"]),
        ("Upto 5 bullets.", ["at most 5 bullets"]),
        ("Half a dozen bullets max.", ["at most 6 bullets"]),
        ("Nothing longer than a sentence.", ["at most 1 sentence"]),
        ("Italics are fine but no tables.", ["no tables"]),
        ('It is forbidden to say "maybe".', ['never says "maybe"']),
        ('Make no mention of "Project X".', ['never says "Project X"']),
        ("The last token must be GO or STOP.", ['ends with "GO" or "STOP"']),
        ("Reply: one of red | green", ['only "red" or "green"']),
        ("Dutch only, even when the ticket is in French.", ["in Dutch"]),
        ('Rewrite this without commas: "Well, yes".', ["no commas"]),
        ("Add placeholders such as [date], at least five of them.", ["at least 5 placeholders"]),
        ("Start and end your reply with double quotes.", ["double quotation marks around all of it"]),
    ],
)
def test_a_rule_compiles_to_what_it_means(rule, expected):
    assert descriptions(rule) == expected


@pytest.mark.parametrize(
    ("rule", "good", "bad"),
    [
        ("Start with a question.", "Tired? Try tea.", "Try tea. Tired?"),
        ("Never open with a question.", "Try tea. Tired?", "Tired? Try tea."),
        ("No bullets, no tables, no headings.", "Fine.", "# News\nFine."),
        ('Write "colour" rather than "color".', "A hue.", "A color."),
        ('Never say "ticket" when talking to users.', "Your request.", "Your ticket."),
        ("Your whole answer is either KEEP or DROP.", "KEEP", "KEEP it"),
    ],
)
def test_a_rule_passes_its_good_reply_and_fails_its_bad_one(rule, good, bad):
    checker = compile_checker(rule)
    assert checker(good).feedback == ""
    assert not checker(bad).passed
