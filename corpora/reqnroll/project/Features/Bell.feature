Feature: Bell

  Scenario: Two bindings fit
    Given 1 loaves
    And 2 loaves
    And 3 loaves
    When the bell rings
    And 4 loaves
    And 5 loaves
    Then the total is 15

  # xUnit drops the output of a test that is skipped, so a hook fails this one afterwards.
  @haunted
  Scenario: A step skips, and a hook fails
    Given the shop is shut
    Then the total is 0
