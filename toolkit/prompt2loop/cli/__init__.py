"""The `prompt2loop` command. Results go to standard output, progress and errors to standard error."""

import io
import os
import sys
from collections.abc import Sequence

from prompt2loop.cli.arguments import parse_arguments
from prompt2loop.records import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a Windows pipe cannot take every character of a prompt
    given = parse_arguments(arguments)
    from prompt2loop.cli.commands import COMMANDS
    from prompt2loop.cli.printing import in_flags

    try:
        status = int(COMMANDS[given.command](given) or 0)
        sys.stdout.flush()
    except InputError as error:
        print(f"prompt2loop: {in_flags(str(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("prompt2loop: stopped. What was saved is kept.", file=sys.stderr)
        return 130
    except BrokenPipeError:  # as in `prompt2loop audit prompt.md | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    return status
