"""Where to write each word of a network so that every label can be read.

Points are complex numbers, x + iy, in the pixels at which the network is meant to be seen.
"""

from collections.abc import Iterable

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

WIDTH = 960
FONT_SIZE = 12
LABEL_HEIGHT = 18
_GAP = 16 + 12j  # between two labels: enough to see the line that joins them
_AREA_PER_WORD = 3200
_MIN_HEIGHT = 300
_LINE_LENGTH = 38
# Labels are wide and low, so words are spaced out in a narrow frame that is then stretched.
_STRETCH = 1.9


def place_words(edges: Iterable[tuple[str, str]]) -> pd.DataFrame:
    """Columns x, y and width by word. The same edges always give the same places."""
    graph = nx.Graph(list(edges))
    if not graph:
        return pd.DataFrame(columns=["x", "y", "width"], dtype=float)
    # Set on a circle in depth-first order, a tree starts with no edges that cross.
    clusters = [
        list(nx.dfs_preorder_nodes(graph, min(cluster)))
        for cluster in sorted(nx.connected_components(graph), key=len, reverse=True)
    ]
    words = [word for cluster in clusters for word in cluster]
    widths = np.array([_text_width(word) + 6 for word in words], np.float32) / _STRETCH
    area = (len(words) + len(clusters)) * _AREA_PER_WORD
    height = max(_MIN_HEIGHT, area / WIDTH)
    frame = complex(min(WIDTH / _STRETCH, area / height + 2 * widths.max()), height)

    plots = _share_out(0j, frame, [len(cluster) + 1 for cluster in clusters])
    start = [_unfold(graph, cluster, *plot) for cluster, plot in zip(clusters, plots, strict=True)]
    joined = nx.to_numpy_array(graph, nodelist=words, dtype=np.float32)
    points = _relax(np.concatenate(start).astype(np.complex64), joined, widths, frame)
    points = _separate(points, widths)
    x, y = points.real - (points.real - widths / 2).min(), points.imag - points.imag.min()
    places = {"x": x * _STRETCH, "y": y, "width": widths * _STRETCH}
    return pd.DataFrame(places, words, dtype=float).round()


def extent(places: pd.DataFrame) -> tuple[float, float]:
    """The width and height that the result of `place_words` takes up."""
    return max(places["x"] + places["width"] / 2, default=0), max(places["y"], default=0)


def _text_width(word: str) -> float:
    font = FontProperties(family="DejaVu Sans", size=FONT_SIZE)
    return text_to_path.get_text_width_height_descent(word, font, ismath=False)[0]


def _share_out(corner: complex, size: complex, weights: list[int]) -> list[tuple[complex, complex]]:
    """Cut a rectangle into one plot for each weight, as a treemap does."""
    if len(weights) == 1:
        return [(corner, size)]
    shares = np.cumsum(weights[:-1]) / sum(weights)
    cut = int(np.abs(shares - 0.5).argmin())
    long_side = size.real if size.real > size.imag else size.imag * 1j
    first = long_side * shares[cut]
    return [
        *_share_out(corner, size - long_side + first, weights[: cut + 1]),
        *_share_out(corner + first, size - first, weights[cut + 1 :]),
    ]


