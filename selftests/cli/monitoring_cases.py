# SPDX-License-Identifier: GPL-2.0
"""Hold the dashboard's queries and the alerts' expressions to what a GPU really did.

    monitoring_cases.py make-up CASES     print series as OpenMetrics, and write CASES
    monitoring_cases.py check CASES URL   ask a Prometheus that has the alert rules

CASES has a line of JSON for each Case.  fleet.sh writes such lines too.
"""

import json
import re
import sys
import urllib.parse
import urllib.request
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

DASHBOARD = Path(__file__).parents[2] / "tools/data/grafana-dashboard.json"
# The choice for the dashboard's variable "event".
EVENT = "tcp_req"
HEALTHY_STATES = ("counting", "idle", "asleep")
# An exporter's clock and Prometheus's are read at slightly different moments.
CLOCK_SLACK = 0.05
# The emulated GPU's clock, which runs while it is idle too.
CLOCK_HZ = 2.5e9

Bounds = tuple[float, float]
Json = Any


@dataclass
class Case:
    """What one GPU did between two scrapes."""

    name: str
    instance: str
    gpu: str
    start: float
    end: float
    counts: dict[str, float]  # the truth, whether or not it was counted
    line: str = "solid"  # or "dashed" or "gap"
    gaps: list[str] = field(default_factory=list)  # events that have a gap all the same
    state: str = "counting"  # at the end
    peak: float | None = None
    shares: dict[str, float] = field(
        default_factory=dict
    )  # of the time; zero if left out
    error: float = 0
    in_part: bool = (
        False  # an unknown part of the time was released, and its work missed
    )
    alerts: list[str] = field(default_factory=list)


def near(value: float, slack: float = 1e-3) -> Bounds:
    return value * (1 - slack), value * (1 + slack)


def expected_values(case: Case) -> dict[str, tuple[list[str], Bounds | None]]:
    """For each panel that has two kinds of line: its events, and its value."""
    n = case.counts

    def rate(count: float, unit: float = 1, slack: float = 1e-3) -> Bounds:
        low, high = near(count / (case.end - case.start) / unit, slack)
        return (1e-9 * low if case.in_part else low), high

    def ratio(part: float, whole: float) -> Bounds | None:
        return near(part / whole) if whole else None

    read, written = "mem_read_bytes", "mem_write_bytes"
    return {
        "Read bandwidth": ([read], rate(n[read])),
        "Write bandwidth": ([written], rate(n[written])),
        "Bandwidth as a share of the peak": (
            [read, written],
            rate(n[read] + n[written], case.peak) if case.peak else None,
        ),
        "Busy clock cycles": (
            ["grbm_gui_active", "grbm_count"],
            rate(n["grbm_gui_active"], CLOCK_HZ, 2 * CLOCK_SLACK),
        ),
        "L2 hit rate": (["hit", "miss"], ratio(n["hit"], n["hit"] + n["miss"])),
        "L0 hit rate": (
            ["tcp_req", "tcp_req_miss"],
            ratio(n["tcp_req"] - n["tcp_req_miss"], n["tcp_req"]),
        ),
        "L1 TLB hit rate": (
            ["utcl1_hits", "utcl1_reqs"],
            ratio(n["utcl1_hits"], n["utcl1_reqs"]),
        ),
        "$event, per second": ([EVENT], rate(n[EVENT])),
    }


def expected_answers(case: Case) -> dict[tuple[str, str], Bounds | None]:
    """By a panel's title and a query's refId.  None stands for no answer."""
    answers: dict[tuple[str, str], Bounds | None] = {}
    for title, (events, value) in expected_values(case).items():
        line = "gap" if set(events) & set(case.gaps) else case.line
        answers[title, "A"] = value if line == "solid" else None
        answers[title, "B"] = value if line == "dashed" else None
    for kind in "lost", "estimated", "released", "asleep":
        share = case.shares.get(kind, 0)
        answers[f"Time {kind}", "A"] = share - CLOCK_SLACK, share + CLOCK_SLACK
    if case.in_part:
        answers["Time released", "A"] = CLOCK_SLACK, 1
    was_counted = case.counts[EVENT] and case.shares.get("lost") != 1
    answers["Error of $event's estimate", "A"] = (
        near(case.error) if was_counted else None
    )
    answers["GPUs in each state", "A"] = 1, 1
    has_fault = case.state not in HEALTHY_STATES
    answers["GPUs that cannot be counted", "A"] = (1, 1) if has_fault else None
    return answers


