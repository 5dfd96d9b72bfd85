/** What leaves a loop, and what must stay. */
public class Loops {
    static class Holder {
        Object reference = "text";
    }

    /** Has no reference where a Holder has one. */
    static class Bits {
        int bits = 0x7fffff01;
    }

    int factor = 3;
    volatile int limit = 8;
    static Object garbage;

    /** The total may be one of the values, so it is still stored each time. */
    // IR after loops: 1 LoadElement in loop
    // IR after loops: 1 StoreElement in loop
    static void addUp(int[] totals, int index, int[] values) {
        for (int i = 0; i < values.length; i++) totals[index] += values[i];
    }

    /** Of the unrolled loop's four steps, three are only for the checks, and a failed one has the right index. */
    // IR after final: 5 Add in loop
    // IR after offsets: 2 Add in loop
    static int countUntilTooLarge(int[] keys, int[] seen) {
        int i = 0;
        try {
            for (; i < keys.length; i++) seen[keys[i]] = 1;
        } catch (ArrayIndexOutOfBoundsException tooLarge) {
            return -i;
        }
        return i;
    }

    // IR after loops: no Div in loop
    // IR after loops: no Guard in loop
    static int sumOfShare(int[] values, int shares) {
        int sum = 0;
        for (int i = 0; i < values.length / shares; i++) sum += values[i];
        return sum;
    }

    // IR after dead-code: some Guard Below in loop
    // IR after loops: no Guard in loop
    // IR after loops: no Poll
    static int sum(int[] values, int from, int to) {
        int sum = 0;
        for (int i = from; i < to; i++) sum += values[i];
        return sum;
    }

    // IR after loops: no Guard in loop
    static void shiftDown(int[] values, int count, int distance) {
        for (int i = count - 1; i >= 0; i--) values[i + distance] = values[i];
    }

    // IR after loops: no Guard in loop
    static int strided(int[] values, int count, int last) {
        int sum = 0;
        for (int i = 0; i < count; i += 2) sum += values[3 * i + 1] * values[last - (i << 1)];
        return sum;
    }

    // IR after loops: no Guard in loop
    static long words(java.nio.ByteBuffer buffer, int size) {
        long sum = 0;
        for (int i = 0; i < size; i += 8) sum += buffer.getLong(i);
        return sum;
    }

    // IR after dead-code: 1 LoadField in loop
    // IR after loops: no LoadField in loop
    // IR after loops: 1 StoreField in loop
    static void accumulate(Loops object, int[] values, int count) {
        for (int i = 0; i < count; i++) object.factor = 2 * object.factor + values[i];
    }

    // IR after dead-code: 1 LoadField in loop
    // IR after loops: no LoadField in loop
    // IR after loops: no Mul in loop
    static int invariant(Loops object, int scale, int count) {
        int result = 0;
        for (int i = 0; i < count; i++) result ^= i + object.factor * scale;
        return result;
    }

