"""Gaussian mutation steps, drawn from a counter so that the loop runs in SIMD lanes.

Drawing the steps is most of the work of an evolution. NumPy's generator branches on each draw;
this one hashes (stream, position) with SplitMix64 and applies Box and Muller's transform, with
series in place of `log`, `sin` and `cos`, which Numba does not vectorise. It uses only exactly
rounded operations, so a stream is the same on every machine.
"""

import numpy as np

from bnlab.common.kernels import kernel

f32 = np.float32


@kernel
def add_gaussian_steps(start: np.ndarray, sigma: float, stream: int, out: np.ndarray) -> None:
    """Set `out` to `start` plus independent N(0, sigma²) steps, which depend on `stream` alone.

    Both arrays are float32 of one even length, since steps come in twos. `stream` is a random
    64-bit number. The radius has 31 bits, so steps reach 6.6 sigma.
    """
    half = len(start) // 2
    start_x, start_y, out_x, out_y = start[:half], start[half:], out[:half], out[half:]
    for position in range(half):
        bits = _split_mix(np.uint64(stream) + np.uint64(position) * np.uint64(0x9E3779B97F4A7C15))
        uniform = (f32(np.int32(bits >> np.uint64(33))) + f32(0.5)) * f32(2.0**-31)
        radius = f32(sigma) * np.sqrt(f32(-2) * _log(uniform))
        x, y = _point_on_circle(f32(np.int32(bits)) * f32(np.pi / 2**32))
        out_x[position] = start_x[position] + radius * x
        out_y[position] = start_y[position] + radius * y


@kernel
def _split_mix(state: np.uint64) -> np.uint64:
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


@kernel
def _log(value: np.float32) -> np.float32:
    """Write `value` as m * 2**exponent with m near 1; then log m = 2 artanh((m - 1) / (m + 1))."""
    bits = f32(value).view(np.int32)
    exponent = np.int32(bits - 0x3F3504F3) >> 23  # the constant is the bits of sqrt(1/2)
    mantissa = np.int32(bits - (exponent << 23)).view(np.float32)
    t = (mantissa - f32(1)) / (mantissa + f32(1))
    s = t * t
    series = f32(2) + s * (f32(2 / 3) + s * (f32(2 / 5) + s * f32(2 / 7)))
    return f32(np.int32(exponent)) * f32(np.log(2)) + t * series


@kernel
def _point_on_circle(half_angle: np.float32) -> tuple[np.float32, np.float32]:
    """Cosine and sine of twice `half_angle`, which lies within a right angle of zero."""
    s = half_angle * half_angle
    sine = f32(1 / 120) + s * (f32(-1 / 5040) + s * (f32(1 / 362880) + s * f32(-1 / 39916800)))
    sine = half_angle * (f32(1) + s * (f32(-1 / 6) + s * sine))
    cosine = f32(1 / 24) + s * (f32(-1 / 720) + s * (f32(1 / 40320) + s * f32(-1 / 3628800)))
    cosine = f32(1) + s * (f32(-1 / 2) + s * cosine)
    return f32(1) - f32(2) * sine * sine, f32(2) * sine * cosine
