/** Objects that never leave a method are not allocated, unless it is deoptimised. */
public class Allocations {
    static class Point {
        int x;
        byte small;
        Point next;

        Point(int x, Point next) {
            this.x = x;
            this.next = next;
        }
    }

    static Point escaped;

    // IR after dead-code: 2 NewInstance
    // IR after allocations: no NewInstance
    static int nested(int a, int b) {
        Point outer = new Point(a, new Point(b, null));
        outer.small += a;
        return outer.small + outer.next.x;
    }

    // IR after allocations: no NewInstance
    // IR after allocations: no StoreField
    static int updatedInLoop(int count) {
        Point sum = new Point(0, null);
        for (int i = 0; i < count; i++) {
            if (i % 2 == 0) sum.x += i;
        }
        return sum.x;
    }

    // IR after dead-code: 1 NewArray
    // IR after allocations: no NewArray
    static long smallArray(long a, long b) {
        long[] values = {a, b, 0};
        return values[0] - values[1] + values[2] + values.length;
    }

    // IR after dead-code: 1 Lock
    // IR after allocations: no Lock
    // IR after allocations: no NewInstance
    static boolean escapesRarely(int value) {
        Point point = new Point(value, new Point(value + 1, null));
        synchronized (point) {
            point.small = (byte) value;
            if (value >= 0) return false;
            escaped = point;
            return Thread.holdsLock(point);
        }
    }

    // IR after final: 1 NewInstance
    static void escapes(int value) {
        escaped = new Point(value, null);
    }

    // IR after build: no LoadField
    // IR after build: 1 StoreField .x
    // IR after build: 2 StoreField .next
    static Point startsAsZeros(int value) {
        Point point = new Point(0, null);
        point.x = point.small + value;
        point.next = point;
        point.next = null;
        return point;
    }

    // IR after dead-code: no NewArray
    // IR after dead-code: 1 Guard LessOrEqual 1024
    static int unusedArray(int length) {
        return new long[length].length;
    }

    public static void main(String[] args) {
        for (int i = 0; i < Expect.HOT; i++) {
            Expect.equal(i % 1000, unusedArray(i % 1000));
            Expect.equal((byte) i + 2, nested(i, 2));
            Expect.equal(6, updatedInLoop(5));
            Expect.equal(i + 2, smallArray(i, 1));
            Expect.equal(false, escapesRarely(i));
            Expect.equal(i, startsAsZeros(i).x);
            Expect.equal(null, startsAsZeros(i).next);
            escapes(i);
            Expect.equal(i, escaped.x);
        }
        Expect.throwing(OutOfMemoryError.class, () -> unusedArray(Integer.MAX_VALUE));
        Expect.throwing(NegativeArraySizeException.class, () -> unusedArray(-1));
        Expect.equal(true, escapesRarely(-129));
        Expect.equal("-129 127 -128", escaped.x + " " + escaped.small + " " + escaped.next.x);
        Expect.equal(false, Thread.holdsLock(escaped));
    }
}
