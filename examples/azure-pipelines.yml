# Copy this to azure-pipelines.yml. It records the tests, checks the run, and publishes the results and a redacted tape.
trigger:
  - main

jobs:
  - job: test
    strategy:
      matrix:
        Linux:
          image: ubuntu-24.04
        Windows:
          image: windows-2025
    pool:
      vmImage: $(image)
    steps:
      - task: UseDotNet@2
        inputs:
          version: 10.0.x

      # The folder packages holds the .nupkg files that testtape's scripts/package makes. Or name your own feed.
      - bash: |
          dotnet tool install testtape --source packages --tool-path "$AGENT_TEMPDIRECTORY/testtape"
          echo "##vso[task.prependpath]$AGENT_TEMPDIRECTORY/testtape"
        displayName: Install testtape

      # It exits with the code of dotnet test, so a failed test fails the job.
      - script: testtape record -o run.tape -- dotnet test
        displayName: Test

      # The steps from here on also run after a failure.
      - script: testtape check run.tape
        displayName: Check that no excluded test ran and no result was lost
        condition: succeededOrFailed()

      - script: testtape export run.tape --format trx -o results.trx
        displayName: Export the results, with those that were never reported
        condition: succeededOrFailed()

      - task: PublishTestResults@2
        condition: succeededOrFailed()
        inputs:
          testResultsFormat: VSTest
          testResultsFiles: results.trx

      # The tape of a run that hung and was cancelled is the most useful one.
      # Others can download an artifact, so it gets the tape without names, messages and output.
      - script: testtape redact run.tape -o safe.tape
        displayName: Redact the tape
        condition: always()

      - publish: safe.tape
        artifact: tape-$(Agent.OS)
        condition: always()
