"""Memory by source line. `tracer` notes storages, `steps` finds the loop, and `profiler` makes records."""
