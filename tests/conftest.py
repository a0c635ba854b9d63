import os

from hypothesis import settings

# No test may find a real key or endpoint, and a loopback server gets a dummy key.
for name in [name for name in os.environ if name.startswith(("ANTHROPIC_", "IRIS_")) and "_TEST_" not in name]:
    del os.environ[name]
os.environ["IRIS_MODEL_KEY"] = "dummy"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
