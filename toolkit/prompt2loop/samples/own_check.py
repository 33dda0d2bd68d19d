"""The check that the sql sample adds to its generated checker, as a team would add one of its own."""

import inspect

from prompt2loop.checks.runtime import NotApplicable, Reply


def query_runs(reply: Reply) -> str | None:
    """Have SQLite plan the query against the real tables."""
    import sqlite3
    from contextlib import closing

    tables = """
        CREATE TABLE products (id, name, category, price, stock);
        CREATE TABLE orders (id, status, total, year);
        CREATE TABLE accounts (id, name, city, plan);
    """
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(tables)
        try:
            database.execute(f"EXPLAIN {reply.text}")
        except (sqlite3.Error, ValueError) as error:
            if not str(error).startswith("no such"):
                raise NotApplicable from None  # other checks report what is not SQL at all
            return str(error)
    return None


def add_query_runs(source: str) -> str:
    opening = "CHECKS: list[Check] = ["
    functions, _, checks = source.partition(f"\n{opening}")
    entry = '\n    Check("query_runs", "", query_runs),'
    return f"{functions}\n{inspect.getsource(query_runs)}\n\n{opening}{entry}{checks}"
