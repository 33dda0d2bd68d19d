"""Write tasks.jsonl: 60 synthetic customer emails, each with the one fact that a right reply passes on."""

import json
import random
from pathlib import Path

DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"]
TOWNS = ["Leeds", "Bristol", "Norwich", "Dundee", "Exeter", "Derby"]
BOOKS = ["the atlas", "my cookbook", "the poetry set", "the garden guide", "the chess book", "my dictionary"]
# The emails that customers send, the order system's note, and which value in the note the customer needs.
CASES = [
    (["Where is {book}? I ordered it last week.", "Still waiting for {book}. When will it come?"],
     "The parcel has shipped and arrives on {day}.", "day"),
    (["I sent back {book}. How much will I get back?", "Has my refund for {book} gone through?"],
     "A refund of ${amount} was paid today.", "amount"),
    (["I just opened {book} and the cover is torn. Really disappointed.", "Half the pages of {book} are wet!"],
     "A free replacement ships on {day}.", "day"),
    (["You charged me twice for {book}. Fix this please.", "Why are there two payments for {book} on my card?"],
     "The second charge of ${amount} has been reversed.", "amount"),
    (["The courier says I missed the delivery of {book}. What now?", "I was out when {book} came. Where is it?"],
     "The parcel is ready for collection at the {town} depot.", "town"),
    (["How long do I have to return {book}?", "I bought {book} by mistake. Can I still send it back?"],
     "The customer has {count} days left to return it.", "count"),
    (["Is {book} back in stock yet?", "My order for {book} says on hold. What does that mean?"],
     "The book is out of stock, and new copies are due on {day}.", "day"),
    (["Please cancel {book}, I found it elsewhere.", "I no longer need {book}. Can you stop the order?"],
     "The order is cancelled, and ${amount} goes back to the card.", "amount"),
    (["This is the third time I am writing about {book}. Terrible service.", "So {book} came a month late. Not good."],
     "We have given the customer the discount code {code}.", "code"),
    (["I moved house. Can you send {book} to my new address?", "Did you get my new address for {book}?"],
     "The address is updated, and the parcel now goes to {town}.", "town"),
]  # fmt: skip


def make_task(index, pick):
    emails, note, fact = CASES[index % len(CASES)]
    values = {
        "book": pick.choice(BOOKS),
        "day": pick.choice(DAYS),
        "town": pick.choice(TOWNS),
        "amount": f"{pick.randint(8, 70)}.{pick.choice([25, 49, 75, 99])}",
        "count": str(pick.randint(11, 28)),
        "code": f"READ{pick.randint(10, 99)}",
    }
    text = f"Customer email: {pick.choice(emails)}\n\nNote on order {pick.randint(10000, 99999)}: {note}"
    return {
        "id": f"support-{index + 1:02}",
        "input": text.format(**values),
        "expected": values[fact],
        "synthetic": True,
    }


if __name__ == "__main__":
    pick = random.Random(1)
    lines = [json.dumps(make_task(index, pick)) + "\n" for index in range(60)]
    Path(__file__).with_name("tasks.jsonl").write_text("".join(lines), encoding="utf-8")
