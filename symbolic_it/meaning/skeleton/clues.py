"""What the spelling of a formula shows about its parts."""

from __future__ import annotations

from collections.abc import Iterator

from symbolic_it.meaning.skeleton import runs
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.tree import (
    Command,
    Number,
    Row,
    Run,
    Scripted,
    Syntax,
    head_name,
    is_sign,
    items_of,
    letters_in,
    run_of,
    unbraced,
)


def whole_number(tree: Syntax) -> int | None:
    """The value of `3 - 1`."""
    total, sign = 0, 1
    for item in items_of(unbraced(tree, "(")):
        if is_sign(item, "+", "-"):
            sign = -1 if is_sign(item, "-") else 1
        elif isinstance(item, Number) and item.digits.lstrip("-").isdigit() and sign:
            total, sign = total + sign * int(item.digits), 0
        else:
            return None
    return total


def with_sums_done(tree: Syntax) -> Syntax:
    """`x_2` for `x_{1 + 1}`."""
    if isinstance(tree, Run) and (value := whole_number(tree)) is not None:
        return Number(str(value))
    return tree.map(with_sums_done)


def is_column_of_counts(matrix: Command) -> bool:
    """A binomial coefficient that is set as an array."""
    return len(matrix.args) == 2 and all(
        letters_in(row) and set(letters_in(row)) <= set("nmNikdr") and not row.has(Row, Scripted) for row in matrix.args
    )


def moving_parts(tree: Syntax) -> Iterator[Syntax]:
    r"""The `a` of `\partial a / \partial w`: what has a derivative of its own is no constant."""
    for command in tree.find(Command):
        if (found := runs.quotient_of_differentials(command)) and found[0]:
            yield run_of(found[0])
    for run in tree.find(Run):
        for k, item in enumerate(run.items[:-1]):
            if head_name(item) == r"\nabla" or (runs.quotient_of_differentials(item) or [True])[0] == ():
                yield from (run.items[k + 1], run_of(run.items[k + 1 : k + 3]))


def averaged_letters(tree: Syntax) -> Iterator[str]:
    for run in tree.find(Run):
        for head, after in zip(run.items, run.items[1:], strict=False):
            if v.measure_letter(head_name(head)) in runs.MOMENTS:
                yield from (name for name in letters_in(after) if v.measure_letter(name) not in runs.MOMENTS)