    // IR after loops: some LoadField in loop
    static int writtenInLoop(Loops read, Loops written, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += read.factor;
            written.factor = i;
        }
        return sum;
    }

    // IR after loops: some LoadField in loop
    // IR after loops: some Poll
    static int volatileLimit(Loops object) {
        int i = 0;
        while (i < object.limit) i++;
        return i;
    }

    // IR after loops: some Poll
    static int mayWrap(int from, int to) {
        int count = 0;
        for (int i = from; i <= to && i >= from; i++) count++;
        return count;
    }

    // IR after loops: some Div in loop
    static int guardedDivision(int count, int divisor) {
        int sum = 0;
        for (int i = 0; i < count; i++) sum += divisor != 0 ? 100 / divisor : 1;
        return sum;
    }

    // The class is loaded in a cold block, so its test seems to vary. It still is what makes the load safe.
    // IR after loops: some LoadField in loop
    static int loadBehindClassTest(Object object, Object wanted, int rounds, int searched) {
        if (object == null) return -1;
        int found = 0;
        for (int round = 0; round < rounds; round++) {
            garbage = new byte[64];
            if (round != searched) continue;
            for (int i = 0; i < 40; i++) {
                if (object.getClass() == Holder.class && ((Holder) object).reference == wanted) found++;
            }
        }
        return found;
    }

    // IR after dead-code: some Guard NotEqual null in loop
    // IR after loops: no Guard NotEqual null in loop
    // IR after loops: no LoadField in loop
    static int checkedByMost(Loops object, int[] values) {
        int sum = 0;
        for (int value : values) {
            if (value % 4 != 0) sum += object.factor;
        }
        return sum;
    }

    public static void main(String[] args) {
        int[] values = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
        int[] ones = new int[1200];
        java.util.Arrays.fill(ones, 1);
        java.nio.ByteBuffer buffer = java.nio.ByteBuffer.allocate(40);
        while (buffer.hasRemaining()) buffer.putLong(7);
        for (int i = 0; i < Expect.HOT; i++) {
            Expect.equal(54, sum(values, 1, 10));
            Expect.equal(15, sumOfShare(values, 2));
            Expect.equal(40, countUntilTooLarge(new int[40], new int[1]));
            int[] totals = values.clone();
            addUp(totals, 2, totals);
            Expect.equal(61, totals[2]);
            int[] shifted = values.clone();
            shiftDown(shifted, 8, 2);
            Expect.equal(38, sum(shifted, 0, 10) - 1);
            Loops object = new Loops();
            Expect.equal(6 ^ 7 ^ 8 ^ 9 ^ 10, invariant(object, 2, 5));
            Expect.equal(3 + 6, writtenInLoop(object, object, 5));
            Expect.equal(2 * 10 + 8 * 6, strided(values, 3, 9));
            Expect.equal(200, strided(ones, 400, 1000));
            Expect.equal(5 * 7, words(buffer, 40));
            object.factor = 1;
            Expect.equal(8, checkedByMost(object, values));
            accumulate(object, values, 4);
            Expect.equal(42, object.factor);
            Expect.equal(8, volatileLimit(object));
            Expect.equal(5, mayWrap(1, 5));
            Expect.equal(i % 2 == 0 ? 6 : 600, guardedDivision(6, i % 2));
            boolean searches = i % 3 == 0;
            boolean holds = i % 2 == 0;
            Expect.equal(searches && holds ? 40 : 0,
                    loadBehindClassTest(holds ? new Holder() : new Bits(), "text", 4, searches ? 1 : -1));
        }
        Expect.equal(0, loadBehindClassTest(new Bits(), "text", 1_000_000, 999_999));
        Expect.equal(0, words(buffer, 0));
        Expect.throwing(IndexOutOfBoundsException.class, () -> words(buffer, 41));
        Expect.throwing(ArrayIndexOutOfBoundsException.class, () -> strided(values, 5, 9));
        Expect.throwing(ArrayIndexOutOfBoundsException.class, () -> strided(values, 3, 3));
        accumulate(null, values, 0);
        for (int i = 0; i < Expect.HOT; i++) Expect.equal(0, checkedByMost(null, new int[9]));
        Expect.throwing(NullPointerException.class, () -> checkedByMost(null, values));
        Expect.equal(0, invariant(null, 2, 0));
        Expect.equal(3, mayWrap(Integer.MAX_VALUE - 2, Integer.MAX_VALUE));
        Expect.throwing(ArrayIndexOutOfBoundsException.class, () -> sum(values, 1, 11));
        // The iterations before the one that fails must have happened.
        Expect.throwing(ArrayIndexOutOfBoundsException.class, () -> shiftDown(values, 10, -1));
        Expect.equal(100, sum(values, 0, 10));
        int[] keys = new int[40];
        keys[22] = 1;
        Expect.equal(-22, countUntilTooLarge(keys, new int[1]));
        Expect.throwing(ArithmeticException.class, () -> sumOfShare(values, 0));
    }
}
