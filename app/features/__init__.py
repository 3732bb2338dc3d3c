"""A folder for each capability. Its `feature.py` has what it gives the core, and its `cli.py`, if
it has one, its commands. The two are apart so that a command starts without loading the web app."""

# Pages, the protocol and the report take the features in this order.
FEATURES = (
    "preparation",
    "evidence",
    "method_comparison",
    "briefing",
    "discussion",
    "consensus",
    "scorecards",
    "panel_comparison",
    "events",
    "dependence",
    "decisions",
    "networks",
    "forecasts",
    "survival",
    "example",
    "languages",
    "deadlines",
    "mail",
    "privacy",
)
