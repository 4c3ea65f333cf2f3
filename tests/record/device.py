"""What the recorded programs import: buffers and launches on the mock driver."""

import ctypes

driver = ctypes.CDLL("libcuda.so.1")
driver.mockStart()
alive = []


def allocate(values, kind=ctypes.c_int, pieces=1):
    """The address of an allocation, or of each of several that lie end to end."""
    # With a gap after it, so that no other comes to lie there by chance.
    memory = (kind * (len(values) + 4))(*values)
    alive.append(memory)
    size = len(values) * ctypes.sizeof(kind) // pieces
    addresses = [ctypes.addressof(memory) + at * size for at in range(pieces)]
    for address in addresses:
        driver.mockAllocate(ctypes.c_uint64(address), ctypes.c_size_t(size))
    pointers = [ctypes.c_uint64(address) for address in addresses]
    return pointers if pieces > 1 else pointers[0]


def launch(kernel, blocks, threads, *arguments, is_captured=False):
    values = [ctypes.c_int(each) if isinstance(each, int) else each for each in arguments]
    return driver.mockLaunch(
        kernel.encode(),
        blocks,
        threads,
        ctypes.c_void_p(is_captured),
        ctypes.c_size_t(len(values)),
        (ctypes.c_size_t * len(values))(*map(ctypes.sizeof, values)),
        (ctypes.c_void_p * len(values))(*map(ctypes.addressof, values)),
    )
