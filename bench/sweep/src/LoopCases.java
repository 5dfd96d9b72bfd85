import java.util.Arrays;

/** Loops over arrays of primitives, most of which a compiler can unroll, vectorise or replace. */
final class LoopCases extends Sweep {
    @Override
    void cases() throws Throwable {
        byte[] byteOut = new byte[4000];
        char[] chars = text.toCharArray();
        char[] charOut = new char[chars.length];
        short[] shorts = new short[1000];
        short[] shortOut = new short[1000];
        float[] floats = new float[1000];
        float[] floatOut = new float[1000];
        int[] intOut = new int[1000];
        long[] longOut = new long[1000];
        double[] doubleOut = new double[1000];
        for (int i = 0; i < 1000; i++) {
            shorts[i] = (short) ints[i];
            floats[i] = (float) doubles[i] - 0.5f;
        }
        time("fill-range", () -> {
            for (int start = 0; start < 200; start++) {
                for (int i = start; i < start + (start & 63); i++) {
                    byteOut[i] = (byte) start;
                }
            }
            return byteOut[99];
        });
        time("reverse-copy", () -> {
            for (int i = 0; i < ints.length; i++) {
                intOut[ints.length - 1 - i] = ints[i];
            }
            return intOut[99];
        });
        time("xor-bytes", () -> {
            for (int i = 0; i < byteOut.length; i++) {
                byteOut[i] = (byte) (bytes[i] ^ bytes[i + 4000]);
            }
            return byteOut[99];
        });
        time("shift-bytes", () -> {
            for (int i = 0; i < byteOut.length; i++) {
                byteOut[i] = (byte) ((bytes[i] >> 2) + bytes[i] * 3);
            }
            return byteOut[99];
        });
        time("count-bytes", () -> {
            int found = 0;
            for (byte each : bytes) {
                if (each == '\n') {
                    found++;
                }
            }
            return found;
        });
        time("narrow-chars", () -> {
            int i = 0;
            for (; i < chars.length && chars[i] < 0x80; i++) {
                byteOut[i] = (byte) chars[i];
            }
            return i;
        });
        time("mask-chars", () -> {
            for (int i = 0; i < chars.length; i++) {
                charOut[i] = (char) (chars[i] & ~0x20);
            }
            return charOut[99];
        });
        time("scale-shorts", () -> {
            for (int i = 0; i < shorts.length; i++) {
                shortOut[i] = (short) (Math.abs(shorts[i]) * 5 + (shorts[i] >> 3));
            }
            return shortOut[99];
        });
        time("multiply-add-shorts", () -> {
            for (int i = 0; i < 500; i++) {
                intOut[i] = shorts[2 * i] * shorts[2 * i] + shorts[2 * i + 1] * shorts[2 * i + 1];
            }
            return intOut[99];
        });
        time("int-extremes", () -> {
            int least = Integer.MAX_VALUE;
            int greatest = Integer.MIN_VALUE;
            for (int x : ints) {
                least = Math.min(least, x * 3);
                greatest = Math.max(greatest, x * 5);
            }
            return (long) greatest - least;
        });
        time("bit-counts", () -> {
            for (int i = 0; i < ints.length; i++) {
                intOut[i] = Integer.bitCount(ints[i]);
            }
            return intOut[99];
        });
        time("mix-longs", () -> {
            for (int i = 0; i < longs.length; i++) {
                longOut[i] = Long.rotateLeft(longs[i] * 1_000_000_007L, 27) ^ longs[i] >>> 31;
            }
            return longOut[99];
        });
        time("multiply-high", () -> {
            long sum = 0;
            for (long x : longs) {
                sum += Math.multiplyHigh(x, sum | 1) + Long.numberOfLeadingZeros(x) + Long.numberOfTrailingZeros(x);
            }
            return sum;
        });
        time("exact-steps", () -> {
            long sum = 0;
            for (int x : ints) {
                sum = Math.incrementExact(sum) + Math.negateExact(x >> 1) + Math.decrementExact(x >> 2);
            }
            return sum;
        });
        time("clamp-floats", () -> {
            for (int i = 0; i < floats.length; i++) {
                floatOut[i] = Math.min(Math.max(floats[i], -0.25f), 0.25f);
            }
            return Float.floatToIntBits(floatOut[99]);
        });
        time("greatest-double", () -> {
            double greatest = 0;
            for (double x : doubles) {
                greatest = Math.max(greatest, x);
            }
            return Double.doubleToLongBits(greatest);
        });
        time("negate-root-floats", () -> {
            for (int i = 0; i < floats.length; i++) {
                floatOut[i] = -(float) Math.sqrt(Math.abs(floats[i]));
            }
            return Float.floatToIntBits(floatOut[99]);
        });
        time("fused-multiply-add", () -> {
            for (int i = 0; i < doubles.length; i++) {
                doubleOut[i] = Math.fma(doubles[i], 1.5, 2);
                floatOut[i] = Math.fma(floats[i], 1.5f, 2);
            }
            return Double.doubleToLongBits(doubleOut[99] + floatOut[99]);
        });
        time("floor-ceil", () -> {
            for (int i = 0; i < doubles.length; i++) {
                double x = doubles[i] * 100;
                doubleOut[i] = Math.floor(x) + Math.ceil(x) + Math.rint(x);
            }
            return (long) doubleOut[99];
        });
        time("conversions", () -> {
            for (int i = 0; i < floats.length; i++) {
                intOut[i] = (int) (floats[i] * 1000);
                doubleOut[i] = longs[i];
            }
            return intOut[99] + (long) doubleOut[99];
        });
        time("long-counter", () -> {
            long sum = 0;
            for (long i = 0; i < ints.length; i++) {
                sum += ints[(int) i] ^ i;
            }
            return sum;
        });
        time("variable-stride", () -> {
            long sum = 0;
            for (int stride = 2; stride < 20; stride++) {
                for (int i = 0; i < ints.length; i += stride) {
                    sum += ints[i];
                }
            }
            return sum;
        });
        time("histogram", () -> {
            int[] counts = new int[256];
            for (int i = 0; i < 4000; i++) {
                counts[bytes[i] & 0xff]++;
            }
            return counts[99];
        });
        time("variable-length-integers", () -> {
            int end = 0;
            for (int i = 0; i < 700; i++) {
                int rest = ints[i] >>> (i & 31);
                for (; rest >>> 7 != 0; rest >>>= 7) {
                    byteOut[end++] = (byte) (rest | 0x80);
                }
                byteOut[end++] = (byte) rest;
            }
            return end;
        });
        double[][] matrix = new double[24][];
        Arrays.setAll(matrix, row -> Arrays.copyOfRange(doubles, 24 * row, 24 * row + 24));
        time("matrix-product", () -> {
            double[][] product = new double[24][24];
            for (int i = 0; i < 24; i++) {
                for (int k = 0; k < 24; k++) {
                    for (int j = 0; j < 24; j++) {
                        product[i][j] += matrix[i][k] * matrix[k][j];
                    }
                }
            }
            return Double.doubleToLongBits(product[9][9]);
        });
        float[] sameFloats = floats.clone();
        double[] sameDoubles = doubles.clone();
        char[] sameChars = chars.clone();
        byte[] sameBytes = bytes.clone();
        time("compare-arrays", () -> count(Arrays.equals(floats, sameFloats)) + Arrays.mismatch(doubles, sameDoubles)
                + count(Arrays.equals(chars, sameChars)) + Arrays.compareUnsigned(bytes, sameBytes));
        time("overlapping-copies", () -> {
            System.arraycopy(longs, 0, longOut, 0, 200);
            for (int i = 0; i < 100; i++) {
                System.arraycopy(longOut, i, longOut, i + 1, 40);
                System.arraycopy(charOut, i + 1, charOut, i, 40);
            }
            return longOut[120];
        });
        time("clone-small-arrays", () -> {
            int[] source = Arrays.copyOf(ints, 6);
            for (int i = 0; i < 300; i++) {
                escaped = source.clone();
                escaped = Arrays.copyOfRange(chars, i, i + (i & 31));
            }
            return 0;
        });
    }
}
