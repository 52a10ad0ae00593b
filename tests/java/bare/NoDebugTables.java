package programs;

/** Compiled without line numbers and names of locals. */
public class NoDebugTables {
    int[][] rows = {{1, 2}, null};

    public int loop() {
        int sum = 0;
        for (int value : rows[0]) {
            sum = sum * 10 + value;
        }
        return sum;
    }

    public int nullMessage() {
        int[] row = rows[1];
        return row[0];
    }
}
