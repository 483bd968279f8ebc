"""The code that runs inside the worker process. The parent reaches it through `jvm.runtime.call`."""
