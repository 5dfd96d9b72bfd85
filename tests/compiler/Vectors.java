import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Which loops are done several iterations at a time. The scenarios VectorLoops and BufferLoops check more results. */
public class Vectors {
    // IR after vectors: 1 VectorLoop
    // IR after addresses: some Address
    static void scale(int[] values, int factor) {
        for (int i = 0; i < values.length; i++) values[i] *= factor;
    }

    // IR after loops: 2 Guard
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

    long sum;

    // IR after vectors: 1 VectorLoop
    void addUp(int[] values) {
        for (int value : values) sum += value;
    }

    /** The longs only reach a field, so they must not widen the lanes, nor be loaded in them. */
    // IR after vectors: 1 VectorLoop
    // IR after vectors: 1 Address
    void keepLast(int[] values, long[] longs) {
        for (int i = 0; i < values.length; i++) {
            values[i]++;
            sum = longs[i];
        }
    }

    // IR after vectors: 1 VectorLoop
    // IR after vectors: 1 VectorResult
    static void fill(ByteBuffer buffer, int value) {
        for (buffer.clear(); buffer.hasRemaining(); ) buffer.putInt(value);
    }

    // IR after vectors: 1 VectorLoop
    static void putAll(ByteBuffer buffer, int[] values) {
        for (int value : values) buffer.putInt(value);
    }

    // IR after vectors: 1 VectorLoop
    static int totalOfBuffer(ByteBuffer buffer, int count) {
        int total = 0;
        for (int i = 0; i < count; i++) total += buffer.getInt(4 * i);
        return total;
    }

    // IR after vectors: 1 VectorLoop
    static float greatest(float[] values) {
        float greatest = 0;
        for (float value : values) greatest = Math.max(greatest, value);
        return greatest;
    }

    /** The branch is easy to predict, but vectors are quicker still. */
    // IR after vectors: 1 VectorLoop
    static int countRare(int[] values) {
        int count = 0;
        for (int value : values) {
            if (value == 9) count++;
        }
        return count;
    }

    // IR after loops: 1 Phi in loop
    // IR after long-counters: 1 Guard DifferenceFits
    // IR after long-counters: no Guard in loop
    // IR after vectors: 1 VectorLoop
    static void clear(int[] values, long from, long to) {
        for (long i = from; i < to; i++) values[(int) i] = 0;
    }

    // IR after vectors: 1 VectorLoop
    static void shiftUp(int[] values) {
        for (int i = values.length - 1; i > 0; i--) values[i] = values[i - 1];
    }

    // IR after loops: 1 Phi in loop
    // IR after loops: no Guard in loop
    // IR after vectors: 1 VectorLoop
    static void copy(int[] source, int from, int[] target, int to, int count) {
        while (count-- != 0) target[to++] = source[from++];
    }

    // IR after vectors: 1 VectorLoop
    static void negatePairs(int[] values) {
        for (int i = 0; i < values.length - 1; i += 2) {
            values[i] = -values[i];
            values[i + 1] = -values[i + 1];
        }
    }

    // IR after vectors: 1 VectorLoop
    static void scalePairs(int[] values, int factor) {
        for (int i = 0; i < values.length - 1; i += 2) {
            values[i] = values[i] * factor + 1;
            values[i + 1] = 1 + factor * values[i + 1];
        }
    }

    // IR after vectors: 2 VectorResult
    static int spread(int[] values) {
        int least = 0;
        int greatest = 0;
        for (int value : values) {
            least = Math.min(least, value);
            greatest = Math.max(greatest, value);
        }
        return greatest - least;
    }

    /** Vectors could never run, so the loop is unrolled, and hands its sums on in registers. */
    // IR after vectors: no VectorLoop
    // IR after unrolling: 4 LoadElement
    static void fibonacci(int[] values) {
        for (int i = 2; i < values.length; i++) values[i] = values[i - 1] + values[i - 2];
    }

    static void checkShapes() {
        int[] values = new int[45];
        values[1] = 1;
        fibonacci(values);
        Expect.equal(701_408_733, values[44]);
        shiftUp(values);
        negatePairs(values);
        Expect.equal(433_494_437 + 267_914_296, spread(values));
        int[] copies = new int[50];
        copy(values, 1, copies, 3, 44);
        Expect.equal(433_494_437, copies[46]);
    }

    public static void main(String[] args) {
        for (int i = 0; i < Expect.HOT; i++) {
            checkShapes();
            int[] values = new int[45];
            java.util.Arrays.setAll(values, index -> index);
            scale(values, 3);
            Expect.equal(3 * 990, total(values));
            Expect.equal(3 * 990, (long) floatingTotal(values));
            Expect.equal(1, countRare(values));
            float[] floats = new float[45];
            floats[i % 45] = i;
            Expect.equal(i, (long) greatest(floats));
            int[] pairs = values.clone();
            scalePairs(pairs, 2);
            Expect.equal(6 * 990 - 3 * 44 + 44, total(pairs));
            int[] cleared = values.clone();
            clear(cleared, (1L << 32) + 2, (1L << 32) + 44);
            Expect.equal(3 + 132, java.util.Arrays.stream(cleared).sum());
            Vectors holder = new Vectors();
            holder.addUp(values);
            Expect.equal(3 * 990, holder.sum);
            holder.keepLast(values, java.util.stream.LongStream.range(0, 45).toArray());
            Expect.equal(44 + 133, holder.sum + values[44]);
            ByteBuffer buffer = ByteBuffer.allocate(4 * 45).order(ByteOrder.LITTLE_ENDIAN);
            fill(buffer, i);
            Expect.equal(4 * 45, buffer.position());
            Expect.equal(45 * i, totalOfBuffer(buffer, 45));
            putAll(buffer.position(4), java.util.stream.IntStream.range(0, 44).toArray());
            Expect.equal(4 * 45, buffer.position());
            Expect.equal(i + 946, totalOfBuffer(buffer, 45));
        }
    }
}
