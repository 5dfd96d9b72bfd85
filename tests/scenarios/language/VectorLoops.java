// Loops that the compiler does several iterations at a time: each kind of operation, every remainder, and overlaps.
// flags: -Xbatch
import java.util.Arrays;
import java.util.Random;

public class VectorLoops {
    static final int SIZE = 160;

    /** Fresh arrays, the same on every run. */
    static final class Data {
        final byte[] bytes = new byte[SIZE];
        final boolean[] truths = new boolean[SIZE];
        final short[] shorts = new short[SIZE];
        final char[] chars = new char[SIZE];
        final int[] ints = new int[SIZE];
        final int[] others = new int[SIZE];
        final long[] longs = new long[SIZE];
        final float[] floats = new float[SIZE];
        final double[] doubles = new double[SIZE];

        Data() {
            Random random = new Random(5);
            double[] special = {Double.NaN, -0.0, 0.0, Double.POSITIVE_INFINITY, Double.MIN_VALUE};
            random.nextBytes(bytes);
            for (int i = 0; i < SIZE; i++) {
                shorts[i] = (short) random.nextInt();
                chars[i] = (char) random.nextInt();
                ints[i] = i % 17 == 0 ? Integer.MIN_VALUE : random.nextInt();
                others[i] = i % 5 == 0 ? ints[i] : random.nextInt();
                longs[i] = random.nextLong();
                doubles[i] = i % 7 == 0 ? special[i / 7 % special.length] : random.nextGaussian() * 100;
                floats[i] = (float) doubles[i * 3 % (i + 1)];
            }
        }

        int hash() {
            return Arrays.deepHashCode(new Object[] {bytes, truths, shorts, chars, ints, others, longs, floats, doubles});
        }
    }

    interface Loop {
        long run(Data d, int from, int to, int k);
    }

    static void check(String label, Loop loop) {
        Data warm = new Data();
        for (int round = 0; round < 1500; round++) {
            if (round % 50 == 0) warm = new Data();
            loop.run(warm, 12, 140, round % 21 - 10);
        }
        long sum = 0;
        // Long loops start with a short group, to align the rest.
        for (int length = -1; length <= 134; length += length == 41 ? 87 : 1) {
            for (int k = -10; k <= 10; k += length % 8 == 1 ? 1 : 5) {
                Data data = new Data();
                sum = (sum * 31 + loop.run(data, 11 + length % 3, 11 + length % 3 + length, k)) * 31 + data.hash();
            }
        }
        Check.print(label, sum);
    }

