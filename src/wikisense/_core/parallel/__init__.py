"""An ordered parallel map, on threads or on Dask."""
