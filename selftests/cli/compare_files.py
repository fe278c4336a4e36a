# SPDX-License-Identifier: GPL-2.0
"""compare_files.py NAME: one test of how compare reads its files."""

import csv
import gzip
import json
import sys
from pathlib import Path

from made_up_results import Json, compare, line, rows, run, save, says, text_of

FIRST_RELEASE = Path(__file__).parent / "results" / "75c3998"


def first_release() -> None:
    def against_totals(name: str) -> Json:
        return compare(
            str(FIRST_RELEASE / "totals.json"), f"{FIRST_RELEASE}/{name}.json"
        )

    for name, runs, hits in (
        ("totals", 1, 4096),
        ("intervals", 1, 4096),
        ("delayed", 1, 4096),
        ("controlled", 1, 4096),
        ("two-gpus", 1, 4096),
        ("appended", 5, 4000),
        ("appended-intervals", 3, 4000),
        ("lost", 0, None),
    ):
        hit = rows(against_totals(name))["hit"]
        assert (hit["after"]["n"], hit["after"]["value"]) == (runs, hits), (name, hit)
        assert hit["before"]["value"] == 4096

    summary = against_totals("summary")
    assert len(rows(summary)) == 27 and rows(summary)["l2_hit_rate"]["change"] == 0
    assert "l2_hit_rate: estimated by a release that gave no" in summary["warnings"][0]
    assert rows(against_totals("two-gpus"), 1)["req_avr"]["after"]["value"] == 1024


def as_saved() -> None:
    lines = [line({"l2_hit_rate": x}) for x in (70, 71.5, 72)]
    clean, (one, two, three) = text_of(lines), (text_of([x]) for x in lines)
    files = save(lines, lines)
    expected = run("--json", *files)[0]
    for text in (
        "\ufeff" + clean.replace("\n", "\r\n"),
        "\ufeff".join(("", one, two, three)),
        clean.replace("\n", "\r"),
        clean.replace("\n", ""),
        clean.replace('"chip"', '"r\u00e9gion":"\u00e9","chip"'),
        clean.replace("\n", " \n\n\t"),
        clean.replace("\n{", "\n\x1e{"),
        json.dumps(lines),
        json.dumps(lines, indent=2, sort_keys=True),
        "\n".join(json.dumps(x, indent=2) for x in lines),
        text_of([x | {"version": 1, "later": {"a": [1]}} for x in lines]),
        # The parser gets each of these in several parts.
        text_of([{"padding": "x" * 100000} | x for x in lines]),
    ):
        Path("b.json").write_text(text)
        assert run("--json", *files) == (expected, ""), text

    for noise, count in (
        ("/models/a.gguf\n50%\r100%", 2),
        ('{"loss": 0.5, "metrics": {}}\n', 1),
        ("{'loss': 0.5} {oops\n{\n", 2),
        ("# " + text_of([line({"l2_hit_rate": 1})]), 1),
        ("x" * 200000, 1),
    ):
        Path("b.json").write_text(one + noise + two + three)
        warning = f"b.json:2: skipped text that is no result of stat's, on {count} line"
        result = compare(*files)
        assert result["gpus"] == json.loads(expected)["gpus"], noise
        assert warning in result["warnings"][0], result["warnings"]

    for path, name in ("-", "standard input"), ("/dev/stdin", "/dev/stdin"):
        out = run("--json", "a.json", path, stdin=clean.encode())[0]
        assert out == expected.replace("b.json", name)


