"""Let `pickle.load` find the classes that earlier releases stored, and bring them up to date."""

import sys
from functools import partial
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

from ..core.results import Call

# Where a module's classes are now, or one class. Each is named by a pickle in `tests/released`.
MOVED = {
    "bandits.engine:Trace": "bandits.results:BanditTrace",
    "check.averages": "check.language.averages",
    "check.citations": "check.kernel.citations",
    "check.claims": "check.front.claims",
    "check.errors": "check.language.errors",
    "check.facts": "check.front.facts",
    "check.proof": "check.kernel.rules",
    "check.rules": "check.kernel.rules",
    "check.terms": "check.language.terms",
    "check.typeset": "check.display.typeset",
    "conjectures": "api.conjectures",
    "discounted.engine:DiscountedRuns": "discounted.mistakes:DiscountedRuns",
    "discounted.engine:Trace": "discounted.results:DiscountedTrace",
    "discounted.mdp": "discounted.problems",
    "episodic.engine:Trace": "episodic.results:EpisodicTrace",
    "episodic.mdp": "episodic.problems",
    "report": "core.report",
    "results": "core.results",
    "solving": "mdps.solution",
    "workers": "running.workers",
}


def _restore_runs(runs: Any, state: dict[str, Any]) -> None:
    """Version 0.1 kept the call in a job."""
    job = state.pop("_job")
    runs.__setstate__(state)
    runs._remember(Call(job.problem, job.agent, job.seed, workers=job.workers))


def _restore_statement(statement: Any, state: dict[str, Any]) -> None:
    """Version 0.1 kept a refutation as (point, left, right)."""
    if type(found := state["_refutation"]) is tuple:
        state["_refutation"] = _class("check.typeset", "Refutation")(found[0], found[1:])
    vars(statement).update(state)


RESTORERS = {"DiscountedRuns": _restore_runs, "Statement": _restore_statement}


def _class(module: str, name: str) -> Any:
    place = MOVED.get(f"{module}:{name}") or (module in MOVED and f"{MOVED[module]}:{name}")
    if not (place and name[0].isupper()):  # Looking for `__file__`, say, must not load sympy.
        raise AttributeError(f"module 'regretbook.{module}' has no attribute {name!r}")
    kind = resolve_name(f"regretbook.{place}")

    def restore(thing: Any, state: dict[str, Any]) -> None:
        object.__setattr__(thing, "__class__", kind)
        RESTORERS[name](thing, state)

    return type(name, (kind,), {"__setstate__": restore}) if name in RESTORERS else kind


def find_moved_classes() -> None:
    """Call this once the package is imported, so that no stand-in hides a module that exists."""
    for module in {place.partition(":")[0] for place in MOVED}:
        path = f"regretbook.{module}"
        vars(sys.modules.setdefault(path, ModuleType(path)))["__getattr__"] = partial(
            _class, module
        )
