/** Loops that are copied: unrolled, or made once for each way of a branch. */
public class LoopVersions {
    // IR after vectors: 1 LoadElement in loop
    // IR after unrolling: 5 LoadElement in loop
    // IR after unrolling: 2 Branch in loop
    static int hash(int[] values, int count) {
        int hash = 0;
        for (int i = 0; i < count; i++) hash = 31 * hash + values[i];
        return hash;
    }

    // IR after unrolling: 5 Mul in loop
    static long upTo(int first, int last) {
        long hash = 0;
        for (int i = first; i <= last; i += 3) hash = 31 * hash + i;
        return hash;
    }

    // IR after unrolling: 5 Mul in loop
    static long downTo(int first, int last) {
        long hash = 0;
        for (int i = first; i >= last; i--) hash = 31 * hash + i;
        return hash;
    }

    // IR after unrolling: 5 LoadElement in loop
    static int indexOf(int[] values, int wanted) {
        for (int i = 0; i < values.length; i++) {
            if (values[i] == wanted) return i;
        }
        return -1;
    }

    // IR after lower: 9 LoadElement in loop
    // IR after lower: 9 StoreElement in loop
    static void count(int[] values, int[] counts) {
        for (int value : values) counts[value]++;
    }

    // IR after loops: 2 Branch in loop
    // IR after loops: some Guard in loop
    // IR after unswitching: 2 Branch in loop
    // IR after unswitching: no Guard in loop
    static int either(boolean isNarrow, byte[] narrow, char[] wide, int count) {
        int hash = 0;
        for (int i = 0; i < count; i++) hash = 31 * hash + (isNarrow ? narrow[i] : wide[i]);
        return hash;
    }

    // IR after dead-code: 1 Poll
    // IR after loops: no Poll
    // IR after loops: 1 Guard LessOrEqual 1048576
    static int product(byte[] values) {
        int product = 1;
        for (byte value : values) product = 3 * product + value;
        return product;
    }

    /** Is never compiled. */
    static long expected(long first, long trips, int step) {
        long hash = 0;
        for (long trip = 0; trip < trips; trip++) hash = 31 * hash + first + trip * step;
        return hash;
    }

    public static void main(String[] args) {
        int[] values = new int[64];
        byte[] narrow = new byte[64];
        char[] wide = new char[64];
        for (int i = 0; i < 64; i++) values[i] = wide[i] = (char) (2 * (narrow[i] = (byte) i));
        int[] counts = new int[128];
        for (int i = 0; i < Expect.HOT; i++) {
            int trips = i % 64;
            Expect.equal((int) expected(0, trips, 2), hash(values, trips));
            Expect.equal(expected(5, trips, 3), upTo(5, 2 + 3 * trips + i % 3));
            Expect.equal(expected(5, trips, -1), downTo(5, 6 - trips));
            Expect.equal(i % 2 == 0 ? i % 128 / 2 : -1, indexOf(values, i % 128));
            Expect.equal((int) expected(0, trips, i % 3 == 0 ? 1 : 2),
                    i % 3 == 0 ? either(true, narrow, null, trips) : either(false, null, wide, trips));
            count(values, counts);
            Expect.equal(27, product(new byte[3]));
        }
        int longProduct = java.math.BigInteger.valueOf(3).modPow(java.math.BigInteger.valueOf(3 << 20),
                java.math.BigInteger.ONE.shiftLeft(32)).intValue();
        for (int i = 0; i < 3; i++) Expect.equal(longProduct, product(new byte[3 << 20]));
        for (int trips = 1; trips < 10; trips++) {
            int low = Integer.MIN_VALUE;
            int high = Integer.MAX_VALUE;
            Expect.equal(expected(low, trips, 3), upTo(low, low + 3 * trips - 3));
            Expect.equal(expected(high - 3 * trips, trips, 3), upTo(high - 3 * trips, high - 3));
            Expect.equal(expected(high, trips, -1), downTo(high, high - trips + 1));
            Expect.equal(expected(low + trips, trips, -1), downTo(low + trips, low + 1));
        }
        values[6] = 128;
        Expect.throwing(ArrayIndexOutOfBoundsException.class, () -> count(values, counts));
        Expect.equal(Expect.HOT + 1, counts[10]);
        Expect.equal(Expect.HOT, counts[14]);
        Expect.throwing(NullPointerException.class, () -> either(true, null, wide, 1));
    }
}
