import errno
import io
import json
import os
import subprocess
import sys
import zipfile
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linreg_gui.document import Document, Example
from linreg_gui.files.project import Project, read_project, write_project
from linreg_gui.files.project.codec import decode
from linreg_gui.files.spreadsheet import limits, pasted_source, read_source
from linreg_gui.model import Refusal, fit_spec
from linreg_gui.model.refusal import Cancelled
from linreg_gui.model.teaching.generator import Generator
from linreg_gui.view_settings import ViewSettings
from tests.sample_project import full_project, plain


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    write_project(full_project(folder), folder / "homes.linreg")
    return folder / "homes.linreg"


def entries_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(path, entries):
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in entries.items():
            archive.writestr(name, data)
    return path


def edited(saved, place, value):
    entries = entries_of(saved)
    content = parent = json.loads(entries["project.json"])
    for step in place[:-1]:
        parent = parent[step]
    parent[place[-1]] = value
    return zipped(saved.with_name("edited.linreg"), entries | {"project.json": json.dumps(content)})


def test_everything_comes_back(saved):
    project = read_project(saved)
    assert plain(project) == plain(full_project(saved.parent))
    assert project.document.pinned[0] == project.document.spec


@pytest.mark.parametrize(
    "document",
    [
        Document.generated(Generator(slopes=(1.5, -2.0), n=30, seed=9)),
        Document(
            Generator().table().take(np.arange(0)), Example("Blank"), Document.generated(Generator()).spec
        ),
        Document.opened(Generator().table(), Example("Cars", "A note", "A credit")),
        Document.opened(*read_source(pasted_source("a\tb\n1\t2\n3\t5\n4\t4\n"))),
        Document.opened(
            *read_source(pasted_source("id,y\n" + "".join(f"k{i},{i % 9}\n" for i in range(12_000))))
        ),
    ],
)
def test_every_source_comes_back(document, tmp_path):
    write_project(Project(document), tmp_path / "a.linreg")
    opened = read_project(tmp_path / "a.linreg").document
    columns = tuple(replace(c, levels=tuple(c.levels)) for c in document.table.columns)
    assert plain(opened) == plain(replace(document, table=replace(document.table, columns=columns)))


def test_numpy_alone_reads_the_data(saved):
    column = json.loads(entries_of(saved)["project.json"])["document"]["table"]["columns"][-1]
    with np.load(saved) as arrays:
        assert arrays[column["values"]][9] == 8_000


def test_the_source_is_found_relative_to_the_project(saved, tmp_path):
    assert saved.parent.name.encode() not in entries_of(saved)["project.json"]
    (moved := tmp_path / "moved.linreg").write_bytes(saved.read_bytes())
    assert read_project(moved).document.source.path == str(tmp_path / "homes.csv")
    elsewhere = edited(saved, ("document", "source", "path"), r"\\server\share\x.csv")
    assert read_project(elsewhere).document.source.path == str(saved.parent / "x.csv")


def test_a_project_names_no_folder_outside_its_own(tmp_path):
    for name in ("alice/Layoffs", "shared"):
        (tmp_path / name).mkdir(parents=True)
    write_project(project := full_project(tmp_path / "alice/Layoffs"), path := tmp_path / "shared/a.linreg")
    assert not any(word in entries_of(path)["project.json"] for word in (b"alice", b"Layoffs"))
    assert read_project(path).document.source == project.document.source
    (tmp_path / "alice/Layoffs").rmdir()
    assert read_project(path).document.source.path == str(tmp_path / "shared/homes.csv")


def test_absent_fields_take_their_defaults():
    assert decode(Generator, {"noise": 3}) == Generator(noise=3.0)


def nested(depth):
    return "Price" if depth == 0 else ["neg", nested(depth - 1)]


