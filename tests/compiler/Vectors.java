/** Which loops are done several iterations at a time. The scenario VectorLoops checks many more results. */
public class Vectors {
    // IR after vectors: 1 VectorLoop
    // IR after addresses: some Address
    static void scale(int[] values, int factor) {
        for (int i = 0; i < values.length; i++) values[i] *= factor;
    }

    // IR after vectors: 1 VectorLoop
    static long total(int[] values) {
        long total = 0;
        for (int value : values) total += value;
        return total;
    }

    /** Adding floating values in another order would round differently. */
    // IR after vectors: no VectorLoop
    static double floatingTotal(int[] values) {
        double total = 0;
        for (int value : values) total += value;
        return total;
    }

    public static void main(String[] args) {
        for (int i = 0; i < Expect.HOT; i++) {
            int[] values = new int[45];
            java.util.Arrays.setAll(values, index -> index);
            scale(values, 3);
            Expect.equal(3 * 990, total(values));
            Expect.equal(3 * 990, (long) floatingTotal(values));
        }
    }
}
