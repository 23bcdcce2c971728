"""The full names of the tests in corpora/suites/Greenhouse, in sorted groups."""

WATERING = [f"Greenhouse.Irrigation.WateringTests.{name}" for name in (
    "DoseFollowsPotSize(1,80)", "DoseFollowsPotSize(20,1600)", "DoseFollowsPotSize(5,400)",
    "OpensValveWhenSoilIsDry", "WaitsAfterRain")]
FAILING = "Greenhouse.Climate.HeaterTests.StartsBeforeFrost"
IGNORED = "Greenhouse.Climate.VentTests.ClosesInStrongWind"
EXPLICIT = "Greenhouse.Irrigation.PumpTests.DrainsTheTank"
# The ordinary tests that a filter on "Watering" excludes.
OTHERS = [
    "Greenhouse.Climate.HeaterTests.ReadsThermostat",
    FAILING,
    "Greenhouse.Climate.HeaterTests.StopsAtSunrise",
    'Greenhouse.Climate.VentTests.OpensWhenHot("roof",26)',
    'Greenhouse.Climate.VentTests.OpensWhenHot("side wall",30)',
    "Greenhouse.Irrigation.PumpTests.LogsControllerReply",
    "Greenhouse.Irrigation.PumpTests.PrimesBeforeStart",
]
ORDINARY = sorted(OTHERS + WATERING)
