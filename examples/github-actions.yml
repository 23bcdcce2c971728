# Copy this to .github/workflows/tests.yml. It records the tests, checks the run, and keeps the tape.
name: Tests

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4

      - uses: actions/setup-dotnet@v4
        with:
          dotnet-version: 10.0.x

      # The folder packages holds the two .nupkg files that testtape's scripts/package makes. Or name your own feed.
      - name: Install testtape
        run: |
          dotnet tool install testtape --source packages --tool-path "$RUNNER_TEMP/testtape"
          echo "$RUNNER_TEMP/testtape" >> "$GITHUB_PATH"

      # It exits with the code of dotnet test, so a failed test fails the job.
      - name: Test
        run: testtape record -o run.tape -- dotnet test

      # The steps from here on also run after a failure, if there is a tape.
      - name: Check that no excluded test ran and no result was lost
        if: ${{ !cancelled() && hashFiles('run.tape') != '' }}
        run: testtape check run.tape

      - name: Annotate the failures and findings, and write the job summary
        if: ${{ !cancelled() && hashFiles('run.tape') != '' }}
        run: testtape export --format github run.tape

      # The tape of a run that hung and was cancelled is the most useful one. A tape holds the tests' output.
      - name: Upload the tape
        if: ${{ always() && hashFiles('run.tape') != '' }}
        uses: actions/upload-artifact@v4
        with:
          name: tape
          path: run.tape
