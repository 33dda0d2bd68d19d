def says_ok(output):
    return None if output == "ok" else f"expected ok, got {output}"
