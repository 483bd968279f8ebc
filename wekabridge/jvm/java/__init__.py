"""The code that runs inside the worker process. The parent reaches it through `jvm.runtime.call`.

The parent imports these modules too, to name the functions that it calls. So they import JPype only inside functions.
"""