@pytest.mark.parametrize(
    ("place", "value", "words"),
    [
        (("version",), 99, "newer version"),
        (("version",), "1", "no version"),
        (("document", "spec", "level"), "high", "spec.level must be a number"),
        (("document", "spec", "level"), 2, "between 0 and 1"),
        (("document", "spec", "weigths"), "Weight", "weigths is not a known setting"),
        (("document", "spec", "weights"), "Gone", "Gone"),
        (("document", "spec", "exclusions", 0, "rows"), [5_000], "a row that its table does not have"),
        (("document", "spec", "exclusions", 0, "rows"), [-1], "not a list of rows"),
        (("document", "spec", "formula", "target"), nested(200), "too deeply nested"),
        (("document", "spec", "formula", "target"), ["__import__", "Price"], "not an expression"),
        (("document", "spec", "formula", "target"), ["**", "Price", 1e9], "not an expression"),
        (("document", "spec", "formula", "terms"), [[["spline", "Weight", -5]]], "not an expression"),
        (("document", "spec", "conditions", 0, "values"), [], "not a rule"),
        (("document", "table", "columns", 2, "levels"), ["one"], "no label"),
        (("document", "table", "columns", 1, "values"), "arrays/99.npy", "is missing"),
        (("document", "source", "type"), "os.system", "no known type"),
        (("document", "source", "options", "date_order"), "soon", "unknown date_order"),
    ],
)
def test_a_wrong_setting_is_named(saved, place, value, words):
    with pytest.raises(Refusal, match=words):
        read_project(edited(saved, place, value))


def test_senseless_view_settings_are_dropped(saved):
    view = {"tab": "data", "camera": [1], "fit_page": -3, "adjusted": "no", "folds": float("nan"), "self": 1}
    assert read_project(edited(saved, ("view",), view)).view == ViewSettings(tab="data")


def places(value, place=()):
    children = value.items() if isinstance(value, dict) else enumerate(value) if type(value) is list else ()
    return [found for key, child in children for found in ((*place, key), *places(child, (*place, key)))]


ODD = [
    None,
    True,
    -1,
    0,
    10**30,
    1e308,
    "",
    "Ref",
    "\ud800",
    "arrays/0.npy",
    [],
    [[]],
    ["Price"],
    {},
    {"x": 1},
]


@settings(max_examples=80, deadline=None, derandomize=True)
@given(st.data())
def test_any_edit_is_refused_or_harmless(saved, data):
    place = data.draw(st.sampled_from(places(json.loads(entries_of(saved)["project.json"]))))
    try:
        project = read_project(edited(saved, place, data.draw(st.sampled_from(ODD))))
    except Refusal as refusal:
        assert "edited.linreg" in str(refusal)
        return
    with suppress(Refusal):
        assert fit_spec(project.document.table, project.document.spec).coefficients
    write_project(project, saved.with_name("again.linreg"))


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.data())
def test_damaged_bytes_never_give_other_data(saved, data):
    whole = bytearray(saved.read_bytes())
    at = data.draw(st.integers(0, len(whole) - 1) | st.integers(len(whole) - 900, len(whole) - 1))
    whole[at] ^= data.draw(st.integers(1, 255))
    (path := saved.with_name("damaged.linreg")).write_bytes(whole[:at] if data.draw(st.booleans()) else whole)
    with suppress(Refusal):
        assert plain(read_project(path)) == plain(read_project(saved))


def test_pickles_and_false_sizes_are_refused(saved, tmp_path):
    pickled, boastful = io.BytesIO(), io.BytesIO()
    np.save(pickled, np.array([{}], dtype=object))
    np.lib.format.write_array_header_1_0(
        boastful, {"descr": "<f8", "fortran_order": False, "shape": (10**12,)}
    )
    for data, words in ((pickled, "not a list of numbers"), (boastful, "not as long")):
        with pytest.raises(Refusal, match=words):
            read_project(zipped(tmp_path / "a.linreg", entries_of(saved) | {"arrays/1.npy": data.getvalue()}))


@pytest.mark.parametrize(
    "header", [b"{'shape': (5,", b"{[]: 1}", b"{'descr': (), 'fortran_order': False, 'shape': ()}"]
)
def test_a_garbled_array_header_is_refused(saved, tmp_path, header):
    array = b"\x93NUMPY\x01\x00" + len(header).to_bytes(2, "little") + header
    with pytest.raises(Refusal, match="no readable header"):
        read_project(zipped(tmp_path / "a.linreg", entries_of(saved) | {"arrays/1.npy": array}))


