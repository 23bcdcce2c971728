Feature: Till - Daily Takings
  Three steps, of which the second fails.
  Scenario: The second step fails
    Given 2 loaves
    When the drawer jams
    Then the total is 2

  Scenario: Sell
    Given 3 loaves
    And these prices:
      | item | price |
      | rye  | 2     |
    And this note:
      """
      Scenario: Not one
      -> error: nor this (0.0s)
      """
    Then the total is 3

  Scenario Outline: Sell several
    Given <count> loaves
    Then the total is <total>

    Examples: Small orders
      | count | total |
      | 1     | 1     |
      | 2     | 5     |

    @ignore
    Examples: Later
      | count | total |
      | 7     | 7     |

    Examples: Large orders
      | count | total |
      | 10    | 10    |
      | 10    | 11    |

  Scenario Outline: One block
    Given a sign that says <text>

    Examples:
      | text                   |
      | "open" [InlineData(1)] |
      | a \| b // #line 3      |

  Scenario Outline: Unnamed blocks
    Given <count> loaves

    Examples:
      | count |
      | 4     |

    Examples:
      | count |
      | 5     |

  Scenario: Sell_several_more
    Given 1 loaves

  Scenario: A step is pending
    Given 1 loaves
    When the stock is counted
    Then the total is 1

  Scenario: A step is undefined
    Given 1 loaves
    When the moon rises
    Then the total is 1

  Scenario: A step skips
    Given the shop is shut
    Then the total is 0

  @cursed
  Scenario: A hook fails
    Given 1 loaves

  Scenario: The same step twice
    Given 1 loaves
    Then the total is 1
    Given 1 loaves
    Then the total is 1
    And the total is 2

  @ignore
  Scenario: Switched off
    Given 1 loaves
