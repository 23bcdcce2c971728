"""Inputs are recognised by content: on standard input, in folders and in archives."""

import gzip
import io
import subprocess
import tarfile
import zipfile

import pytest

from harness import dump_of, inputs_of, run_of, runs_of, settings_of, testtape, text_of, without_places

CASE = "6.3.1/D-limit"
FILES = {f"Dump/{path.name}": path.read_bytes() for path in inputs_of(CASE)}


def zst(data):
    return subprocess.run(["zstd", "-c"], input=data, capture_output=True, check=True).stdout


def zipped(files, method=zipfile.ZIP_DEFLATED):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", method) as out:
        for name, data in files.items():
            out.writestr(name, data)
    return archive.getvalue()


def tarred(files):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as out:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            out.addfile(member, io.BytesIO(data))
    return archive.getvalue()


ARCHIVES = {
    "zip": zipped,
    "stored-zip": lambda files: zipped(files, zipfile.ZIP_STORED),
    "zip-in-zip": lambda files: zipped({"artifact.zip": zipped(files)}),
    "tar": tarred,
    "tar.gz": lambda files: gzip.compress(tarred(files)),
    "tar.zst": lambda files: zst(tarred(files)),
}


@pytest.fixture(scope="module")
def plain():
    return without_places(runs_of(*inputs_of(CASE)))


@pytest.mark.parametrize("kind", ARCHIVES)
def test_archive_reads_as_its_files(kind, write, plain):
    archive = ARCHIVES[kind](FILES)
    assert without_places(runs_of(write("no-extension", archive))) == plain
    assert without_places(runs_of("-", stdin=archive)) == plain


@pytest.mark.parametrize("compress", [bytes, gzip.compress, zst], ids=["plain", "gz", "zst"])
def test_one_file_reads_by_content(compress, write):
    expected = without_places(runs_of(dump_of(CASE)))
    data = compress(dump_of(CASE).read_bytes())
    assert without_places(runs_of(write("renamed.txt", data))) == expected
    assert without_places(runs_of("-", stdin=data)) == expected


def test_folder_reads_as_its_files_and_lists_the_others(write, tmp_path, plain):
    for name, data in FILES.items():
        write(f"bin/Debug/{name}", data)
    write("bin/Debug/Greenhouse.pdb", bytes(range(256)))
    assert without_places(runs_of(tmp_path)) == plain
    assert "Greenhouse.pdb" in testtape("explain", tmp_path).stderr


def test_evidence_names_the_member_of_an_archive(write):
    archive = write("ci.zip", zipped({"Prüfung/E_a.dump": text_of(CASE)}))
    assert run_of(archive)["files"] == [f"{archive}/Prüfung/E_a.dump"]


def test_nothing_is_unpacked(write, tmp_path):
    write("in/a.zip", zipped({"../escaped.dump": text_of(CASE)}))
    assert run_of("a.zip", cwd=tmp_path / "in")["complete"]
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.zip", "in"]


def test_a_link_back_to_the_folder_is_no_loop(write, tmp_path):
    write("E.dump", text_of(CASE))
    (tmp_path / "again").symlink_to(tmp_path)
    assert len(runs_of(tmp_path)) == 1


@pytest.mark.parametrize("kind", ["zip", "tar.gz", "tar.zst"])
def test_a_cut_archive_is_named(kind, write):
    archive = ARCHIVES[kind](FILES)
    done = testtape("explain", write("cut.bin", archive[:len(archive) // 2]))
    assert (done.returncode, done.stdout) == (2, "")
    assert "cut.bin" in done.stderr


def test_archives_nested_without_end_are_refused():
    files = FILES
    for _ in range(12):
        files = {"inner.zip": zipped(files)}
    done = testtape("explain", "-", stdin=files["inner.zip"])
    assert done.returncode == 2
    assert "nested" in done.stderr


@pytest.mark.parametrize("program", ["gzip", "zstd"])
@pytest.mark.parametrize("size", [30, 1500, -3])
def test_a_compressed_dump_that_is_cut_says_so(program, size, write):
    whole = subprocess.run([program, "-c", dump_of(CASE)], stdout=subprocess.PIPE, check=True).stdout
    done = testtape("explain", write("cut.z", whole[:size]))
    assert done.returncode == 2 and "cut.z: cannot be unpacked" in done.stderr


@pytest.mark.parametrize("program", ["gzip", "zstd"])
def test_an_empty_file_that_is_compressed_is_no_damage(program):
    empty = subprocess.run([program], input=b"", stdout=subprocess.PIPE, check=True).stdout
    assert runs_of("-", stdin=zipped({"empty.z": empty, **FILES}))


def test_named_settings_that_are_not_well_formed_are_refused_with_their_line(write):
    path = write("bad.runsettings", "<RunSettings>\n<NUnit>\n</Nunit>\n</RunSettings>\n")
    done = testtape("explain", dump_of(CASE), path)
    assert done.returncode == 2
    assert "bad.runsettings" in done.stderr and "line 3" in done.stderr


@pytest.mark.parametrize("name, content", [
    ("old.log.gz", gzip.compress(bytes(range(256)) * 99)[:200]),
    ("template.runsettings", settings_of(CASE).read_bytes()[:-20]),
], ids=["cut-log", "broken-settings"])
def test_a_broken_file_elsewhere_in_a_folder_does_not_hide_the_dump(name, content, write, tmp_path):
    write("tests/Dump/E.dump", text_of(CASE))
    write(f"other/{name}", content)
    done = testtape("explain", tmp_path)
    assert name in done.stderr
    assert "input-respected" in done.stdout
