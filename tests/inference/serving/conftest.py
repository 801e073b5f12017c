from tests.export.fixtures import *  # noqa: F403