def test_a_small_file_cannot_swell_in_memory(saved, tmp_path):
    with pytest.raises(Refusal, match="lists and groups"):
        read_project(edited(saved, ["view", "a"], [[]] * 200_001))
    with pytest.raises(Refusal, match="too long"):
        tree = "x"
        for _ in range(9):
            tree = ["+", tree, tree]
        read_project(edited(saved, ["document", "spec", "formula", "terms"], [[tree]]))
    entries = entries_of(edited(saved, ["document", "table", "columns", 0, "levels"], "labels/9.jsonl"))
    with pytest.raises(Refusal, match="more labels"):
        labels = (json.dumps(["a"] * 10_000) + "\n") * 120
        read_project(zipped(tmp_path / "a.linreg", entries | {"labels/9.jsonl": labels}))


def test_brackets_in_text_count_for_nothing(saved):
    note = '"[' * 200_001
    assert read_project(edited(saved, ["view", "sampled"], note)).view.sampled == note


def test_other_zips_are_refused(tmp_path):
    with pytest.raises(Refusal, match="not a Linreg project"):
        read_project(zipped(tmp_path / "a.linreg", {"word/document.xml": ""}))
    with pytest.raises(Refusal, match="damaged"):
        read_project(zipped(tmp_path / "a.linreg", {"project.json": "[" * 100_000}))


def test_the_limit_holds_for_opening_and_saving(saved, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.UNPACKED_BYTES._replace(most=50_000))
    with pytest.raises(Refusal, match="bytes when unpacked"):
        read_project(saved)
    with pytest.raises(Refusal, match="bytes when unpacked"):
        write_project(full_project(tmp_path), tmp_path / "a.linreg")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("trouble", "seen"),
    [(OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)), Refusal), (Cancelled(), Cancelled)],
)
def test_a_full_disk_or_cancel_leaves_the_earlier_file(saved, tmp_path, trouble, seen):
    def fail_halfway(share):
        if share > 0.5:
            raise trouble

    (path := tmp_path / "a.linreg").write_bytes(saved.read_bytes())
    with pytest.raises(seen):
        write_project(Project(Document.generated(Generator(slopes=(1.0, 2.0)))), path, fail_halfway)
    assert path.read_bytes() == saved.read_bytes()
    assert list(tmp_path.iterdir()) == [path]


SAVING = """
import pathlib, sys
from linreg_gui.document import Document
from linreg_gui.files.project import Project, write_project
from linreg_gui.model.teaching.generator import Generator
project, path = Project(Document.generated(Generator(n=200_000))), pathlib.Path(sys.argv[1])
"""


def test_a_kill_leaves_the_earlier_file(saved, tmp_path, pytestconfig):
    (path := tmp_path / "a.linreg").write_bytes(saved.read_bytes())
    script = SAVING + "write_project(project, path, lambda share: share and (print(flush=True), input()))"
    command = [sys.executable, "-c", script, path]
    with subprocess.Popen(command, cwd=pytestconfig.rootpath, stdin=-1, stdout=-1) as saver:
        assert saver.stdout.readline()
        saver.kill()
    assert path.read_bytes() == saved.read_bytes()
    write_project(read_project(path), other := tmp_path / "b.linreg")
    assert len(list(tmp_path.iterdir())) == 3
    write_project(read_project(path), path)
    assert sorted(tmp_path.iterdir()) == [path, other]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_write_that_the_system_refuses_leaves_the_earlier_file(saved, tmp_path, pytestconfig):
    (path := tmp_path / "a.linreg").write_bytes(saved.read_bytes())
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))\n"
    command = [sys.executable, "-c", SAVING + limit + "write_project(project, path)", path]
    assert b"a.linreg was not saved" in subprocess.run(command, cwd=pytestconfig.rootpath, stderr=-1).stderr
    assert path.read_bytes() == saved.read_bytes()
    assert list(tmp_path.iterdir()) == [path]
