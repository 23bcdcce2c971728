"""The project that the examples of the manual name. With the variable TROUBLE set, one of its tests fails."""

import shutil
import subprocess

import pytest

from workshop import PACKAGES, build, write_project

SOURCE = """
namespace Shop {
    using NUnit.Framework;
    [Category("Cart")] public class Cart {
        [Test, Category("Smoke")] public void Add() { }
        [TestCase("a,b")] public void Coupon(string code) { }
        [Test] public void TotalIsRight() =>
            Assert.That(Environment.GetEnvironmentVariable("TROUBLE"), Is.Null);
    }
    public class Stock { [Test] public void Recounts() { } }
}
"""


@pytest.fixture(scope="session")
def built_shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual") / "Shop"
    write_project(folder, PACKAGES["NUnit"], SOURCE, "<TargetFramework>net10.0</TargetFramework>")
    for arguments in ["new", "sln", "--format", "sln", "--no-update-check"], ["sln", "add", "Shop.csproj"]:
        subprocess.run(["dotnet", *arguments], cwd=folder, check=True)
    return build(folder)


@pytest.fixture
def shop(built_shop):
    """The built project, from which all that a test leaves is removed."""
    before = set(built_shop.iterdir())
    yield built_shop
    for path in set(built_shop.iterdir()) - before:
        shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
