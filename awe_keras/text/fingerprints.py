"""FarmHash's `Fingerprint64`, by which TensorFlow gives unknown words ids.

The packages that wrap Google's code lack wheels for most platforms, and only
unknown words come here. The function is frozen by its authors. Its constants
and steps mean nothing by themselves: they only mix bits, modulo 2^64.
"""

import struct

_MASK = 2**64 - 1
_K0, _K1, _K2 = 0xC3A5C85C97CB3127, 0xB492B66FBE98F273, 0x9AE16A3B2F90404F
_BLOCK = 64  # Bytes.


def fingerprint64(data: bytes) -> int:
    """Returns the hash of any bytes but none.

    >>> fingerprint64(b"Hello")
    15404698994557526151
    """
    size = len(data)
    if size < 4:
        first = data[0] + (data[size // 2] << 8)
        last = size + (data[-1] << 2)
        return _fold(first * _K2 ^ last * _K0) * _K2 & _MASK
    if size > _BLOCK:
        return _of_blocks(data)
    factor = _K2 + 2 * size
    if size < 8:
        first, last = struct.unpack("<2I", data[:4] + data[-4:])
        return _join(size + (first << 3), last, factor)
    if size <= 16:
        first, last = struct.unpack("<2Q", data[:8] + data[-8:])
        first += _K2
        return _join(
            _rotate(last, 37) * factor + first,
            (_rotate(first, 25) + last) * factor,
            factor,
        )
    return _of_17_to_64_bytes(data, factor)


def _of_17_to_64_bytes(data: bytes, factor: int) -> int:
    is_short = len(data) <= 32
    a, b, d, c = struct.unpack("<4Q", data[:16] + data[-16:])
    a, c, d = a * (_K1 if is_short else _K2), c * factor, d * _K2
    y = _rotate(a + b, 43) + _rotate(c, 30) + d
    z = _join(y, a + _rotate(b + _K2, 18) + c, factor)
    if is_short:
        return z
    e, f, g, h = struct.unpack("<4Q", data[16:32] + data[-32:-16])
    e, g, h = e * factor, (y + g) * factor, (z + h) * factor
    return _join(
        _rotate(e + f, 43) + _rotate(g, 30) + h,
        e + _rotate(f + a, 18) + g,
        factor,
    )


def _of_blocks(data: bytes) -> int:
    y = 81 * _K1 + 113
    z = _fold(y * _K2 + 113) * _K2
    x = 81 * _K2 + int.from_bytes(data[:8], "little")
    v0 = v1 = w0 = w1 = 0
    factor, weight = _K1, 1
    # The last block may overlap the one before it.
    last = len(data) - _BLOCK
    for start in [*range(0, last, _BLOCK), last]:
        words = struct.unpack_from("<8Q", data, start)
        if start == last:
            factor, weight = _K1 + ((z & 0xFF) << 1), 9
            w0 += (len(data) - 1) % _BLOCK
            v0 += w0
            w0 += v0
        x = _rotate(x + y + v0 + words[1], 37) * factor ^ w1 * weight
        y = _rotate(y + v1 + words[6], 42) * factor + v0 * weight + words[5]
        z = _rotate(z + w0, 33) * factor
        v0, v1 = _absorb(words[:4], v1 * factor, x + w0)
        w0, w1 = _absorb(words[4:], z + w1, y + words[2])
        x, z = z, x
    return _join(
        _join(v0, w0, factor) + _fold(y) * _K0 + z,
        _join(v1, w1, factor) + x,
        factor,
    )


def _absorb(words: tuple[int, ...], a: int, b: int) -> tuple[int, int]:
    start = a + words[0]
    total = start + words[1] + words[2]
    b = _rotate(b + start + words[3], 21) + _rotate(total, 44)
    return (total + words[3]) & _MASK, (b + start) & _MASK


def _join(first: int, second: int, factor: int) -> int:
    mixed = _fold((first ^ second) * factor)
    return _fold((second ^ mixed) * factor) * factor & _MASK


def _fold(value: int) -> int:
    value &= _MASK
    return value ^ value >> 47


def _rotate(value: int, bits: int) -> int:
    value &= _MASK
    return (value >> bits | value << 64 - bits) & _MASK
