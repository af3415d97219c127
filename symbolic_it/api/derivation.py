"""`Derivation`: the lines that go on a board, each proved as it is written."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Self, get_args

from symbolic_it.api.drafts import Checker, DerivationError, Draft, DraftChain, Lemma, as_stated, conclusion, overall
from symbolic_it.api.evaluating import as_example
from symbolic_it.api.sources import Source, as_list, read_as_written, read_terms, require_text
from symbolic_it.core.binding import expand_definitions, free_vars, substitute
from symbolic_it.core.chain import Case, Chain, Disproof, Fact, FigureName, Part, Prose, Worked
from symbolic_it.core.claims import MIRRORED, Claim, Definition, Op, Relation
from symbolic_it.core.results import Verdict
from symbolic_it.core.terms import Num, Prop, Sort, Term, Var
from symbolic_it.refute.tables import key
from symbolic_it.render.chain import Format, for_notebook, render
from symbolic_it.render.latex import latex

if TYPE_CHECKING:
    from symbolic_it.symbolic.views import DerivationView

PLACEHOLDER = r"\square"


class Derivation:
    r"""A chain of lines with reasons. Formulas are LaTeX or SymPy; in prose and reasons, `$...$` holds LaTeX.

    Each method that adds something returns the derivation. If that is not proved, it raises a `DerivationError` and
    leaves the derivation as it was.

    >>> d = Derivation(r"\ln(ab)", assume=["a > 0", "b > 0"]).eq(r"\ln a + \ln b", "log of a product")
    >>> d.numbers({"a": 1, "b": 1})
    [(0.0, 0.0)]
    """

    def __init__(
        self,
        start: Source | None = None,
        *,
        assume: Source | Iterable[Source] = (),
        title: str = "",
        motivation: str = "",
        figure: FigureName | None = None,
        timeout: float = 120,
    ) -> None:
        require_text(title=title, motivation=motivation)
        if not timeout > 0:
            raise ValueError(f"the timeout must be a positive number of seconds, not {timeout}")
        if figure is not None and figure not in get_args(FigureName):
            raise ValueError(f"there is no figure {figure!r}; the figures are {', '.join(get_args(FigureName))}")
        self._record = Worked(parts=(), title=title, motivation=motivation, figure=figure)
        self._checker = Checker(timeout)
        self._drafts = [Draft(tuple(as_list(assume)))]  # the main line of argument, and then the cases
        self._cited: list[Lemma] = []
        self._statement: Claim | None = None
        self._in_general = True  # false for a statement that only a counterexample backs
        if start is not None:
            self.start(start)

    # Lines

    def start(self, expression: Source) -> Self:
        """Begin another chain."""
        return self._commit(self._drafts[-1].adding(DraftChain((expression,))))

    def eq(self, line: Source, reason: str) -> Self:
        """Add a line that equals the last one."""
        return self._link("=", line, reason)

    def le(self, line: Source, reason: str) -> Self:
        return self._link("<=", line, reason)

    def lt(self, line: Source, reason: str) -> Self:
        return self._link("<", line, reason)

    def ge(self, line: Source, reason: str) -> Self:
        return self._link(">=", line, reason)

    def gt(self, line: Source, reason: str) -> Self:
        return self._link(">", line, reason)

    def move(self, name: str, *, at: Source | None = None, to: Source | None = None, reason: str | None = None) -> Self:
        """Add the line that a named move gives: wherever it fits, or inside the part `at`, or the one equal to `to`."""
        from symbolic_it.moves.table import MoveError, apply_move

        draft, extra = self._drafts[-1], [source for source in (at, to) if source is not None]
        self._open_chain()
        earlier = self._lemmas(replace(draft, items=draft.items[:-1]))
        widened = draft.adding(DraftChain(tuple(extra), (("=", ""),) * (len(extra) - 1))) if extra else draft
        hints = list(widened.chains[-1].terms) if extra else []
        applied = partial(
            apply_move,
            name,
            widened.chains[len(draft.chains) - 1].terms[-1],
            at=None if at is None else hints[0],
            to=None if to is None else hints[-1],
        )
        try:
            op, term, usual = applied(widened.hypotheses)
        except MoveError:  # what was shown before comes second, or `substitute` would lead back to it
            op, term, usual = applied((*widened.hypotheses, *(lemma.statement for lemma in earlier)))
        return self._link(op, term if to is None else to, reason or usual)

    def both_sides(self, operation: str | Callable[[Any], Any], reason: str) -> Self:
        r"""Begin a chain with what an operation makes of the two ends of the last one; the sign turns if it must.

        The operation is LaTeX with `\square` for the side, or a function of a SymPy expression.
        """
        require_text(reason=reason)
        draft = self._drafts[-1]
        if not draft.chains or not draft.chains[-1].lines:
            raise ValueError("there is no relation yet to apply an operation to")
        known = conclusion(draft.chains[-1])
        sides = tuple(_applied(operation, side) for side in (known.lhs, known.rhs))
        failures = []
        for op in dict.fromkeys([known.op, MIRRORED[known.op]]):
            try:
                return self._commit(draft.adding(DraftChain(sides, ((op, reason),), reason)))
            except DerivationError as error:
                failures.append(error)
        raise failures[0]

    # Other parts

    def say(self, prose: str) -> Self:
        """Add a sentence or a paragraph. Nothing in it is checked."""
        require_text(prose=prose)
        return self._commit(self._drafts[-1].adding(Prose(prose)))

    def fact(self, claim: Source, reason: str) -> Self:
        """Add a statement that is no chain, such as an equality case."""
        require_text(reason=reason)
        draft = self._drafts[-1]
        proved, result = self._checker.prove("the fact", read_as_written(claim, draft.assume), self._lemmas(draft))
        stated = as_stated(proved, draft.assume)
        self._note(result.provided)
        draft = replace(draft, of_facts=(*draft.of_facts, *stated.hypotheses))
        return self._commit(draft.adding(Fact(stated.goal, reason)))

    def disprove(self, claim: Source) -> Self:
        """Add a relation that does not always hold, with a counterexample that is found for it."""
        from symbolic_it.decide.verdict import decide_readings

        readings = read_as_written(claim, self._drafts[-1].assume)
        number, result = decide_readings(readings, timeout=self._checker.timeout)
        goal = readings[number].goal
        if result.counterexample is None or not isinstance(goal, Relation):
            raise DerivationError("the relation to disprove", goal, result)
        return self._commit(self._drafts[-1].adding(Disproof(goal, result.counterexample)))

    def case(self, title: str, assume: Source | Iterable[Source] = ()) -> Self:
        """Begin a part under further hypotheses, which last until the next case."""
        require_text(title=title)
        self._drafts.append(Draft((*self._drafts[0].assume, *as_list(assume)), title))
        return self

    def cite(self, lemma: Derivation, where: Mapping[str, Source] | None = None) -> Self:
        """Let later lines use the statement of `lemma`, with the values `where` for its letters.

        Its hypotheses must follow from those of this derivation.
        """
        if not isinstance(lemma, Derivation):
            raise TypeError(f"cite takes a Derivation, not {type(lemma).__name__}; `see` refers to a result by name")
        known, where = lemma._concluded(), dict(where or {})
        if known is None or not lemma._in_general:
            raise ValueError("only a derivation that proves a statement can be cited")
        definitions = [prop for prop in known.hypotheses if isinstance(prop, Definition)]
        props = [expand_definitions(p, definitions) for p in (known.goal, *known.hypotheses) if p not in definitions]
        letters = {key(var.name): var for prop in props for var in free_vars(prop)}
        if unknown := [name for name in where if key(name) not in letters]:
            raise ValueError(f"the cited statement has no letter {unknown[0]}; it has {', '.join(sorted(letters))}")
        # Reading the lemma's own sides too makes the letters that it shares with this derivation the same ones.
        main = self._drafts[0]
        values, hypotheses = read_terms(
            [*where.values(), *(t for chain in main.chains for t in chain.terms)], main.assume
        )
        instance = {letters[key(name)]: value for name, value in zip(where, values, strict=False)}
        for var, value in instance.items():
            _require_sort(var, value)
        statement, *premises = (substitute(prop, instance) for prop in props)
        provided: list[str] = []
        for premise in premises:
            if premise not in hypotheses:
                claim = Claim(premise, hypotheses)
                provided += self._checker.prove("a hypothesis of the cited lemma", [claim], self._cited)[1].provided
        at = ", ".join(f"{var.name} = {latex(value)}" for var, value in instance.items())
        for condition in lemma._provided():
            provided.append(rf"{condition} \text{{ at }} {at}" if at else condition)
            if known_as := lemma._checker.conditions.get(condition):
                self._checker.conditions[provided[-1]] = substitute(known_as, instance)
        self._cited.append(Lemma(statement, tuple(provided), cited=True))
        name = lemma._record.name or lemma._record.title
        return self.see(name) if name else self

    def see(self, *names: str) -> Self:
        """Point the reader to the results that the reasons name. Unlike `cite`, this lends the proofs nothing."""
        for name in names:
            require_text(name=name)
        self._record = replace(self._record, cites=tuple(dict.fromkeys((*self._record.cites, *names))))
        return self

    def conclude(self, statement: Source) -> Self:
        r"""Set the statement at the head, which is otherwise the conclusion of the last chain outside the cases.

        It is proved under the derivation's own hypotheses. `a \ne b` is taken as "not equal in general".
        """
        from symbolic_it.decide.verdict import decide

        main = self._drafts[0]
        readings = read_as_written(statement, main.assume)
        claim = readings[0]
        if isinstance(claim.goal, Relation) and claim.goal.op == "!=":
            equality = replace(claim, goal=replace(claim.goal, op="="))
            if decide(equality, timeout=self._checker.timeout).verdict in (Verdict.REFUTED, Verdict.CONDITIONAL):
                self._statement, self._in_general = claim, False
                return self
        proved, result = self._checker.prove("the statement", readings, self._lemmas(main))
        self._statement, self._in_general = as_stated(proved, main.assume), True
        self._record = replace(self._record, rests_on_lines=proved in self._checker.helped)
        self._note(result.provided)
        return self

    def named(self, name: str, title: str = "", topic: str = "") -> Self:
        """Set the name that `show` and `handout` know it by."""
        self._record = replace(self._record, name=name, title=title or self._record.title, topic=topic)
        return self

    # Numbers

    def example(self, values: Mapping[Any, Any], base: Any = 2) -> Self:
        """Set the numeric example of the current case, or of the whole. `values` are as for `evaluate`."""
        draft = replace(self._drafts[-1], example=as_example(values, base))
        draft.numbered(draft.example)
        self._drafts[-1] = draft
        return self

    def numbers(self, values: Mapping[Any, Any], base: Any = 2, case: str | None = None) -> list[tuple[float, ...]]:
        """The value of every line, chain by chain, outside the cases or in the one with the title `case`."""
        for draft in self._drafts:
            if draft.title == case:
                return [part.values for part in draft.numbered(as_example(values, base)) if isinstance(part, Chain)]
        raise ValueError(f"there is no case {case!r}")

    # Output

    @property
    def worked(self) -> Worked:
        """The derivation as plain records."""
        main, *cases = self._drafts
        statement = self._concluded()
        shared = _distinct([*main.hypotheses, *main.of_facts, *(statement.hypotheses if statement else ())])
        parts: list[Part] = list(main.numbered(main.example))
        for case in cases:
            stated = _distinct([*case.hypotheses, *case.of_facts])
            own = tuple(prop for shown, prop in stated.items() if shown not in shared)
            # The main example serves a case that assumes nothing more.
            example = case.example or (main.example if case.assume == main.assume else None)
            parts += [Case(case.title or "", own, case.example), *case.numbered(example)]
        return replace(
            self._record,
            parts=tuple(parts),
            statement=statement.goal if statement else None,
            hypotheses=tuple(prop for prop in shared.values() if not isinstance(prop, Definition)),
            definitions=tuple(prop for prop in shared.values() if isinstance(prop, Definition)),
            provided=self._provided(),
            example=main.example,
        )

    @property
    def sympy(self) -> DerivationView:
        """The statement, the lines and the conditions as SymPy objects."""
        from symbolic_it.symbolic.views import DerivationView  # late: text alone does not pay for SymPy

        worked, known = self.worked, self._checker.conditions
        return DerivationView(worked, [known[shown] for shown in worked.provided if shown in known])

    def render(self, format: Format = "text") -> str:
        return render(self.worked, format)

    def __repr__(self) -> str:
        return self.render()

    def _repr_markdown_(self) -> str:
        return for_notebook(self.worked)

    def _open_chain(self) -> DraftChain:
        items = self._drafts[-1].items
        if not items or not isinstance(items[-1], DraftChain):
            raise ValueError("there is no chain to add a line to: call start first")
        return items[-1]

    def _link(self, op: Op, line: Source, reason: str) -> Self:
        require_text(reason=reason)
        chain, draft = self._open_chain(), self._drafts[-1]
        overall([op, *(earlier for earlier, _ in chain.links)])
        longer = replace(chain, sources=(*chain.sources, line), links=(*chain.links, (op, reason)))
        return self._commit(replace(draft, items=(*draft.items[:-1], longer)))

    def _commit(self, draft: Draft) -> Self:
        self._checker.check_draft(draft, self._inherited(draft))
        self._drafts[-1] = draft
        return self

    def _inherited(self, draft: Draft) -> list[Lemma]:
        return self._cited if draft.title is None else self._lemmas(self._drafts[0])

    def _lemmas(self, draft: Draft) -> list[Lemma]:
        inherited = self._inherited(draft)
        return [*inherited, *self._checker.check_draft(draft, inherited)]

    def _note(self, provided: Iterable[str]) -> None:
        self._record = replace(self._record, provided=(*self._record.provided, *provided))

    def _provided(self) -> tuple[str, ...]:
        chains = [lemma for draft in self._drafts for lemma in self._checker.check_draft(draft, self._inherited(draft))]
        return tuple(dict.fromkeys(sum((lemma.provided for lemma in chains), self._record.provided)))

    def _concluded(self) -> Claim | None:
        main = self._drafts[0]
        if self._statement is None and (chains := [chain for chain in main.chains if chain.lines]):
            return Claim(conclusion(chains[-1]), main.hypotheses)
        return self._statement


def _distinct(props: Iterable[Prop]) -> dict[str, Prop]:
    found: dict[str, Prop] = {}
    for prop in props:
        found.setdefault(latex(prop), prop)
    return found


def _require_sort(var: Var, value: Term) -> None:
    """Only a real letter may take any term."""
    if var.sort is Sort.REAL or (isinstance(value, Var) and value.sort == var.sort):
        return
    whole = isinstance(value, Num) and value.value.denominator == 1
    if not (
        whole and isinstance(value, Num) and (var.sort is Sort.INTEGER or (var.sort is Sort.COUNT and value.value > 0))
    ):
        raise ValueError(f"{var.name} is no real number in the cited statement, and {latex(value)} is not of its kind")


def _applied(operation: str | Callable[[Any], Any], side: Term) -> Source:
    if isinstance(operation, str):
        if PLACEHOLDER not in operation:
            raise ValueError(f"write {PLACEHOLDER} where each side goes in the operation")
        return operation.replace(PLACEHOLDER, rf"\left({latex(side)}\right)")
    import sympy

    hole = sympy.Dummy("square")
    (template, letter), _ = read_terms([operation(hole), hole])
    return substitute(template, dict.fromkeys(free_vars(letter), side))
