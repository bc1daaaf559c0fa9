"""Writes the data of the cluster tests, and MNE's clusters for them. Usage, in this directory: python3 clusters.py"""

import mne
import numpy as np
from scipy import ndimage, stats

SUBJECT_COUNT = 10
rng = np.random.default_rng(3)
mne.set_log_level("error")


def simulate_levels(level_count, shape):
    """Returns smooth noise by level, subject, row and column. The first level is higher early and lower late."""
    data = ndimage.gaussian_filter(rng.normal(size=(level_count, SUBJECT_COUNT, *shape)), (0, 0, 1, 1))
    data /= data.std()
    data[0, ..., 2:5] += 1.2
    data[0, ..., 5:7] -= 1.0
    return data.round(2)


def find_two_sample_clusters(data, options):
    """For independent samples, MNE's two-tailed null distribution has the signed maximum of the masses, which makes p
    too small. The absolute maximum is the larger of the two one-tailed maxima under the same permutations."""
    def run_test(levels, tail):
        return mne.stats.permutation_cluster_test(
            list(levels), stat_fun=mne.stats.ttest_ind_no_p, **options | {"tail": tail})
    statistics, masks, _, _ = run_test(data, 0)
    maxima = np.maximum(run_test(data, 1)[3], run_test(-data, 1)[3])
    return statistics, masks, [np.mean(maxima >= abs(statistics[mask].sum()) - 1e-9) for mask in masks], maxima


def find_clusters(data, is_within):
    level_count = len(data)
    error_df = (level_count - 1) * (SUBJECT_COUNT - 1) if is_within else level_count * (SUBJECT_COUNT - 1)
    options = {"n_permutations": 4000, "seed": 1, "out_type": "mask"}
    if level_count == 2:
        options |= {"threshold": stats.t.isf(0.025, error_df), "tail": 0}
        if is_within:
            return mne.stats.permutation_cluster_1samp_test(data[0] - data[1], **options)
        return find_two_sample_clusters(data, options)
    options |= {"threshold": stats.f.isf(0.05, level_count - 1, error_df), "tail": 1}
    if is_within:  # MNE permutes across subjects here, so its p values do not apply.
        def compute_f(*levels):
            return mne.stats.f_mway_rm(np.swapaxes(levels, 0, 1), [level_count], "A", return_pvals=False)[0]
        options |= {"stat_fun": compute_f, "n_permutations": 2}
    return mne.stats.permutation_cluster_test(list(data), **options)


with open("cluster_rows.csv", "w") as rows, open("cluster_expected.csv", "w") as expected:
    print("design,level,subject,width,values", file=rows)
    print("design,mass,p,features", file=expected)
    for name, level_count, shape, is_within in [
            ("between_course", 2, (1, 30), False), ("within_course", 2, (1, 30), True),
            ("between_map", 3, (6, 10), False), ("within_three", 3, (1, 30), True)]:
        data = simulate_levels(level_count, shape)
        for level, subject in np.ndindex(level_count, SUBJECT_COUNT):
            subject_index = subject if is_within else level * SUBJECT_COUNT + subject
            print(name, level, subject_index, shape[1], " ".join(map(str, data[level, subject].flat)), sep=",", file=rows)
        statistics, masks, p_values, _ = find_clusters(data, is_within)
        for mask, p in sorted(zip(masks, p_values), key=lambda cluster: -abs(statistics[cluster[0]].sum())):
            p_text = "" if is_within and level_count > 2 else f"{p:.4f}"
            features = " ".join(map(str, np.flatnonzero(mask)))
            print(name, f"{statistics[mask].sum():.5f}", p_text, features, sep=",", file=expected)
