import pytest

from symbolic_it.checker.alarms import doubts_left
from symbolic_it.checker.deciding import Decider
from symbolic_it.core.results import Code
from symbolic_it.decide.steps import Task
from symbolic_it.meaning.claims import read_claim
from symbolic_it.meaning.doubts import Doubt
from symbolic_it.meaning.inference import Habits
from symbolic_it.meaning.obligations import Case, Obligation


@pytest.mark.parametrize(("code", "is_reported"), [(Code.UNREAD_PREMISE, True), (Code.GUESSED_NOTATION, False)])
def test_only_another_reading_could_save_a_side_that_is_never_defined(code, is_reported):
    claim = read_claim(r"\ln \frac{1}{1 - r^2} = -\ln \ln (1 - r^2)")[0]
    decider = Decider(30, Habits({}, frozenset(), (), False), {})
    outcome = decider.decide(Obligation((Case(claim, (), ()),), (Doubt(code, "a doubt"),)), Task.MEND)
    assert outcome.result.code is Code.NEVER_DEFINED
    assert (doubts_left(outcome, decider, 0) == []) is is_reported
