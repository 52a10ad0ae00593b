/** What CpuSpeed times. Each gives a checksum of its work. */
enum Workload {
    SHORT_LIVED_TREES,
    SEARCH_TREE,
    EXPRESSIONS,
    HASH_MAP,
    TREE_MAP,
    SORT_OBJECTS,
    TEXT,
    STREAMS,
    BODIES,
    MANDELBROT,
    SIEVE,
    MATRIX_PRODUCT,
    RELAXATION,
    QUEENS,
    EDIT_DISTANCE,
    SORT_INTS;

    long run() {
        return switch (this) {
            case SHORT_LIVED_TREES -> Structures.shortLivedTrees(14, 200);
            case SEARCH_TREE -> Structures.searchTree(50_000, 300_000);
            case EXPRESSIONS -> Structures.expressions(10, 10_000);
            case HASH_MAP -> Library.hashMap(50_000, 2_000_000);
            case TREE_MAP -> Library.treeMap(20_000, 300_000);
            case SORT_OBJECTS -> Library.sortObjects(200_000);
            case TEXT -> Library.text(500_000);
            case STREAMS -> Library.streams(1_000, 2_000);
            case BODIES -> Numeric.bodies(8, 200_000);
            case MANDELBROT -> Numeric.mandelbrot(600, 100);
            case SIEVE -> Numeric.sieve(1_000_000, 15);
            case MATRIX_PRODUCT -> Numeric.matrixProduct(400);
            case RELAXATION -> Numeric.relaxation(300, 100);
            case QUEENS -> Numeric.queens(11);
            case EDIT_DISTANCE -> Numeric.editDistance(4_000);
            case SORT_INTS -> Numeric.sortInts(500_000);
        };
    }
}
