"""One small run in each format of result file, and the parts to write other runs with."""

NAMES = ["Tax.Rates.Rounds", "Tax.Rates.Größe", "Tax.Rates.Later"]
OUTCOMES = ["passed", "failed", "skipped"]
DECLARATION = '<?xml version="1.0" encoding="utf-8"?>\n'

TRX = DECLARATION + """\
<TestRun id="1" xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest/2010">
  <Times start="2026-03-01T09:15:02.5+02:00" finish="2026-03-01T09:15:04.5+02:00" />
  <Results>
    <UnitTestResult executionId="e1" testId="t1" testName="Rounds" outcome="Passed" duration="00:00:00.25">
      <Output><StdOut>first
second</StdOut></Output>
    </UnitTestResult>
    <UnitTestResult executionId="e2" testId="t2" testName="Größe" outcome="Failed">
      <Output>
        <ErrorInfo><Message>1 &lt; 2</Message><StackTrace>at Rates.cs:7</StackTrace></ErrorInfo>
      </Output>
    </UnitTestResult>
    <UnitTestResult executionId="e3" testId="t3" testName="Later" outcome="NotExecuted">
      <Output><ErrorInfo><Message>next year</Message></ErrorInfo></Output>
    </UnitTestResult>
  </Results>
  <TestDefinitions>
    <UnitTest id="t1" name="Rounds">
      <Properties><Property><Key>Area</Key><Value>vat</Value></Property></Properties>
      <TestMethod codeBase="C:\\bin\\Tax.Tests.dll" className="Tax.Rates" name="Rounds" />
    </UnitTest>
    <UnitTest id="t2" name="Größe">
      <TestMethod codeBase="C:\\bin\\Tax.Tests.dll" className="Tax.Rates, Tax.Tests" name="Größe" />
    </UnitTest>
    <UnitTest id="t3" name="Later">
      <TestMethod codeBase="C:\\bin\\Tax.Tests.dll" className="Tax.Rates" name="Later" />
    </UnitTest>
  </TestDefinitions>
  <ResultSummary outcome="Failed">
    <Counters total="3" executed="2" passed="1" failed="1" error="0" notExecuted="0" />
  </ResultSummary>
</TestRun>
"""

NUNIT2 = DECLARATION + """\
<test-results name="Tax.nunit" total="3" errors="0" failures="1" not-run="1" ignored="1" invalid="0">
  <test-suite type="Assembly" name="C:\\bin\\Tax.Tests.dll" result="Failure">
    <results>
      <test-case name="Tax.Rates.Rounds" executed="True" result="Success" success="True" time="0,25">
        <properties><property name="Area" value="vat" /></properties>
      </test-case>
      <test-case name="Tax.Rates.Größe" executed="True" result="Failure" success="False">
        <failure><message><![CDATA[1 < 2]]></message><stack-trace>at Rates.cs:7</stack-trace></failure>
      </test-case>
      <test-case name="Tax.Rates.Later" executed="False" result="Ignored">
        <reason><message>next year</message></reason>
      </test-case>
    </results>
  </test-suite>
</test-results>
"""

NUNIT3 = DECLARATION + """\
<test-run id="0" result="Failed" total="3" passed="1" failed="1" inconclusive="0" skipped="1">
  <test-suite type="Assembly" id="1" name="Tax.Tests.dll" fullname="/bin/Tax.Tests.dll" result="Failed">
    <test-case id="2" name="Rounds" fullname="Tax.Rates.Rounds" result="Passed" duration="0.25">
      <properties><property name="Area" value="vat" /></properties>
      <output><![CDATA[first
second]]></output>
    </test-case>
    <test-case id="3" name="Größe" fullname="Tax.Rates.Größe" result="Failed">
      <failure><message><![CDATA[1 < 2]]></message><stack-trace>at Rates.cs:7</stack-trace></failure>
    </test-case>
    <test-case id="4" name="Later" fullname="Tax.Rates.Later" result="Skipped" label="Ignored">
      <reason><message>next year</message></reason>
    </test-case>
  </test-suite>
</test-run>
"""

XUNIT = DECLARATION + """\
<assemblies>
  <assembly name="/bin/Tax.Tests.dll" test-framework="xUnit.net 2.9.3" total="3" passed="1" failed="1">
    <errors />
    <collection name="Rates">
      <test name="Tax.Rates.Rounds" type="Tax.Rates" method="Rounds" result="Pass" time="0.25">
        <traits><trait name="Area" value="vat" /></traits>
        <output><![CDATA[first
second]]></output>
      </test>
      <test name="Tax.Rates.Größe" type="Tax.Rates" method="Größe" result="Fail">
        <failure><message><![CDATA[1 < 2]]></message><stack-trace>at Rates.cs:7</stack-trace></failure>
      </test>
      <test name="Tax.Rates.Later" type="Tax.Rates" method="Later" result="Skip">
        <reason><![CDATA[next year]]></reason>
      </test>
    </collection>
  </assembly>
</assemblies>
"""

JUNIT = DECLARATION + """\
<testsuites>
  <testsuite name="Tax.Tests.dll" tests="3" failures="1" errors="0" skipped="1">
    <testcase classname="Tax.Rates" name="Rounds" time="0.25">
      <properties><property name="Area" value="vat" /></properties>
      <system-out>first
second</system-out>
    </testcase>
    <testcase classname="Tax.Rates" name="Größe">
      <failure message="1 &lt; 2">at Rates.cs:7</failure>
    </testcase>
    <testcase classname="Tax.Rates" name="Later">
      <skipped message="next year" />
    </testcase>
  </testsuite>
</testsuites>
"""

FILES = {"trx": TRX, "nunit2": NUNIT2, "nunit3": NUNIT3, "xunit": XUNIT, "junit": JUNIT}
RESULT_TAGS = {"trx": "UnitTestResult", "nunit2": "test-case", "nunit3": "test-case", "xunit": "test",
               "junit": "testcase"}


def element(tag, *children, **attributes):
    """An underscore in an attribute's name stands for a hyphen."""
    written = "".join(f' {name.replace("_", "-")}="{value}"' for name, value in attributes.items())
    return f"<{tag}{written}>\n{''.join(children)}</{tag}>\n"


def trx_result(name, outcome, *rows):
    inner = [element("InnerResults", *rows)] if rows else []
    return element("UnitTestResult", *inner, executionId=name, testId=name, testName=name, outcome=outcome)


def trx(*results, **counters):
    return element("TestRun", element("Results", *results),
                   element("ResultSummary", element("Counters", **counters)))


def nunit2(*results, **counters):
    cases = (element("test-case", name=f"T{n}", result=result) for n, result in enumerate(results))
    return element("test-results", element("test-suite", element("results", *cases), name="S"), **counters)


def nunit3_assembly(name, *results, **counters):
    cases = (element("test-case", fullname=f"T{n}", result=result) for n, result in enumerate(results))
    return element("test-suite", *cases, type="Assembly", name=name, **counters)


def nunit3(*results, **counters):
    return element("test-run", nunit3_assembly("A.dll", *results), **counters)


def xunit(*results, **counters):
    cases = (element("test", name=f"T{n}", result=result) for n, result in enumerate(results))
    return element("assembly", element("collection", *cases), name="A.dll", **counters)


def case(name, *marks):
    return element("testcase", *map(element, marks), name=name)


def suite(*children, **counters):
    return element("testsuite", *children, **counters)
