"""The benchmark: lspdeck beside a bare client and its peers. docs/performance.md gives the method."""