def damaged() -> None:
    good = text_of([line({"x": 1.5})])
    pretty = json.dumps(line({"x": 1.5}), indent=1) + "\n"
    files = save([line({})], [])

    def refused(text: str | bytes, message: str) -> None:
        Path("b.json").write_bytes(text.encode() if isinstance(text, str) else text)
        says(1, f"b.json{message}", *files, "--fail-if=x>5%")

    refused(good * 2 + good[:-30], ":3: the file ends within this result")
    refused(good + good[:5], ":2: the file ends within this result")
    refused(good + good[:60] + "\n" + good, ":2: this result is not valid JSON")
    refused(good + good[:5] + "\n" + good, ":3: this is part of a result")
    refused(good[40:] + good, ":1: this is part of a result")
    refused(good.replace("1.5", "1,5"), ":1: this result is not valid JSON at its byte")
    refused(
        good + pretty.replace('"gpu":', '"gpu"'),
        ":2: this result is not valid JSON on line 5",
    )
    for old, new, message in (
        ("1.5", '"1.5"', '"value" of x is not a number'),
        ("1.5", "1e999", '"value" of x is out of range'),
        ("1.5", "9" * 30, '"value" of x is out of range'),
        ("1.5", '1,"error":-1', '"error" of x is negative'),
        ("1.5", '1,"values":[1,true]', '"values" of x is not a number'),
        ("1.5", '1,"values":7', '"values" of x is not a JSON array'),
        ('{"value":1.5,"unit":""}', "1.5", '"value" of x is absent'),
        ('"events":{}', '"events":{"x":{"value":1}}', '"value" of x is given twice'),
        ('"chip"', '"chap"', '"chip" of the result is absent'),
        ('"enabled_ns"', '"e"', '"enabled_ns" of the result is absent'),
        ('"gpu":0', '"gpu":1e30', '"gpu" of the result is out of range'),
        ('"gpu":0', '"gpu":0,"regions":[7]', 'a region needs a "path"'),
        ('"gpu":0', '"gpu":0,"version":2', "this is version 2 of stat's format"),
    ):
        refused(good + good.replace(old, new), f":2: {message}")

    refused("", " is empty")
    refused("[]\n", " is empty")
    refused(good.encode("utf-16"), ":1: this is UTF-16")
    refused(gzip.compress(good.encode(), mtime=0), ":1: this is UTF-16, compressed")
    refused(good + "\0" * 10, ":2: this is UTF-16, compressed or not text")
    refused("time_ns,gpu,pci_address\n", ":1: this is CSV")
    refused("\nGPU 0: gfx1201 at 0000:03:00.0\n", ":2: this is a report for people")
    refused('{"traceEvents":[]}', ":1: this is a trace")
    refused('{"chip":"gfx1201","wave_ns":1}', ":1: this is a profile")
    refused("hello\n", ":1: this is no result of stat's")
    says(1, "cannot read nothing.json: No such file", "a.json", "nothing.json")
    says(1, "cannot read .: Is a directory", ".", "a.json")


def limits() -> None:
    def refused(lines: list[Json], message: str) -> None:
        says(1, message, *save(lines, lines))

    refused([line({}, chip=f"c{i}") for i in range(33)], ":33: the file has over 32")
    refused([line({"x" * 1025: 1})], ":1: a name is over 1024 bytes")
    refused([line({}, regions=[{"path": ["x"] * 65}])], "of 1 to 64 names")
    refused([line({}, padding="x" * 2**26)], ":1: this is over 64 MiB")
    many = [{f"v{i}_{j}": {"value": 1} for j in range(1000)} for i in range(251)]
    refused([line({}) | {"events": x} for x in many], ":250: the file has over 250000")


def names_stay_text() -> None:
    bad = '=\x1b[2J\n\x9b\u202e",%s\udcff\u00e9'
    safe = '=\\x1b[2J\\x0a\\xc2\\x9b\\xe2\\x80\\xae",%s\\xff\u00e9'
    region = {"path": [bad], "enabled_ns": 1}
    metrics = {bad: {"value": 1, "unit": bad}, "x": {"value": None, "reason": bad}}
    result = line(metrics, chip=bad, pci_address=bad, regions=[region])
    text = json.dumps(result, ensure_ascii=False)
    Path(bad).write_bytes(text.encode(errors="surrogateescape"))
    plain = save([line({})], [])[0]

    for before in plain, bad:
        for form in "--gpu=all", "--json", "--csv":
            out, err = run(before, bad, "--fail-if=x>1%", form, status=4)
            assert (out + err).replace("\n", "").isprintable(), (out, err)
    row = compare(bad, bad)["gpus"][0]["values"][0]
    assert row["name"] == row["after"]["unit"] == safe
    cells = list(csv.reader(run("--csv", bad, bad)[0].splitlines()))
    assert cells[1][5] == "\\x3d" + safe[1:] and {len(row) for row in cells} == {17}


def bad_options() -> None:
    files = save([line({})], [line({})])
    says(2, "two files, before and after, and was given 1", "a.json")
    says(2, "was given 3; join each side's runs", *files, "a.json")
    says(2, "'y>1%' needs a --fail-if of its own", *files, "--fail-if", "x>1%", "y>1%")
    says(2, "only one of the files", "-", "-")
    says(2, "either --json or --csv", "--json", "--csv", *files)
    says(2, "--lines takes", "--lines", "some", *files)
    says(2, "--fail-if needs a value", *files, "--fail-if")
    says(2, "give a rule", *files, "--threshold", "5")


if __name__ == "__main__":
    globals()[sys.argv[1]]()
