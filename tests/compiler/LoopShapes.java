import java.util.Objects;

/** Loops that lose their shape: flattened, rotated or computed. */
public class LoopShapes {
    // IR after dead-code: some NewArray
    // IR after flattening: no Phi in loop
    // IR after allocations: no NewArray
    static int hashOfThree(int a, int b, int c) {
        return Objects.hash(a, b, c);
    }

    // IR after flattening: no LoadElement in loop
    // IR after flattening: 3 LoadElement
    static boolean hasPrefix(String text) {
        return text.startsWith("get");
    }

    // IR after flattening: no Mul in loop
    static int nested(int[] values) {
        int sum = 0;
        for (int i = 0; i < 2; i++) {
            for (int j = 4; j >= 0; j -= 2) sum += values[i] * values[j];
        }
        return sum;
    }

    // IR after loops: some Guard in loop
    // IR after rotation: no Guard in loop
    // IR after vectors: 1 VectorLoop
    static int sumAtLeastOne(int[] values, int i, int end) {
        int sum = 0;
        do {
            sum += values[i];
        } while (++i < end);
        return sum;
    }

    // IR after loops: some Guard in loop
    // IR after rotation: no Guard in loop
    static int lastIndexOf(int[] values, int i, int wanted) {
        while (--i >= 0) {
            if (values[i] == wanted) return i;
        }
        return -1;
    }

    // IR after rotation: 2 Mul
    static long wrapping(int i, int limit) {
        long hash = 0;
        int trips = 0;
        do {
            hash = 37 * hash + i;
            if (++trips == 30) break;
        } while ((i += 2) <= limit);
        return hash;
    }

    // IR after unswitching: some Phi in loop
    // IR after empty-loops: no Phi
    static long repeatedSum(int from, int to, long amount) {
        long sum = 7;
        int count = 0;
        for (int i = from; i < to; i++) {
            sum += amount;
            count -= 3;
        }
        return sum + count;
    }

    // IR after empty-loops: some Add in loop
    static float roundedSum(int count) {
        float sum = 0x1p24f;
        for (int i = 0; i < count; i++) sum += 1;
        return sum;
    }

    /** Is never compiled. */
    static long expectedWrapping(int i, int limit) {
        long hash = i;
        for (int trips = 1; trips < 30 && i + 2 <= limit; trips++) hash = 37 * hash + (i += 2);
        return hash;
    }

    public static void main(String[] args) {
        int[] values = new int[100];
        for (int i = 0; i < values.length; i++) values[i] = i + 1;
        String[] texts = {"getter", "get", "gem", "put", "gxt", "ge"};
        for (int i = 0; i < Expect.HOT; i++) {
            int end = 1 + i % 100;
            Expect.equal(29791 + 961 * i + 31 * 2 + 1000, hashOfThree(i, 2, 1000));
            Expect.equal(i % 6 < 2, hasPrefix(texts[i % 6]));
            Expect.equal(27, nested(values));
            Expect.equal(end * (end + 1) / 2, sumAtLeastOne(values, 0, end));
            Expect.equal(i % 7 < end ? i % 7 : -1, lastIndexOf(values, end, i % 7 + 1));
            Expect.equal(expectedWrapping(i, i + end), wrapping(i, i + end));
            Expect.equal(7 + end * (i - 3L), repeatedSum(-i, end - i, i));
            Expect.equal(0x1p24f, roundedSum(end));
        }
        Expect.equal(6, sumAtLeastOne(values, 5, 5));
        Expect.equal(6, sumAtLeastOne(values, 5, Integer.MIN_VALUE));
        Expect.throwing(ArrayIndexOutOfBoundsException.class, () -> sumAtLeastOne(values, 0, 101));
        Expect.equal(-1, lastIndexOf(values, 0, 1));
        Expect.throwing(ArrayIndexOutOfBoundsException.class, () -> lastIndexOf(values, Integer.MIN_VALUE, 1));
        Expect.throwing(ArrayIndexOutOfBoundsException.class, () -> nested(new int[4]));
        int[] extremes = {Integer.MAX_VALUE - 9, Integer.MAX_VALUE - 1, Integer.MAX_VALUE, Integer.MIN_VALUE, 0};
        for (int first : extremes) {
            for (int limit : extremes) Expect.equal(expectedWrapping(first, limit), wrapping(first, limit));
        }
        Expect.equal(7, repeatedSum(5, -5, 9));
        Expect.equal(7 + 0xFFFFFFFFL * 2 + 3, repeatedSum(Integer.MIN_VALUE, Integer.MAX_VALUE, 2));
    }
}
