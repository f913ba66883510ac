"""Starts the run that goes on from one that ran out of time."""

from msgspec.structs import replace

from para_bot.forge.base import Chain, CiJob, Forge, ForgeError
from para_bot.translate.budget import Budget

MOST_RUNS = 100  # in one chain, whatever progress they report


def start_next_run(forge: Forge, job: CiJob, budget: Budget, chain: Chain, *, has_progress: bool) -> None:
    """Start the next run if this one stopped for time alone and got somewhere, or else say why not.

    A limit on tokens is one on cost, so a chain of runs shares it, and ends when it is reached.
    """
    if budget.cancelled or not budget.stopped:
        return
    if budget.is_out_of_tokens:
        job.note(
            "No further run is started, since `limits.tokens` is spent. Any later run goes on from here."
        )
    elif not has_progress:
        job.alert(
            "warning", "No further run is started, since this one finished nothing. Raise `limits.minutes`."
        )
    elif chain.runs + 1 >= MOST_RUNS:
        job.alert(
            "warning", f"No further run is started after {MOST_RUNS} in a row. Run the workflow by hand."
        )
    else:
        try:
            forge.start_run(replace(chain, runs=chain.runs + 1, tokens=budget.spent))
            job.note("Time is up, so the next run was started. It goes on from here.")
        except ForgeError as error:
            job.alert("warning", f"Work is left, and the next run could not be started. {error}")
