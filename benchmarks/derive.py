"""How many true claims `derive` turns into a short chain, and how fast.

    python benchmarks/derive.py benchmarks/derive_claims.jsonl [--only GROUP_OR_ID] [--show]

Each line of the file is JSON with `id`, `group`, `claim`, `assume` and `truth`. A claim counts if its chain has at most
10 lines, proves the claim's own relation or equality, and takes under 2 s of CPU time, reading and checking included.
In `derive_requests.jsonl` each line has an `id` and the arguments of `derive` instead, and any proved relation counts.
"""

from __future__ import annotations

import argparse
import json
import re
import statistics
import time
from collections import Counter
from pathlib import Path
from typing import Any

from symbolic_it.api.deriving import Derived, derive

MOST_LINES, MOST_SECONDS = 10, 2.0
RELATIONS = {"=": "=", r"\le": "<=", r"\leq": "<=", r"\ge": ">=", r"\geq": ">=", "<": "<", ">": ">"}
TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.DOTALL)


def sides(claim: str) -> tuple[str, str, str]:
    """The claim cut at its first relation sign outside all brackets."""
    depth = 0
    for token in TOKEN.finditer(claim):
        depth += (token[0] in "({[") - (token[0] in ")}]")
        if depth == 0 and token[0] in RELATIONS:
            return claim[: token.start()], RELATIONS[token[0]], claim[token.end() :]
    raise ValueError(f"no relation in {claim}")


def request(case: dict[str, Any]) -> tuple[dict[str, Any], str | None]:
    """The arguments of `derive`, and the relation that it should find."""
    if "claim" not in case:
        return {name: value for name, value in case.items() if name != "id"}, None
    start, relation, end = sides(case["claim"])
    return {"expression": start, "to": end, "assume": case["assume"]}, relation


def group_of(case: dict[str, Any]) -> str:
    return str(case.get("group") or ("to" if "to" in case else "in terms" if "in_terms_of" in case else "no target"))


def outcome(found: Derived, relation: str | None, seconds: float) -> str:
    if found.worked is None:
        return "no chain" if found.verdict == "proved" else str(found.verdict)
    if relation and found.relation not in (relation, relation[0], "="):
        return "weaker relation"
    if sum(len(chain.terms) for chain in found.worked.chains) > MOST_LINES:
        return "long"
    return "slow" if seconds >= MOST_SECONDS else "cited" if found.cited else "derived"


def run(case: dict[str, Any], show: bool) -> tuple[str, float]:
    arguments, relation = request(case)
    began = time.process_time()
    try:
        found = derive(**arguments, timeout=60)
    except ValueError as error:
        print(f"{case['id']}: unread: {error}")
        return "unread", 0
    seconds = time.process_time() - began
    result = outcome(found, relation, seconds)
    if show or result != "derived":
        print(f"{case['id']}: {result}, {seconds:.2f} s")
    if show:
        print(found, end="\n\n")
    return result, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("path", type=Path)
    parser.add_argument("--only", default="", help="a pattern that the group or the id must match")
    parser.add_argument("--show", action="store_true", help="print each chain")
    options = parser.parse_args()
    groups: dict[str, list[tuple[str, float]]] = {}
    for case in map(json.loads, options.path.read_text(encoding="utf-8").splitlines()):
        if case.get("truth", True) and any(re.search(options.only, name) for name in (group_of(case), case["id"])):
            groups.setdefault(group_of(case), []).append(run(case, options.show))
    print(f"\n{'group':10} {'claims':>6} {'chains':>6} {'share':>6} {'cited':>6} {'median s':>9} {'worst s':>8}")
    for group, results in groups.items():
        counts, times = Counter(result for result, _ in results), [seconds for _, seconds in results]
        chains = counts["derived"] + counts["cited"]
        figures = f"{len(results):6} {chains:6} {chains / len(results):6.0%} {counts['cited']:6}"
        print(f"{group:10} {figures} {statistics.median(times):9.2f} {max(times):8.2f}")


if __name__ == "__main__":
    main()