def get(url: str, path: str, **parameters: object) -> Json:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(
        f"{url}/api/v1/{path}?{urllib.parse.urlencode(parameters)}"
    ) as response:
        return json.load(response)["data"]


def window(case: Case) -> str:
    """A range that just holds the case's scrapes, so that rate() adds nothing."""
    return f"{round(1000 * (case.end - case.start)) + 1}ms"


def interpolate(query: str, case: Case) -> str:
    """Do as Grafana does, with the case's GPU chosen."""
    values = {
        "instance": case.instance.replace(".", r"\\."),
        "gpu": case.gpu.replace(".", r"\\."),
        "event": EVENT,
        "__rate_interval": window(case),
    }
    return re.sub(
        r"\$\{(\w+)\}|\$(\w+)", lambda match: values[match[1] or match[2]], query
    )


def check_panels(
    url: str, case: Case, panels: Json, seen: set[object]
) -> Iterator[str]:
    """Yield what is wrong, and add to @seen each query that had an answer."""
    expected = expected_answers(case)
    for panel in panels:
        for target in panel.get("targets", []):
            key = panel["title"], target["refId"]
            query = interpolate(target["expr"], case)
            result = get(url, "query", query=query, time=case.end)["result"]
            values = [float(series["value"][1]) for series in result]
            bounds = expected.pop(key)
            if len(values) != bool(bounds) or (
                bounds and not bounds[0] <= values[0] <= bounds[1]
            ):
                yield f"{key} is {values}, not {bounds}"
            for series in result:
                seen.add(key)
                labels = series["metric"]
                if labels.get("state", case.state) != case.state:
                    yield f"{key} has the state {labels['state']}"
                if set(re.findall(r"{{(\w+)}}", target.get("legendFormat", ""))) - set(
                    labels
                ):
                    yield f"{key} has a legend with a label that is not in {labels}"
    yield from (f"the dashboard lacks {key}" for key in expected)


def check_variables(url: str, case: Case, variables: Json) -> Iterator[str]:
    choices = {"instance": case.instance, "gpu": case.gpu, "event": EVENT}
    for variable in variables:
        if match := re.fullmatch(r"label_values\((.*), (\w+)\)", variable["query"]):
            offered = get(
                url,
                f"label/{match[2]}/values",
                **{"match[]": interpolate(match[1], case)},
            )
            if choices.pop(variable["name"]) not in offered:
                yield f"the variable {variable['name']} offers only {offered}"
    yield from (f"there is no variable {name}" for name in choices)


def check_alerts(url: str, case: Case) -> Iterator[str]:
    """Only the expressions, over the case's time.  alerts_test.yml has the rest."""
    active = [
        rule["name"].removeprefix("AmdgpuGl2")
        for rule in get(url, "rules")["groups"][0]["rules"]
        for series in get(
            url,
            "query",
            query=rule["query"].replace("[10m]", f"[{window(case)}]"),
            time=case.end,
        )["result"]
        if (series["metric"]["instance"], series["metric"]["pci_address"])
        == (case.instance, case.gpu)
    ]
    if active != case.alerts:
        yield f"the alerts are {active}, not {case.alerts}"


def check(cases: list[Case], url: str) -> int:
    dashboard = json.loads(DASHBOARD.read_text())
    seen: set[object] = set()
    faults = [
        f"{case.name}: {fault}"
        for case in cases
        for fault in (
            *check_panels(url, case, dashboard["panels"], seen),
            *check_variables(url, case, dashboard["templating"]["list"]),
            *check_alerts(url, case),
        )
    ]
    faults += [
        f"{key} never had an answer" for key in expected_answers(cases[0]).keys() - seen
    ]
    print(*faults, f"{len(cases)} cases, {len(seen)} queries with an answer", sep="\n")
    return bool(faults)


# Made-up series: five minutes of scrapes, each case on an instance of its own.

