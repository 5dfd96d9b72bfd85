import java.util.Arrays;

/** What a copy does not fill is zero, on memory that has been used before. */
public class Zeroing {
    static final int LARGE = 100_003;
    static Object escaped;

    // IR after zeroing: 1 NewArray filled
    static byte[] resized(byte[] bytes, int change) {
        return Arrays.copyOf(bytes, bytes.length + change);
    }

    // IR after zeroing: 1 NewArray filled
    static long[] cloned(long[] values) {
        return values.clone();
    }

    // IR after zeroing: 1 NewArray filled
    static char[] copiedIfPossible(char[] chars, int from, int count) {
        char[] copy = new char[LARGE];
        try {
            System.arraycopy(chars, from, copy, 0, count);
        } catch (IndexOutOfBoundsException | NullPointerException ignored) {
            // The array is seen without the copy.
        }
        return copy;
    }

    // IR after zeroing: no NewArray filled
    static int[] publishedFirst(int[] values, int count) {
        int[] copy = new int[count];
        escaped = copy;
        System.arraycopy(values, 0, copy, 0, count);
        return copy;
    }

    static int sum(char[] chars) {
        int sum = 0;
        for (char each : chars) sum += each;
        return sum;
    }

    public static void main(String[] args) {
        byte[] bytes = new byte[LARGE];
        Arrays.fill(bytes, (byte) -1);
        long[] longs = new long[LARGE / 8];
        Arrays.fill(longs, -1);
        char[] ones = new char[LARGE + 5];
        Arrays.fill(ones, (char) 1);
        for (int i = 0; i < Expect.HOT; i++) {
            int change = i % 41 - 20;
            byte[] copy = resized(bytes, change);
            long[] clone = cloned(longs);
            char[] part = copiedIfPossible(ones, 2, LARGE - i);
            Expect.equal(7, publishedFirst(new int[] {7}, 1)[0]);
            if (i % 40 != 0) continue;
            int kept = LARGE + Math.min(change, 0);
            Expect.equal(true, Arrays.equals(bytes, 0, kept, copy, 0, kept));
            for (int j = kept; j < copy.length; j++) Expect.equal(0, copy[j]);
            Expect.equal(true, Arrays.equals(longs, clone));
            Expect.equal(LARGE - i, sum(part));
        }
        Expect.equal(0, sum(copiedIfPossible(ones, 6, LARGE)));
        Expect.equal(0, sum(copiedIfPossible(ones, 0, LARGE + 1)));
        Expect.equal(0, sum(copiedIfPossible(ones, 0, -1)));
        Expect.equal(0, sum(copiedIfPossible(null, 0, LARGE)));
    }
}
