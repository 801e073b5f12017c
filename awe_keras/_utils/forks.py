"""Keeps a process from forking while another thread holds a library's lock.

A forked child has copies of all locks, but only the thread that forked. A lock
that another thread held, as inside ONNX Runtime or RE2, is never released.
"""

# These two take locks of their own before a fork. Hooks run in reverse order,
# so importing them first lets a thread that we wait for still use them.
import concurrent.futures.thread  # noqa: F401
import logging  # noqa: F401
import os
import threading
import weakref

# Each thread has a lock of its own, so threads never wait for one another.
_of_this_thread = threading.local()
_of_all_threads: "weakref.WeakSet[threading.RLock]" = weakref.WeakSet()
_joining = threading.RLock()
_held_for_the_fork: "list[threading.RLock]" = []


def held_off() -> "threading.RLock":
    """Returns a context manager. A fork waits until its block has ended.

    The block must not wait for another thread that enters such a block.
    """
    try:
        return _of_this_thread.lock
    except AttributeError:
        with _joining:
            _of_this_thread.lock = threading.RLock()
            _of_all_threads.add(_of_this_thread.lock)
        return _of_this_thread.lock


def _before_fork() -> None:
    _joining.acquire()
    for lock in list(_of_all_threads):
        lock.acquire()
        _held_for_the_fork.append(lock)


def _after_fork() -> None:
    while _held_for_the_fork:
        _held_for_the_fork.pop().release()
    _joining.release()


if hasattr(os, "register_at_fork"):  # Windows does not fork.
    os.register_at_fork(
        before=_before_fork,
        after_in_parent=_after_fork,
        after_in_child=_after_fork,
    )
