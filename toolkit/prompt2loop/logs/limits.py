"""How large a log may be. Each limit is far above real logs, and exists so that a damaged file is refused quickly."""

from prompt2loop.records import InputError

MEGABYTE = 1024 * 1024

RECORD_SIZE = 64 * MEGABYTE
NESTING = 200
DECOMPRESSED_SIZE = 20 * 1024 * MEGABYTE
# Deflate reaches about 1,000 to 1 on one repeated byte, and about 300 to 1 on one repeated record.
COMPRESSION_RATIO = 600
ANY_RATIO_UP_TO = 32 * MEGABYTE
BROKEN_BEFORE_FIRST_RUN = 10_000


def check_record_size(size: int, where: str) -> None:
    if size > RECORD_SIZE:
        raise InputError(
            f"{where}: one record is larger than the limit of {RECORD_SIZE // MEGABYTE} MB. "
            "Remove it, or save the log as JSON Lines with one call a line."
        )


def check_expansion(packed: int, unpacked: int, name: str) -> None:
    if unpacked > DECOMPRESSED_SIZE:
        limit = f"{DECOMPRESSED_SIZE // MEGABYTE // 1024} GB"
    elif unpacked > max(ANY_RATIO_UP_TO, packed * COMPRESSION_RATIO):
        limit = f"{COMPRESSION_RATIO} times its size"
    else:
        return
    raise InputError(f"{name} decompresses to more than the limit of {limit}. If it is a log, unpack it and read that.")
