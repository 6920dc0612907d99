"""How often alpha's 95% interval holds the true value. Run it with ``python -m benchmarks.agreement``."""

from itertools import product

from tests.labels.test_alpha import SCALES, coverage

REPEATS = 500


def main() -> None:
    print("level     shares                     items  lowest  mean   median width")
    for (level, shares), items in product(SCALES, (30, 100, 400)):
        found = [
            coverage(level, shares, items, raters, truth, REPEATS)
            for raters, truth in product((2, 4), (0.4, 0.7, 0.9))
        ]
        covered, widths = zip(*found, strict=True)
        print(
            f"{level:9} {shares!s:26} {items:5}  {min(covered):.3f}   {sum(covered) / len(covered):.3f}  "
            f"{min(widths):.2f} to {max(widths):.2f}"
        )


if __name__ == "__main__":
    main()