START, STEP, SCRAPES = 1_700_000_000, 15, 21
SECONDS = STEP * (SCRAPES - 1)
RATES = {
    "mem_read_bytes": 300e9,
    "mem_write_bytes": 20e9,
    "grbm_gui_active": 2e9,
    "hit": 3e8,
    "miss": 9e8,
    "tcp_req": 5e9,
    "tcp_req_miss": 2e9,
    "utcl1_hits": 7e7,
    "utcl1_reqs": 8e7,
}


def made_up_cases() -> Iterator[tuple[Case, float]]:
    """Each case, and the share of its time that the exporter's series account for."""

    def case(name: str, work: float = 1, **fields: Json) -> Case:
        counts = {event: rate * SECONDS * work for event, rate in RATES.items()}
        base = Case(
            name, name, "0000:03:00.0", START, START + SECONDS, counts, peak=640e9
        )
        return replace(base, **fields)

    yield case("busy"), 1
    yield case("no-peak", peak=None), 1
    yield case("no-work", work=0), 1
    yield case("asleep", work=0, state="asleep", shares={"asleep": 1}), 1
    yield case("half-asleep", work=0.5, shares={"asleep": 0.5}), 1
    yield case("idle", work=0, state="idle", line="dashed", shares={"released": 1}), 1
    yield case("half-idle", work=0.5, line="dashed", shares={"released": 0.5}), 1
    yield case("estimated", line="dashed", shares={"estimated": 0.5}, error=0.02), 1
    yield case("slight-loss", work=0.97, shares={"lost": 0.03}), 1
    yield (
        case("loss", work=0.9, line="gap", shares={"lost": 0.1}, alerts=["TimeLost"]),
        1,
    )
    for event in [*RATES, "grbm_count"]:
        yield (
            case(
                f"lost-{event}", gaps=[event], shares={"lost": 0.5}, alerts=["TimeLost"]
            ),
            1,
        )
    yield case("down-for-a-while", work=0.8, line="gap"), 0.8
    yield (
        case(
            "old-file", work=0, line="gap", state="stopped", alerts=["ExporterStalled"]
        ),
        0,
    )


def made_up_series(
    case: Case, covered: float
) -> Iterator[tuple[str, str, float, float]]:
    """Yield the name, further labels, first value and rate of each series."""
    shares = defaultdict(float, case.shares)
    awake = covered - shares["asleep"] - shares["released"]
    yield "info", ',select_map="amd"', 1, 0
    for state in {"counting", "gated", case.state}:
        yield "state", f',state="{state}"', state == case.state, 0
    if case.peak:
        yield "peak_bytes_per_second", "", case.peak, 0
    for kind in "lost", "released", "asleep":
        yield f"{kind}_seconds_total", "", 0, shares[kind]
    for event in [*RATES, "grbm_count"]:
        lost = shares["lost"] if event in case.gaps or not case.gaps else 0
        rate = (
            case.counts[event] / SECONDS
            if event in RATES
            else CLOCK_HZ * (awake - lost)
        )
        label = f',event="{event}"'
        yield f"{event}_total", "", 0, rate
        yield "counted_seconds_total", label, 0, awake - lost - shares["estimated"]
        yield "estimated_seconds_total", label, 0, shares["estimated"]
        yield "estimate_error_total", label, 0, case.error * rate


def make_up(path: Path) -> int:
    cases = list(made_up_cases())
    path.write_text("".join(json.dumps(asdict(case)) + "\n" for case, _ in cases))
    for case, covered in cases:
        gpu = f'instance="{case.instance}",pci_address="{case.gpu}",chip="gfx1201"'
        for name, labels, first, rate in made_up_series(case, covered):
            for seconds in range(0, SECONDS + 1, STEP):
                print(
                    f"amdgpu_gl2_{name}{{{gpu}{labels}}}",
                    first + rate * seconds,
                    START + seconds,
                )
    print("# EOF")
    return 0


if __name__ == "__main__":
    if sys.argv[1] == "make-up":
        sys.exit(make_up(Path(sys.argv[2])))
    lines = Path(sys.argv[2]).read_text().splitlines()
    sys.exit(check([Case(**json.loads(line)) for line in lines], sys.argv[3]))
