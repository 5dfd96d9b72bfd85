import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;

/** Loops over arrays that do not simply count up by one, or that need many registers. */
final class ShapeCases extends Sweep {
    @Override
    void cases() throws Throwable {
        byte[] byteOut = new byte[4096];
        short[] shorts = new short[1000];
        float[] floats = new float[1000];
        float[] floatOut = new float[1000];
        int[] others = random.ints(1000).toArray();
        int[] intOut = new int[1000];
        long[] longOut = new long[1000];
        double[] doubleOut = new double[1000];
        int few = 1 + random.nextInt(7);
        time("tint-four-floats", () -> {
            float gain = floats.length;
            for (int i = 0; i < floats.length; i += 4) {
                float r = floats[i];
                float g = floats[i + 1];
                float b = floats[i + 2];
                float a = floats[i + 3];
                floatOut[i] = r * gain + r;
                floatOut[i + 1] = g + gain * g;
                floatOut[i + 2] = gain * b + b;
                floatOut[i + 3] = a + a * gain;
            }
            return (long) floatOut[999];
        });
        time("find-line-end", () -> {
            for (int i = 2; i < bytes.length; i++) {
                if (bytes[i] == '\n' && bytes[i - 1] == '\r' && bytes[i - 2] == '\n') {
                    return i;
                }
            }
            return -1;
        });
        time("packed-ints", () -> {
            for (int i = 0, at = 0; at < byteOut.length - 5; at += 4 + (i++ & 1)) {
                int word = bytes[at] << 24 | (bytes[at + 1] & 255) << 16 | (bytes[at + 2] & 255) << 8
                        | bytes[at + 3] & 255;
                for (int k = 0; k < 4; k++) {
                    byteOut[at + k] = (byte) (word + i >> 8 * k);
                }
            }
            return byteOut[999];
        });
        time("fill-downwards", () -> {
            for (int i = byteOut.length; --i >= 0; ) {
                byteOut[i] = 7;
            }
            return byteOut[99];
        });
        time("scale-downwards", () -> {
            for (int i = floatOut.length; i-- > 0; ) {
                floatOut[i] = floats[i] * 3;
            }
            return (long) floatOut[99];
        });
        time("written-out", () -> {
            for (int i = 0; i < byteOut.length; i += 4) {
                byteOut[i] = (byte) (bytes[i] ^ 5);
                byteOut[i + 1] = (byte) (bytes[i + 1] ^ 5);
                byteOut[i + 2] = (byte) (bytes[i + 2] ^ 5);
                byteOut[i + 3] = (byte) (bytes[i + 3] ^ 5);
            }
            return byteOut[99];
        });
        time("two-indices", () -> {
            int from = few;
            int to = 2 * few;
            int left = 900;
            do {
                longOut[to++] = longs[from++];
            } while (--left != 0);
            return longOut[99];
        });
        time("divided-limit", () -> {
            for (int i = 0; i < ints.length / few; i++) {
                intOut[i] = Math.abs(ints[i]);
            }
            return intOut[99];
        });
        time("two-totals", () -> {
            int sum = 0;
            int product = 1;
            for (int i = 0; i < ints.length; i++) {
                sum += ints[i] * others[i];
                product *= ints[i] | 1;
            }
            return sum ^ product;
        });
        time("variable-shifts", () -> {
            for (int i = 0; i < longs.length; i++) {
                longOut[i] = longs[i] << few | longs[i] >>> few + 1;
            }
            for (int i = 0; i < shorts.length; i++) {
                shorts[i] >>= few;
            }
            return longOut[99];
        });
        time("recurrence", () -> {
            longOut[0] = longOut[1] = 1;
            for (int i = 2; i < longOut.length; i++) {
                longOut[i] = longOut[i - 1] + longOut[i - 2];
            }
            return longOut[999];
        });
        time("running-mean", () -> {
            double mean = 0;
            for (double x : doubles) {
                mean = (mean + x) / 2;
            }
            return Double.doubleToLongBits(mean);
        });
        time("polynomial", () -> {
            for (int i = 0; i < doubles.length; i++) {
                double x = doubles[i];
                double high = 8.8 + x * (9.9 + x * (10.1 + x * (11.1 + x * (12.1 + x * (13.1 + x * 14.1)))));
                doubleOut[i] = 1.1 + x * (2.2 + x * (3.3 + x * (4.4 + x * (5.5 + x * (6.6 + x * (7.7 + x * high))))));
            }
            return (long) doubleOut[99];
        });
        time("many-arrays", () -> {
            for (int i = 0; i < 1000; i++) {
                intOut[i] = ints[i] + others[i] + shorts[i];
                floatOut[i] = floats[i] * 2;
                longOut[i] = longs[i] + bytes[i];
            }
            return intOut[99];
        });
        int[] ascending = java.util.stream.IntStream.range(0, 1000).toArray();
        time("sentinel-search", () -> {
            int i = ascending[0];
            while (ascending[i] != 999) {
                i++;
            }
            return i;
        });
        time("short-counter", () -> {
            int sum = 0;
            for (short i = 0; i < 1000; i++) {
                sum += ints[i];
            }
            return sum;
        });
        time("swap-reverse", () -> {
            for (int i = 0, j = intOut.length - 1; i < j; i++, j--) {
                int first = intOut[i];
                intOut[i] = intOut[j];
                intOut[j] = first;
            }
            return intOut.length;
        });
        IntBuffer large = ByteBuffer.allocateDirect(8 << 20).order(ByteOrder.nativeOrder()).asIntBuffer();
        time("large-buffer", () -> {
            for (int i = 0; i < large.limit(); i++) {
                large.put(i, 3);
            }
            return large.get(99);
        });
    }
}
