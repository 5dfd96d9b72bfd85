/** Loops that end by a counter become counted loops, however they say so. */
public class HiddenCounters {
    // IR after loops: some Guard in loop
    // IR after rotation: no Guard in loop
    // IR after rotation: no Poll in loop
    // IR after offsets: 5 Add in loop
    // IR after sinking: 2 Add in loop
    static int find(int[] values, int i, int wanted) {
        while (values[i] != wanted) i++;
        return i;
    }

    // IR after rotation: no Guard in loop
    static int findBefore(int[] values, int i, int wanted) {
        while (values[--i] != wanted) values[0] = values[i];
        return i;
    }

    // IR after loops: some Guard in loop
    // IR after rotation: no Guard in loop
    // IR after rotation: no Poll in loop
    static void reverse(int[] values, int i, int j) {
        for (; i < j; i++, j--) {
            int first = values[i];
            values[i] = values[j];
            values[j] = first;
        }
    }

    // IR after loops: no Shr
    // IR after rotation: 1 Shr
    static int pairs(int i, int j) {
        int hash = 0;
        for (; j >= i; i += 3, j -= 3) hash = hash * 10 + 1;
        return hash;
    }

    // IR after loops: no Guard in loop
    // IR after vectors: 1 VectorLoop
    static int byShort(int[] values) {
        int sum = 0;
        for (short i = 0; i < 100; i++) sum += values[i];
        return sum;
    }

    // IR after final: some Narrow in loop
    static int wrappingByte(int stopAt) {
        int steps = 0;
        for (byte i = 100; i < 127 && ++steps < stopAt; i += 2) {}
        return steps;
    }

    static int ones(int count) {
        return count == 0 ? 0 : ones(count - 1) * 10 + 1;
    }

    public static void main(String[] args) {
        int[] values = java.util.stream.IntStream.range(0, 100).toArray();
        for (int i = 0; i < Expect.HOT; i++) {
            int place = 50 + i % 50;
            Expect.equal(place, find(values, i % 7, place));
            int[] copy = values.clone();
            Expect.equal(100 - place, findBefore(copy, 100, 100 - place));
            Expect.equal(101 - place, copy[0]);
            copy = values.clone();
            reverse(copy, 0, place);
            for (int k = 0; k < 100; k++) Expect.equal(k <= place ? place - k : k, copy[k]);
            Expect.equal(ones(place / 6 + 1), pairs(-i, place - i));
            Expect.equal(4950, byShort(values));
            Expect.equal(place, wrappingByte(place));
        }
        for (int start : new int[] {0, 97, 100, -1}) {
            Expect.throwing(ArrayIndexOutOfBoundsException.class, () -> find(values, start, -1));
        }
        int[] copy = values.clone();
        Expect.throwing(ArrayIndexOutOfBoundsException.class, () -> findBefore(copy, 100, -1));
        Expect.equal(1, copy[0]);
        reverse(values, 5, 5);
        reverse(values, 0, -1);
        Expect.equal(4950, byShort(values));
        Expect.throwing(ArrayIndexOutOfBoundsException.class, () -> reverse(values, 0, 100));
        Expect.equal(0, pairs(1, 0));
        Expect.equal(1, pairs(-1, -1));
        Expect.equal(111, pairs(Integer.MAX_VALUE - 15, Integer.MAX_VALUE - 3));
        Expect.equal(11, pairs(Integer.MIN_VALUE + 3, Integer.MIN_VALUE + 9));
    }
}
