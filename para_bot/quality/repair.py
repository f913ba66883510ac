"""Slips that code can mend, so that no request is spent on them."""


def repair(source: str, reply: str, target_lang: str) -> str:
    return " ".join(reply.split())
