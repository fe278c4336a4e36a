# SPDX-License-Identifier: GPL-2.0
"""Lines such as stat --json writes, and running compare on them."""

import itertools
import json
import subprocess
from pathlib import Path
from typing import Any

Json = dict[str, Any]
SECOND = 10**9
UNITS = {"l2_hit_rate": "percent", "read_bandwidth": "GB/s", "fetch_size": "KiB"}

starts = itertools.count(100 * SECOND, 100 * SECOND)


def member(name: str, value: object) -> Json:
    """A list has the value in each run of stat -r, and a dict is the whole member."""
    fields: Json = {"value": value, "unit": UNITS.get(name, "")}
    if isinstance(value, dict):
        return fields | value
    if isinstance(value, list):
        known = [v for v in value if v is not None]
        fields |= {"value": sum(known) / len(known), "values": value}
    return fields


def line(metrics: Json, **more: object) -> Json:
    start = next(starts)
    members = {name: member(name, value) for name, value in metrics.items()}
    result: Json = {
        "time_ns": start + SECOND,
        "start_ns": start,
        "gpu": 0,
        "pci_address": "0000:03:00.0",
        "chip": "gfx1201",
        "select_map": "amd",
        "enabled_ns": SECOND,
        "metrics": members,
        "events": {},
    }
    runs = max((len(m.get("values", [])) for m in members.values()), default=0)
    if runs:
        result |= {"runs": runs, "enabled": {"values": [SECOND] * runs}}
    return result | more


def text_of(lines: list[Json]) -> str:
    return "".join(json.dumps(x, separators=(",", ":")) + "\n" for x in lines)


def run(*words: str, status: int = 0, stdin: bytes = b"") -> tuple[str, str]:
    """Returns the output and the errors, which must be valid UTF-8."""
    done = subprocess.run(
        ["amdgpu-gl2", "compare", *words], input=stdin, capture_output=True, check=False
    )
    assert done.returncode == status, (words, done.returncode, done.stderr)
    return done.stdout.decode(), done.stderr.decode()


def says(status: int, text: str, *words: str) -> None:
    out, err = run(*words, status=status)
    assert not out and text in err and err.count("\n") == 1, (words, text, out, err)


def save(before: list[Json], after: list[Json]) -> tuple[str, str]:
    Path("a.json").write_text(text_of(before))
    Path("b.json").write_text(text_of(after))
    return "a.json", "b.json"


def compare(*words: str, status: int = 0) -> Json:
    result: Json = json.loads(run("--json", *words, status=status)[0])
    return result


def rows(result: Json, gpu: int = 0) -> dict[str, Json]:
    """By the name that a rule would give them."""
    prefix = {"run": "", "frames": "frames/"}
    return {
        prefix.get(row["covers"], f"{row.get('region')}/") + row["name"]: row
        for row in result["gpus"][gpu]["values"]
    }


def changes(before: Json, after: Json) -> dict[str, Json]:
    return rows(compare(*save([line(before)], [line(after)])))
