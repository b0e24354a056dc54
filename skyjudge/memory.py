"""Keeping memory level through hours of plays."""

import ctypes
import gc
import platform


def keep_what_is_loaded() -> None:
    """Every later collection would walk all the libraries' objects again, with the tracker held up meanwhile."""
    gc.collect()
    gc.freeze()


def release_memory() -> None:
    """Closed decoders keep their pictures in cycles, and glibc keeps what each thread once used."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
