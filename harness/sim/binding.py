"""Joins a scheduler to a loop from kernels.py."""

import functools
from collections.abc import Callable
from typing import Any

from harness.catalogue.schedulers import Scheduler
from harness.compiler.link import link
from harness.compiler.native import compiled, failing_statement
from harness.compiler.subset import check
from harness.errors import InputError
from harness.records.runs import BASE_SEED
from harness.sim import kernels


def bound(kernel: Callable[..., Any], scheduler: Scheduler) -> Callable[..., Any]:
    if scheduler.module is None:
        raise InputError(f"{scheduler.name} is JavaScript, so it runs only in the browser")
    functions: dict[Callable[..., Any], Callable[..., Any]] = {
        kernels.decide: scheduler.module.decide
    }
    if idle := scheduler.idle_step():
        functions[kernels.idle] = idle
    if scheduler.path is None:
        return compiled(kernel, functions)
    scheduler.start(BASE_SEED)  # refuses a state or a global that cannot be compiled
    for function in functions.values():
        _check_subset(function)
    return functools.partial(_blaming, scheduler, compiled(kernel, functions, checked=True))


@functools.cache
def _check_subset(function: Callable[..., Any]) -> None:
    check(link({"entry": function}))


def _blaming(scheduler: Scheduler, kernel: Callable[..., Any], *arguments: Any) -> Any:
    from numba.core.errors import NumbaError

    try:
        return kernel(*arguments)
    except (ArithmeticError, IndexError, TypeError, ValueError) as error:
        raise InputError(f"{scheduler.name} failed: {error}") from None
    except NumbaError as error:
        lines = [line.strip() for line in str(error).splitlines()]
        reason = " ".join([s for s in lines if s and not s.startswith("Failed in")][:2])
        raise InputError(
            f"{scheduler.name} does not compile at `{failing_statement(error) or 'decide'}` "
            f"(indices, range bounds and bits must be int): {reason}"
        ) from None
