"""How many true claims `derive` turns into a short chain, and how fast.

    python benchmarks/derive.py benchmarks/derive_claims.jsonl [--only GROUP_OR_ID] [--show]

Each line of the file is JSON with `id`, `group`, `claim`, `assume` and `truth`. A claim counts if its chain has at most
10 lines, proves the claim's own relation or equality, and takes under 2 s of CPU time, reading and checking included.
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


def outcome(found: Derived, relation: str, seconds: float) -> str:
    if found.worked is None:
        return "no chain" if found.verdict == "proved" else str(found.verdict)
    if found.relation not in (relation, relation[0], "="):
        return "weaker relation"
    if len(found.worked.chains[0].terms) > MOST_LINES:
        return "long"
    return "slow" if seconds >= MOST_SECONDS else "cited" if found.cited else "derived"


def run(case: dict[str, Any], show: bool) -> tuple[str, float]:
    start, relation, end = sides(case["claim"])
    began = time.process_time()
    try:
        found = derive(start, to=end, assume=case["assume"], timeout=60)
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
        if case["truth"] and any(re.search(options.only, case[field]) for field in ("group", "id")):
            groups.setdefault(case["group"], []).append(run(case, options.show))
    print(f"\n{'group':10} {'claims':>6} {'chains':>6} {'share':>6} {'cited':>6} {'median s':>9} {'worst s':>8}")
    for group, results in groups.items():
        counts, times = Counter(result for result, _ in results), [seconds for _, seconds in results]
        chains = counts["derived"] + counts["cited"]
        figures = f"{len(results):6} {chains:6} {chains / len(results):6.0%} {counts['cited']:6}"
        print(f"{group:10} {figures} {statistics.median(times):9.2f} {max(times):8.2f}")


if __name__ == "__main__":
    main()
