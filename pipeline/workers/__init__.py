"""Where the stages run: sandboxed processes on this machine, or a Dask cluster."""
