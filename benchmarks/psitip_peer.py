"""Times PSITIP for `psitip_compare.py`, which runs it with the peer's own Python. One JSON line in, one out."""

import json
import sys
import time

import psitip


def variables(names):
    return sum(map(psitip.rv, names), psitip.Comp.empty())


def side(terms):
    total = psitip.Expr.zero()
    for weight, (*groups, given) in terms:
        subject = variables(groups[0]) if len(groups) == 1 else variables(groups[0]) & variables(groups[1])
        total += (psitip.H if len(groups) == 1 else psitip.I)(subject | variables(given)) * weight
    return total


def region(statement):
    if statement["op"] == "markov":
        return psitip.markov(*map(variables, statement["groups"]))
    lhs, rhs = side(statement["lhs"]), side(statement["rhs"])
    return {"<=": lhs <= rhs, ">=": lhs >= rhs, "=": lhs == rhs}[statement["op"]]


def timed(goal, *hypotheses):
    """Building the expressions is not counted."""
    claim = region(goal)
    if hypotheses:
        claim = psitip.alland(list(map(region, hypotheses))) >> claim
    start = time.process_time()
    proved = bool(claim)
    return time.process_time() - start, proved


psitip.PsiOpts.setting(solver="ortools.GLOP")
for line in sys.stdin:
    runs = [timed(*json.loads(line))]
    while len(runs) < 3 and runs[-1][0] < 1:
        runs.append(timed(*json.loads(line)))
    print(json.dumps(min(runs)), flush=True)
