import java.nio.ByteBuffer;

/** Loops over memory that stay scalar still lose their checks, and the arithmetic of their addresses. */
public class BufferScans {
    /** A match deoptimises, in any of the unrolled loop's four steps. */
    // IR after addresses: 1 LoadRaw #3 in loop
    // IR after offsets: no Convert in loop
    // IR after offsets: 6 Add in loop
    static long passedBefore(ByteBuffer buffer, long passed) {
        for (int i = 0; i < buffer.limit(); i++) {
            if (buffer.get(i) == '\n') return passed * 100 + i;
            passed++;
        }
        return passed;
    }

    // IR after dead-code: 2 Guard in loop
    // IR after loops: no Guard in loop
    static long windows(int from, int to, int width, int low, int high) {
        long hash = 0;
        for (int i = from; i < to; i++) {
            if (i + width > high) return -1;
            if (low >= i - width) return -2;
            hash = hash * 3 + i;
        }
        return hash;
    }

    /** The same again, since a failed check stays in its loop. */
    static long wrapping(int from, int to, int width, int high) {
        long hash = 0;
        for (int i = from; i < to; i++) {
            if (high < i + width) return -1;
            hash = hash * 3 + i;
        }
        return hash;
    }

    public static void main(String[] args) {
        ByteBuffer buffer = ByteBuffer.allocateDirect(50);
        for (int i = 0; i < Expect.HOT; i++) {
            Expect.equal((1L << 40) + 50, passedBefore(buffer, 1L << 40));
            Expect.equal(58, windows(1, 5, 2, -2, 6));
            Expect.equal(58, wrapping(1, 5, 2, 6));
        }
        for (int place = 8; place < 13; place++) {
            buffer.put(place, (byte) '\n');
            // The count passes 2^32 within a group.
            Expect.equal(((1L << 32) - 9 + place) * 100 + place, passedBefore(buffer, (1L << 32) - 9));
            buffer.put(place, (byte) 0);
        }
        Expect.equal(-1, windows(1, 5, 2, -2, 5));
        Expect.equal(-2, windows(1, 5, 2, -1, 6));
        Expect.equal(-1, wrapping(-2, 2, Integer.MIN_VALUE, 6));
    }
}
