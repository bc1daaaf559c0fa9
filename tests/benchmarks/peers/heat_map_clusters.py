"""Prints the seconds that MNE takes for the heat-map test of contrast_benchmark.cpp, and then the largest cluster mass.

Usage: python3 heat_map_clusters.py MAPS.f32 HEIGHT WIDTH PERMUTATION_COUNT
"""

import sys
import time

import mne
import numpy as np
from scipy import stats

height, width, permutation_count = map(int, sys.argv[2:])
maps = np.fromfile(sys.argv[1], np.float32).reshape(-1, height, width).astype(float)
start = time.perf_counter()
t, clusters, _, _ = mne.stats.permutation_cluster_test(
    [maps[0::2], maps[1::2]], threshold=stats.t.isf(0.025, len(maps) - 2), n_permutations=permutation_count, tail=0,
    stat_fun=mne.stats.ttest_ind_no_p, n_jobs=1, seed=1, verbose="error")
print(time.perf_counter() - start, max(abs(t[cluster].sum()) for cluster in clusters))
