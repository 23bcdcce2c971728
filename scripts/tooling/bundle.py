"""Makes an installed testtape independent of Debian's packages, apart from the C library."""

import re
import shutil
import subprocess
from pathlib import Path

from . import REPOSITORY, ToolingError

# Those that lay out a graph, write SVG, and draw PNG and PDF.
PLUGINS = ("core", "dot_layout", "pango")
FONTS = [Path("/usr/share/fonts/truetype/dejavu") / name
         for name in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf")]


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if done.returncode != 0:
        raise ToolingError(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def named_libraries(program: Path) -> list[Path]:
    """Those that the program links, and those that it loads on first use, which no dependency scan shows."""
    known = dict(re.findall(r"(\S+) \(libc6,\S+\) => (\S+)", output_of("/sbin/ldconfig", "-p")))
    names = {name.decode()
             for name in re.findall(rb"\0(lib[\w.+-]+\.so\.[\d.]+)(?=\0)", program.read_bytes())}
    if missing := names - known.keys():
        raise ToolingError(f"{program} needs {', '.join(sorted(missing))}, which this system lacks")
    return [Path(known[name]) for name in names]


def with_dependencies(libraries: list[Path]) -> set[Path]:
    return {*libraries, *map(Path, re.findall(r"=> (/\S+)", output_of("ldd", *libraries)))}


def packages_of(files: set[Path]) -> dict[Path, str]:
    """The Debian package of each file. dpkg knows some under /lib and some under /usr/lib."""
    patterns = {file: "*" + str(file.resolve()).removeprefix("/usr") for file in files}
    lines = [line.split(": ")
             for line in output_of("dpkg-query", "--search", *patterns.values()).splitlines()]
    owners = {"*" + path.removeprefix("/usr"): package.partition(":")[0] for package, path in lines}
    return {file: owners[pattern] for file, pattern in patterns.items()}


def write_notices(packages: set[str], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for package in packages:
        shutil.copyfile(f"/usr/share/doc/{package}/copyright", folder / f"{package}.copyright")
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")
    rows = output_of("dpkg-query", "--show", "--showformat",
                     "${Package}: ${source:Package} ${source:Version}\n",
                     *packages)
    (folder / "README.txt").write_text(
        "lib/testtape holds unchanged files of these Debian packages, each listed with its source package.\n"
        "Their notices are in this folder, and the texts that they cite are in common-licenses.\n\n" + rows)


def bundle(prefix: Path) -> None:
    """Adds lib/testtape. The program finds it by a path in its own header, which no child inherits."""
    program, folder = prefix / "bin/testtape", prefix / "lib/testtape"
    named = named_libraries(program)
    graphviz = Path(output_of("pkg-config", "--variable=libdir", "libgvc").strip()) / "graphviz"
    plugins = [next(graphviz.glob(f"libgvplugin_{name}.so.?")) for name in PLUGINS]
    packages = packages_of(with_dependencies(named + plugins) | set(FONTS))
    packages = {file: package for file, package in packages.items() if package != "libc6"}

    for file in packages:
        # Graphviz looks for its plug-ins in this folder beside its library.
        place = folder / ("graphviz" if file in plugins else "fonts" if file in FONTS else "")
        place.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, place / file.name)
    shutil.copyfile(REPOSITORY / "packaging/fonts.conf", folder / "fonts/fonts.conf")
    index = next(graphviz.glob("config*"))
    entries = re.finditer(r"^(lib\S+) .*?^}\n", index.read_text(), re.MULTILINE | re.DOTALL)
    (folder / "graphviz" / index.name).write_text(
        "".join(entry[0] for entry in entries if graphviz / entry[1] in plugins))
    write_notices(set(packages.values()), prefix / "share/doc/testtape/notices")

    # Unlike RUNPATH, RPATH also serves the libraries' own needs, and comes before LD_LIBRARY_PATH.
    output_of("patchelf", "--force-rpath", "--set-rpath", "$ORIGIN/../lib/testtape", program)
