"""From plain Python functions to cached machine code. All reaching into numba and LLVM is here.

`cache` runs in the user's process and needs only llvmlite. The rest runs in a child process, where
changing numba's behaviour can't affect anyone else's use of it.
"""
