"""A ratio of two times, as the median of paired runs with its range."""

import numpy as np

PAIRS = 3


def spread(ratios):
    median, least, most = (
        f"{ratio:,.{int(ratio < 30) + int(ratio < 3)}f}" for ratio in np.percentile(ratios, [50, 0, 100])
    )
    return f"{median} ({least} to {most})"