def _unfold(graph: nx.Graph, cluster: list[str], corner: complex, size: complex) -> np.ndarray:
    """Lay one cluster out in its plot, with distances close to the lengths of its paths."""
    if len(cluster) == 2:
        return corner + size / 2 + np.array([-0.5j, 0.5j]) * _LINE_LENGTH
    steps = nx.floyd_warshall_numpy(graph.subgraph(cluster), nodelist=cluster).astype(np.float32)
    weights = np.divide(1, steps**2, out=np.zeros_like(steps), where=steps > 0)
    # Stress majorisation: Kamada and Kawai's criterion, in a tenth of networkx's time.
    solve = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights, 1e-6, hermitian=True)
    points = np.exp(2j * np.pi * np.arange(len(cluster)) / len(cluster)).astype(np.complex64)
    for _ in range(len(cluster) + 10):
        offsets = points[:, None] - points
        points = solve @ (weights * steps / (np.abs(offsets) + 1e-6) * offsets).sum(axis=1)

    long_axis = np.exp(0.5j * np.angle((points**2).sum()))
    points = points / long_axis * (1 if size.real > size.imag else 1j)
    x, y = (
        extent / 2 + (part - (part.min() + part.max()) / 2) / max(np.ptp(part), 1) * room
        for part, extent in [(points.real, size.real), (points.imag, size.imag)]
        for room in [max(extent - 48, extent / 3)]
    )
    return corner + x + 1j * y


def _relax(
    points: np.ndarray, joined: np.ndarray, widths: np.ndarray, frame: complex
) -> np.ndarray:
    """Let edges pull and near words push, inside the frame."""
    ends = np.nonzero(np.triu(joined))
    for longest_move in np.linspace(6, 1, 80, dtype=np.float32):
        offsets = points[:, None] - points
        distances = np.abs(offsets) + 1e-6
        push = np.maximum(1.5 * _LINE_LENGTH - distances, 0) * 0.12
        pull = joined * (distances - 0.8 * _LINE_LENGTH) * 0.22
        force = ((push - pull) / distances * offsets).sum(axis=1)
        force += _off_lines(points, widths, *ends) + _apart(points, widths)
        points = points + force / np.maximum(np.abs(force) / longest_move, 1)
        points.real = np.clip(points.real, widths / 2, frame.real - widths / 2)
        points.imag = np.clip(points.imag, 0, frame.imag)
    return points


def _off_lines(
    points: np.ndarray, widths: np.ndarray, first: np.ndarray, second: np.ndarray
) -> np.ndarray:
    """Part each word from any line that passes behind it, where the line would seem to end."""
    lines = points[second] - points[first] + 1e-6
    lengths = np.abs(lines)
    normals = 1j * lines / lengths
    # With each line turned to run from 0 to 1, the imaginary part is the distance from it.
    turned = (points[:, None] - points[first]) * (1 / lines)
    reach = (widths[:, None] * np.abs(normals.real) + LABEL_HEIGHT * np.abs(normals.imag)) / 2 + 7
    push = 1.5 * np.maximum(reach - np.abs(turned.imag) * lengths, 0) * np.sign(turned.imag)
    push *= np.abs(turned.real - 0.5) < 0.48
    moves = push @ normals
    np.add.at(moves, first, -(push * (1 - turned.real)).sum(axis=0) * normals)
    np.add.at(moves, second, -(push * turned.real).sum(axis=0) * normals)
    return moves


def _apart(points: np.ndarray, widths: np.ndarray) -> np.ndarray:
    """For each word, the shortest move that would part it from the labels that it touches."""
    offsets = points[:, None] - points
    wide = (widths[:, None] + widths) / 2 + _GAP.real / _STRETCH - np.abs(offsets.real)
    high = LABEL_HEIGHT + _GAP.imag - np.abs(offsets.imag)
    one, other = np.nonzero(np.triu((wide > 0) & (high > 0), 1))
    wide, high, offsets = wide[one, other], high[one, other], offsets[one, other]
    sideways, down = np.copysign(wide, offsets.real), 1j * np.copysign(high, offsets.imag)
    halves = np.where(wide * _STRETCH < high, sideways, down) / 2
    moves = np.zeros_like(points)
    np.add.at(moves, one, halves)
    np.add.at(moves, other, -halves)
    return moves


def _separate(points: np.ndarray, widths: np.ndarray) -> np.ndarray:
    """Part the labels that still touch, letting the frame grow."""
    for _ in range(300):
        moves = _apart(points, widths)
        if np.abs(moves).max() < 0.3:
            break
        points = points + moves
    return points
