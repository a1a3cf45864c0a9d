"""Hot loops, compiled by numba over Arrow buffers. `plain` holds a short twin of each."""
