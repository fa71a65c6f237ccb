"""From plain Python functions to cached machine code. All reaching into numba and LLVM is here.

The modules here run in the user's process and need only llvmlite. `compiler` runs in a child process, where
changing numba's behaviour can't affect anyone else's use of it.
"""
