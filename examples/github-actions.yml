# Copy this to .github/workflows/tests.yml. It records the tests, checks the run, and uploads a redacted tape.
name: Tests

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4

      - uses: actions/setup-dotnet@v4
        with:
          dotnet-version: 10.0.x

      # The folder packages holds the .nupkg files that testtape's scripts/package makes. Or name your own feed.
      - name: Install testtape
        shell: bash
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

      # The tape of a run that hung and was cancelled is the most useful one.
      # Others can download an artifact, so it gets the tape without names, messages and output.
      - name: Redact the tape
        if: ${{ always() && hashFiles('run.tape') != '' }}
        run: testtape redact run.tape -o safe.tape

      - name: Upload the redacted tape
        if: ${{ always() && hashFiles('safe.tape') != '' }}
        uses: actions/upload-artifact@v4
        with:
          name: tape-${{ matrix.os }}
          path: safe.tape
