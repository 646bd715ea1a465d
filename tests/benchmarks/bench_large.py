"""Every view at ten times its default size."""

from benchmarks import bench_views


def print_tables():
    bench_views.print_tables(size=10)
