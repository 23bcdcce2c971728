using System;
using Reqnroll;
using Reqnroll.UnitTestProvider;

[Binding]
public class Steps(IReqnrollOutputHelper output, IUnitTestRuntimeProvider runtime)
{
    int total;

    [StepDefinition(@"^(\d+) loaves$")]
    public void Loaves(int count) { total += count; output.WriteLine("counted"); }

    [StepDefinition(@"^the total is (\d+)$")]
    public void Total(int expected)
    {
        if (total != expected) throw new InvalidOperationException($"Expected {expected}\nbut found {total}");
    }

    [StepDefinition("the drawer jams")] public void Jam() => throw new InvalidOperationException("It is stuck.");
    [StepDefinition("the bell rings")] public void Bell() { }
    [StepDefinition("^the (.*) rings$")] public void Rings(string what) { }
    [StepDefinition("these prices:")] public void Prices(DataTable table) { }
    [StepDefinition("this note:")] public void Note(string text) { }
    [StepDefinition("^a sign that says (.*)$")] public void Sign(string text) { }
    [StepDefinition("the stock is counted")] public void Count() => throw new PendingStepException();
    [StepDefinition("the shop is shut")] public void Shut() => runtime.TestIgnore("It is Sunday.");

    [BeforeScenario("cursed")] public void Curse() => throw new InvalidOperationException("No flour.");
    [AfterScenario("haunted")] public void Haunt() => throw new InvalidOperationException("Boo.");
}
