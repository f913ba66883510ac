"""Compares a unit's new translation with the outdated one that it is to replace."""

from collections.abc import Sequence

from para_bot.quality.score import PENALTIES, score
from para_bot.state.model import UnitRecord
from para_bot.sync.plan.model import Policy
from para_bot.translate.queries import Answer


def is_worse(
    source: str, old_text: str, old: UnitRecord, new: UnitRecord, answers: Sequence[Answer], policy: Policy
) -> bool:
    """Return whether the `new` text, made of `answers`, is worse. If they are alike, it is not.

    Meaning counts first. Then today's rules read both texts.
    """
    # A model's confidence is known only while it writes. If the old text's risk lacks that, as where the
    # judge read it later, the new text's confidence must not count either.
    has_own_risk = old.judged and old.risk and not old.judged_alone
    is_doubted = new.in_doubt if has_own_risk else any(answer.judge_doubts for answer in answers)
    if is_doubted and not old.in_doubt:
        return True
    if old.in_doubt and new.judged and not is_doubted:
        return False
    if old_text and new.text:
        old_points, new_points = (score(policy.check(source, text)) for text in (old_text, new.text))
    else:  # a plural has no one text, so what the rules found as each was written must do
        old_points, new_points = (each.score + PENALTIES["major"] * each.in_doubt for each in (old, new))
    if old_points != new_points:
        return new_points < old_points
    return bool(is_doubted and has_own_risk and new.risk > old.risk)
