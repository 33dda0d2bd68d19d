"""Write tasks.jsonl: 60 synthetic questions, each with a query that gives the right rows from database.sql."""

import json
import random
from pathlib import Path

QUESTIONS = [
    ("How many products are in the '{category}' category?",
     "SELECT COUNT(*) FROM products WHERE category = '{category}'"),
    ("List the names of products with a price above {price}.", "SELECT name FROM products WHERE price > {price}"),
    ("What is the average price of products in the '{category}' category?",
     "SELECT AVG(price) FROM products WHERE category = '{category}'"),
    ("Which products have a stock below {stock}? Give their names.", "SELECT name FROM products WHERE stock < {stock}"),
    ("What is the price of the product with id {id}?", "SELECT price FROM products WHERE id = {id}"),
    ("Show the names of the {top} most expensive products.",
     "SELECT name FROM products ORDER BY price DESC LIMIT {top}"),
    ("How many orders have the status '{status}'?", "SELECT COUNT(*) FROM orders WHERE status = '{status}'"),
    ("What is the sum of the totals of all orders in the year {year}?",
     "SELECT SUM(total) FROM orders WHERE year = {year}"),
    ("Show the ids of orders with a total above {total}.", "SELECT id FROM orders WHERE total > {total}"),
    ("What is the status of order {id}?", "SELECT status FROM orders WHERE id = {id}"),
    ("What was the largest order total in {year}?", "SELECT MAX(total) FROM orders WHERE year = {year}"),
    ("How many customers are in the city '{city}'?", "SELECT COUNT(*) FROM accounts WHERE city = '{city}'"),
    ("List the names of customers in '{city}' on the '{plan}' plan.",
     "SELECT name FROM accounts WHERE city = '{city}' AND plan = '{plan}'"),
    ("Which city is the customer with id {id} in?", "SELECT city FROM accounts WHERE id = {id}"),
    ("Which plan is the customer named 'Company {id}' on?", "SELECT plan FROM accounts WHERE name = 'Company {id}'"),
]  # fmt: skip


def draw_values(pick):
    return {
        "category": pick.choice(["tools", "garden", "kitchen", "toys"]),
        "status": pick.choice(["shipped", "pending", "cancelled", "returned"]),
        "city": pick.choice(["Paris", "Lisbon", "Oslo", "Vienna"]),
        "plan": pick.choice(["free", "pro", "team"]),
        "price": pick.randrange(50, 180, 10),
        "stock": pick.randrange(10, 60, 5),
        "total": pick.randrange(500, 880, 20),
        "year": pick.randint(2022, 2025),
        "top": pick.randint(3, 9),
        "id": pick.randint(1, 45),
    }


def make_tasks(pick, count=60):
    queries = {}
    while len(queries) < count:
        question, query = QUESTIONS[len(queries) % len(QUESTIONS)]
        values = draw_values(pick)
        queries.setdefault(question.format(**values), query.format(**values))
    return [
        {"id": f"sql-{number:02}", "input": question, "expected": query, "synthetic": True}
        for number, (question, query) in enumerate(queries.items(), 1)
    ]


if __name__ == "__main__":
    lines = [json.dumps(task) + "\n" for task in make_tasks(random.Random(1))]
    Path(__file__).with_name("tasks.jsonl").write_text("".join(lines), encoding="utf-8")
