#include <catch2/catch.hpp>

#include "analyzers/failure/text.hpp"

namespace testtape::failure {
namespace {

/// The first frame and the test's, with no file at hand.
std::string ends_of(std::string_view test, std::string_view stack) {
    const Trail trail = trail_of(test, stack, {}, Checkout());
    return trail.frames.empty() ? "" : trail.first()->place() + ' ' + trail.test()->place();
}

TEST_CASE("A test's frame is told from those of helpers, libraries and namesakes", "[failure]") {
    CHECK(ends_of("Shop.CartTests.Add(1.5)", R"(   at Lib.Check.Equal[T](T a) in /_/src/Check.cs:line 90
   at Shop.Cart.Add(Double n) in /home/ci/src/Cart.cs:line 7
   at Shop.CartTests.<>c.<Add>b__1_0() in /home/ci/test/CartTests.cs:line 22
   at System.Linq.Enumerable.Any()
   at Shop.CartTests.Add(Double n) in /home/ci/test/CartTests.cs:line 20
   at Shop.Fixture.Run() in /home/ci/test/Fixture.cs:line 3)") ==
          "/home/ci/src/Cart.cs:7 /home/ci/test/CartTests.cs:22");
    CHECK(ends_of("Shop.Derived.Pays",
                  "   bei Shop.Base.<Pays>d__1.MoveNext() in C:\\My code\\Base.cs:Zeile 5.\r\n") ==
          R"(C:\My code\Base.cs:5 C:\My code\Base.cs:5)");
    CHECK(ends_of("Tests.it pays", "at Tests.it pays() in /a/b/Tests.fs:line 4") ==
          "/a/b/Tests.fs:4 /a/b/Tests.fs:4");
    CHECK(ends_of("test_cart.Cart.test_add", R"(Traceback (most recent call last):
  File "test_cart.py", line 9, in test_add
    cart.add()
  File "cart.py", line 2, in add
  File ".venv/lib/python3.11/site-packages/money.py", line 70, in parse)") == "cart.py:2 test_cart.py:9");
    CHECK(ends_of("Shop.Cart.Add", "   at Shop.Cart.Add()").empty());
}

TEST_CASE("A message keeps its layout, and cannot steer a terminal", "[failure]") {
    CHECK(laid_out("\n  Expected: \"ab\"\r\n  But was:  \"a\x1b\"\r\n  -----------^\n", 1, 9) ==
          " Expected: \"ab\"\n But was:  \"a" + printable("\x1b") + "\"\n -----------^\n");
    CHECK(laid_out("1\n2\n3\n4", 0, 2).starts_with("1\n2\n… and 2 more lines"));
    CHECK(laid_out(" \n", 2, 2).empty());
}

}  // namespace
}  // namespace testtape::failure
