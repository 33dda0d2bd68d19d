"""Small coding tasks. They are synthetic: a model wrote them for this benchmark."""

from typing import NamedTuple


class CodingTask(NamedTuple):
    name: str
    parameters: str
    wanted: str
    tested: dict[str, object]  # arguments, and the result that the loop's tests expect
    held_out: dict[str, object]  # the same, for tests that the loop never runs
    reference: str  # an expression that solves it, to show that the tests can be passed

    @property
    def request(self) -> str:
        return f"Write a Python function {self.name}({self.parameters}) that returns {self.wanted}."

    @property
    def solution(self) -> str:
        return f"def {self.name}({self.parameters}):\n    return {self.reference}\n"

    def tests(self, cases: dict[str, object]) -> str:
        lines = [f"    assert {self.name}({arguments}) == {result!r}" for arguments, result in cases.items()]
        return "\n".join([f"from solution import {self.name}\n\n\ndef test_{self.name}():", *lines, ""])


TASKS = [
    CodingTask(
        "clamp", "x, low, high", "x limited to the range from low to high",
        {"5, 0, 3": 3, "-1, 0, 3": 0, "2, 0, 3": 2}, {"7, 7, 9": 7, "-4, -9, -5": -5},
        "max(low, min(x, high))",
    ),
    CodingTask(
        "count_vowels", "text", "how many of the letters a, e, i, o and u are in text, in either case",
        {"'banana'": 3, "'APPLE'": 2, "''": 0}, {"'Rhythm'": 0, "'Our Idea'": 5},
        "sum(c in 'aeiou' for c in text.lower())",
    ),
    CodingTask(
        "reverse_words", "text", "the words of text in reverse order, joined by single spaces",
        {"'a b c'": "c b a", "' red  fox '": "fox red"}, {"'one'": "one", "''": ""},
        "' '.join(reversed(text.split()))",
    ),
    CodingTask(
        "unique", "items", "a list of the items without repeats, in the order of their first appearance",
        {"[3, 1, 3, 2, 1]": [3, 1, 2], "[]": []}, {"[9, 9, 4, 7, 4]": [9, 4, 7]},
        "list(dict.fromkeys(items))",
    ),
    CodingTask(
        "mean", "numbers", "the average of a list of numbers, or 0 if the list is empty",
        {"[1, 2, 6]": 3, "[]": 0}, {"[1, 2]": 1.5, "[-4]": -4},
        "sum(numbers) / len(numbers) if numbers else 0",
    ),
    CodingTask(
        "is_leap", "year", "whether year is a leap year",
        {"2024": True, "1900": False, "2000": True}, {"2023": False, "2100": False, "2400": True},
        "year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)",
    ),
    CodingTask(
        "digit_sum", "n", "the sum of the digits of an integer, which may be negative",
        {"123": 6, "-45": 9, "0": 0}, {"9009": 18, "-7": 7},
        "sum(map(int, str(abs(n))))",
    ),
    CodingTask(
        "chunks", "items, size", "a list of lists: items cut into pieces of the given size, the last maybe shorter",
        {"[1, 2, 3], 2": [[1, 2], [3]], "[], 2": []}, {"[1, 2, 3], 3": [[1, 2, 3]], "[5, 6], 1": [[5], [6]]},
        "[items[i : i + size] for i in range(0, len(items), size)]",
    ),
    CodingTask(
        "initials", "name", "the first letter of each word of name, in capitals, as one string",
        {"'red panda'": "RP", "'Otter'": "O"}, {"'big grey owl'": "BGO", "''": ""},
        "''.join(word[0] for word in name.split()).upper()",
    ),
    CodingTask(
        "second_largest", "numbers", "the second largest distinct value in a list, or None if there is none",
        {"[1, 5, 3]": 3, "[4, 4, 2]": 2, "[7]": None}, {"[2, 2]": None, "[-1, -3, -2]": -2},
        "(sorted(set(numbers))[-2:-1] or [None])[0]",
    ),
    CodingTask(
        "running_total", "numbers", "a list of the cumulative sums of numbers",
        {"[1, 2, 3]": [1, 3, 6], "[]": []}, {"[5, -5, 2]": [5, 0, 2]},
        "[sum(numbers[: i + 1]) for i in range(len(numbers))]",
    ),
    CodingTask(
        "clock", "seconds", "a number of seconds as a string M:SS",
        {"65": "1:05", "0": "0:00"}, {"600": "10:00", "59": "0:59"},
        "f'{seconds // 60}:{seconds % 60:02}'",
    ),
    CodingTask(
        "word_counts", "text", "a dict from each lower-cased word of text to how often it appears",
        {"'a b A'": {"a": 2, "b": 1}, "''": {}}, {"'Go go GO'": {"go": 3}},
        "{word: text.lower().split().count(word) for word in text.lower().split()}",
    ),
    CodingTask(
        "rotate", "items, k", "the list rotated to the left by k places, where k may exceed its length",
        {"[1, 2, 3], 1": [2, 3, 1], "[1, 2, 3], 5": [3, 1, 2]}, {"[1, 2], 0": [1, 2], "[4, 5, 6, 7], 6": [6, 7, 4, 5]},
        "items[k % len(items) :] + items[: k % len(items)]",
    ),
    CodingTask(
        "is_anagram", "a, b", "whether two words have the same letters, ignoring case",
        {"'Tea', 'eat'": True, "'aab', 'abb'": False}, {"'NIGHT', 'thing'": True, "'a', 'aa'": False},
        "sorted(a.lower()) == sorted(b.lower())",
    ),
    CodingTask(
        "snake_case", "name", "a camelCase name in snake_case",
        {"'userId'": "user_id", "'name'": "name"}, {"'maxRetryCount'": "max_retry_count"},
        "''.join('_' + c.lower() if c.isupper() else c for c in name)",
    ),
]  # fmt: skip
