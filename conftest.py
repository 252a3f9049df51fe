"""The fixtures that every test may use. Each plugin is a module of ci/fixtures."""

pytest_plugins = [
    "ci.fixtures.home",
    "ci.fixtures.samples",
    "ci.fixtures.databases",
    "ci.fixtures.tracking",
    "ci.fixtures.sweeps",
    "ci.fixtures.questions",
    "ci.fixtures.properties",
]
