import pytest


@pytest.fixture
def each(benchmark):
    """Time a function over a whole set of inputs. The figure is for the set, whose size is in the group's name."""

    def run(group, function, inputs):
        benchmark.group = f"{group} (a set of {len(inputs)})"
        return benchmark(lambda: [function(item) for item in inputs])

    return run