    public static void main(String[] args) {
        check("int arithmetic", (d, from, to, k) -> {
            for (int i = from; i < to; i++) d.ints[i] = (d.ints[i] * 31 - d.others[i] ^ k | i) + (-d.others[i] & 0xFF0);
            return 0;
        });
        check("int shifts", (d, from, to, k) -> {
            for (int i = from; i <= to; i++) {
                int x = d.ints[i];
                d.others[i] = (x << 3) + (x >> 5) + (x >>> k) + (x << d.others[i]) + (x >> i) + Integer.rotateLeft(x, 9);
            }
            return 0;
        });
        check("long arithmetic", (d, from, to, k) -> {
            for (int i = from; i < to; i++) {
                d.longs[i] = Long.rotateLeft(d.longs[i], 7) - (d.longs[i] >>> 40) + d.ints[i] ^ -d.longs[i] << 2;
                d.others[i] = (int) d.longs[i] + i;
            }
            return 0;
        });
        check("narrow types", (d, from, to, k) -> {
            for (int i = from; i < to; i++) {
                d.bytes[i] = (byte) (d.shorts[i] + d.chars[i] + k);
                d.shorts[i] = (short) (d.bytes[i] * 1000);
                d.chars[i] = (char) ((char) d.ints[i] >> 1 ^ (short) d.others[i] >> 1);
            }
            return 0;
        });
        check("narrow types beside wide ones", (d, from, to, k) -> {
            for (int i = from; i < to; i++) {
                d.longs[i] += d.bytes[i] + d.chars[i];
                d.bytes[i] = (byte) d.longs[i];
                d.shorts[i] = (short) (d.longs[i] >>> 9);
            }
            return 0;
        });
        check("booleans", (d, from, to, k) -> {
            for (int i = from; i < to; i++) d.truths[i] = d.ints[i] < d.others[i];
            return 0;
        });
        check("doubles", (d, from, to, k) -> {
            for (int i = from; i < to; i++) {
                double x = d.doubles[i];
                d.doubles[i] = Math.fma(-x, 0.25, Math.sqrt(Math.abs(x))) / (d.ints[i] - 0.5) + Math.floor(x) * d.floats[i];
            }
            return 0;
        });
        check("floats", (d, from, to, k) -> {
            for (int i = from; i < to; i++) d.floats[i] = Math.abs(d.floats[i]) * d.ints[i] / -d.floats[i + 1] - k;
            return 0;
        });
        check("to float", (d, from, to, k) -> {
            for (int i = from; i < to; i++) d.floats[i] = (float) (d.doubles[i] * 3);
            return 0;
        });
        check("extremes", (d, from, to, k) -> {
            for (int i = from; i < to; i++) {
                d.ints[i] = Math.max(d.ints[i], k) - Math.min(d.others[i], 7) + Math.abs(d.others[i]);
            }
            for (int i = from; i < to; i++) d.longs[i] = Math.max(d.longs[i], k);
            return 0;
        });
        check("choice by floats", (d, from, to, k) -> {
            for (int i = from; i < to; i++) d.ints[i] = d.floats[i] >= k ? i : d.floats[i] < 0 ? 1 : 2;
            for (int i = from; i < to; i++) d.others[i] = !(d.floats[i] <= 0) ? i : 2;
            return 0;
        });
        check("sums", (d, from, to, k) -> {
            int sum = k;
            long total = 5;
            int bits = k;
            for (int i = from; i < to; i++) sum += d.ints[i] * d.others[i];
            for (int i = from; i < to; i++) total += d.ints[i];
            for (int i = from; i < to; i++) bits ^= d.chars[i];
            return (total * 31 + sum) * 31 + bits;
        });
        check("count", (d, from, to, k) -> {
            int count = 0;
            for (int i = from; i < to; i++) {
                if (d.bytes[i] > k) count++;
            }
            return count;
        });
        check("floating extremes", (d, from, to, k) -> {
            for (int i = from; i < to; i++) d.floats[i] = Math.min(d.floats[i], -d.floats[i + 1]) + Math.max(d.floats[i], 0f);
            for (int i = from; i < to; i++) d.doubles[i] = Math.max(-d.doubles[i], d.doubles[i]) / Math.min(d.doubles[i + 7], -0.0);
            return 0;
        });
        check("extremes of all", (d, from, to, k) -> {
            int least = k;
            long greatest = k;
            int common = -1;
            double farthest = k;
            float lowest = 0;
            for (int i = from; i < to; i++) least = Math.min(least, d.others[i]);
            for (int i = from; i < to; i++) greatest = d.longs[i] > greatest ? d.longs[i] : greatest;
            for (int i = from; i < to; i++) common &= d.ints[i] | d.ints[i] >> 1 | d.others[i] >> 3;
            for (int i = from; i < to; i++) farthest = Math.max(farthest, d.doubles[i]);
            for (int i = from; i < to; i++) lowest = Math.min(d.ints[i] * 0.5f, lowest);
            for (int i = from; i < to; i++) greatest -= d.bytes[i];
            return Arrays.hashCode(new Object[] {least, greatest, common, farthest, lowest});
        });
        check("long products and counts of bits", (d, from, to, k) -> {
            for (int i = from; i < to; i++) d.longs[i] = d.longs[i] * 1_000_000_007L + (d.longs[i] >> 33);
            for (int i = from; i < to; i++) d.ints[i] = Long.bitCount(d.longs[i]) + Integer.numberOfLeadingZeros(d.others[i] >>> k);
            for (int i = from; i < to; i++) d.others[i] = Integer.reverseBytes(d.others[i]) + Integer.bitCount(d.others[i]);
            for (int i = from; i < to; i++) d.longs[i] = Long.reverseBytes(d.longs[i]) + Long.numberOfLeadingZeros(d.bytes[i]);
            return 0;
        });
        check("conversions", (d, from, to, k) -> {
            for (int i = from; i < to; i++) d.ints[i] = (int) (d.floats[i] * 3e7f);
            for (int i = from; i < to; i++) d.others[i] = (int) (d.doubles[i] * 3e7);
            for (int i = from; i < to; i++) d.longs[i] += (long) (d.doubles[i] * 1e17) ^ (long) (d.floats[i] * 2e17f);
            for (int i = from; i < to; i++) d.floats[i] = (float) Math.sqrt(d.floats[i]) + d.longs[i];
            for (int i = from; i < to; i++) d.doubles[i] = d.longs[i];
            return 0;
        });
        check("choice across widths", (d, from, to, k) -> {
            for (int i = from; i < to; i++) d.longs[i] = d.ints[i] < k ? d.longs[i] : 7;
            for (int i = from; i < to; i++) d.ints[i] = d.doubles[i] > k ? i : 3;
            return 0;
        });
        check("long counters", (d, from, to, k) -> {
            long at = from;
            for (; at < to; at++) d.ints[(int) at] += k;
            for (; at >= from + 2; at -= 3) d.others[(int) at] ^= (int) at;
            long base = k < 9 ? (long) k << 59 : Long.MAX_VALUE - 100;
            for (long i = base + from; i <= base + to && i >= base; i += 2) d.bytes[(int) (i - base)]++;
            return at;
        });
        check("running total", (d, from, to, k) -> {
            int sum = 0;
            for (int i = from; i < to; i++) d.others[i] = sum += d.ints[i];
            for (int i = from; i < to; i++) sum = sum * 31 + d.ints[i];
            return sum;
        });
        check("store at a distance", (d, from, to, k) -> {
            for (int i = from; i < to; i++) d.ints[i + k] = d.ints[i] + 1;
            return 0;
        });
        check("load after a store", (d, from, to, k) -> {
            for (int i = from; i < to; i++) {
                d.longs[i] = i;
                d.others[i] = (int) d.longs[i + k];
            }
            return 0;
        });
        check("two stores", (d, from, to, k) -> {
            for (int i = from; i < to; i++) {
                d.bytes[i + 2] = 1;
                d.bytes[k + i] = 2;
            }
            return 0;
        });
        check("the same array under two names", (d, from, to, k) -> {
            int[] target = k % 2 == 0 ? d.ints : d.others;
            for (int i = from; i < to; i++) target[i] = d.ints[i - 1] * 3;
            return 0;
        });
    }
}
