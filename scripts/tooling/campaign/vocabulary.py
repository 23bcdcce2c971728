"""The words of generated suites. Many contain one another, so that a substring selects across groups."""

ROOTS = ("Bakery", "Museum", "Railway", "Vineyard")
AREAS = ("Orders", "Order", "Stock", "Staff", "Billing", "Legacy", "Api", "Küche")
CLASSES = (
    "OrderTests", "OrderTestsSlow", "StockTests", "PriceTests", "Prices", "Ledger", "LedgerFacts",
    "ShiftTests", "Shelf", "Scale", "TicketTests", "Ticket_Rules", "Billing_Api", "MenüTests", "Counter",
    "Cellar", "Signal", "SignalBox", "Archive", "Courier",
)
METHODS = (
    "Opens", "OpensLate", "Closes", "Counts", "CountsTwice", "Rounds", "Parses", "ParsesPrice", "Saves",
    "saves", "Loads", "Reloads", "Order", "Rejects", "Accepts", "Prints", "Sorts_ByName", "Weighs", "Prüft",
    "Smoke",
)

PLAIN_CATEGORIES = ("Smoke", "Slow", "Fast", "Nightly", "Db", "SmokeDb")
ODD_CATEGORIES = ("smoke", "Long Running", "Größe", "Api.V2", "R&D", "Tier(1)", "None", "Explicit", "a<b")

# A value is C# source. A dump shows the number 1 and the string "1" alike, yet filters treat them apart.
PROPERTIES = {
    "Owner": ('"Ana"', '"Ben"', '"ana"', '"Ana Lee"'),
    "Area": ('"Front"', '"Back"', '"Front.Desk"'),
    "Size": ('"Small"', '"Large"'),
    "Priority": ('"High"', '"Low"', '"High"', '"1"', "1", "2"),
    "Weight": ("3", "2.5"),
}

PLAIN_STRINGS = ("rye", "oat", "Rye", "spelt", "north", "v1.2")
ODD_STRINGS = (
    "", " ", "two words", "two  blanks", 'say "hi"', '"', "it's", "(x)", "f(", ")", "()", "[1]", "{k}",
    "C:\\tmp\\a", "end\\", "\\(", "a&b", "a && b", "a|b", "k=v", "x!=y", "wow!", "~home", "<b>", "a>b",
    "&amp;", "a,b", "a, b", "50%", "a+b*c?", "^a$", "a/b", "tab\there", "line\nbreak", "crème", "ÄÖÜ", "東京",
    "🍞", "</test>", "a text that is longer than forty characters, one",
    "a text that is longer than forty characters, two",
)
OTHER_ARGUMENTS = ("1", "2", "10", "-1", "2.5", "true", "'c'", "'('", "'\"'", "7L", "typeof(int)")

PLAIN_NAMES = ("Twin", "Twin", "Renamed", "Opens", "{m}_Alias", "{m}Too{a}", "Case.With.Dots")
ODD_NAMES = (
    "reads the label", "Lift (left)", "Rate(a = b)", "Half(", "Half)", "Sum(1)Twice", "Sum(1).Then(2)",
    "a|b", "Salt&Pepper", "NotThis!", "x~y", "k=v", "List<int>", 'Says("hi")', 'Inch"', "Back\\slash",
    "Pair(1, 2)", "Größe(ß)", "it's",
)
