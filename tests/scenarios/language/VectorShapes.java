// Loops that get vectors though they do not count up by one: descending, written out, with two indices or several totals.
// flags: -Xbatch
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

public class VectorShapes {
    static void check(String label, VectorLoops.Loop loop) {
        VectorLoops.check(label, loop);
    }

    static void directions() {
        check("down", (d, from, to, k) -> {
            for (int i = to - 1; i >= from; i--) d.ints[i] = d.others[i] * 3 + i;
            for (int i = to; i-- > from; ) d.longs[i] += i;
            for (int i = to; --i >= from; ) d.bytes[i] ^= (byte) k;
            for (int i = from; i < to; i++) d.shorts[150 - i] = (short) d.chars[152 - i];
            return 0;
        });
        check("down, at a distance", (d, from, to, k) -> {
            for (int i = to - 1; i >= from; i--) d.ints[i + k] = d.ints[i] + 1;
            for (int i = to - 1; i >= from; i--) d.longs[i] = d.longs[i - 1] + 1;
            for (int i = to - 1; i >= from; i--) d.others[i] = d.others[i + 3] + 1;
            for (int i = to - 1; i >= from; i--) d.floats[i] = d.floats[i + 8] + 1;
            return 0;
        });
        check("against each other", (d, from, to, k) -> {
            for (int i = from; i < to; i++) d.ints[i] = d.ints[150 - i] + 1;
            return 0;
        });
        check("no array", (d, from, to, k) -> {
            int sum = 0;
            long squares = k;
            for (int i = from * k; i < to * 9; i += 3) sum += i ^ k;
            for (int i = to; i > from; i--) squares += (long) i * i;
            return squares * 31 + sum;
        });
    }

    static void indices() {
        check("two indices", (d, from, to, k) -> {
            int target = from + k;
            for (int i = from; i < to; i++) d.ints[target++] = d.ints[i] + target;
            for (int i = from, j = 150; i < to; i++, j--) d.others[j] = d.ints[j] - i;
            return target;
        });
        check("a count beside two indices", (d, from, to, k) -> {
            int source = from;
            int target = from + k;
            for (int left = to - from; left-- > 0; ) d.bytes[target++] = (byte) (d.bytes[source++] ^ 0x55);
            return source * 1000L + target;
        });
        check("until zero", (d, from, to, k) -> {
            int source = from;
            int target = from + k;
            int left = to - from;
            try {
                do d.longs[target++] = d.longs[source++]; while (--left != 0);
            } catch (ArrayIndexOutOfBoundsException pastTheEnd) {
                left++;
            }
            return left * 1000L + target;
        });
        check("until equal", (d, from, to, k) -> {
            int i = to;
            try {
                for (; i != from; i--) d.ints[i] += k;
            } catch (ArrayIndexOutOfBoundsException pastTheStart) {
                return -i;
            }
            return i;
        });
        check("indices that overflow", (d, from, to, k) -> {
            int far = Integer.MAX_VALUE - 20 + k;
            int offset = from - far;
            for (int i = from; i < to; i++) d.ints[far++ + offset] += 7;
            return far;
        });
    }

    static void writtenOut() {
        check("written out", (d, from, to, k) -> {
            for (int i = from; i < to; i += 2) {
                d.ints[i + k] = d.ints[i] * 3;
                d.ints[i + k + 1] = d.ints[i + 1] * 3;
            }
            for (int i = from; i < to; i += 3) {
                d.doubles[i] += d.floats[i];
                d.doubles[i + 1] += d.floats[i + 1];
                d.doubles[i + 2] += d.floats[i + 2];
            }
            for (int i = to; i > from; i -= 2) {
                d.bytes[i + k] = (byte) ~d.bytes[i];
                d.bytes[i + k - 1] = (byte) ~d.bytes[i - 1];
            }
            return 0;
        });
        check("all loads first", (d, from, to, k) -> {
            long[] longs = d.longs;
            for (int i = from; i < to - 2; i += 6) {
                long a = longs[i], b = longs[i + 1], c = longs[i + 2];
                long e = longs[i + 3], f = longs[i + 4], g = longs[i + 5];
                longs[i + k] = a + 1;
                longs[i + k + 1] = b + 1;
                longs[i + k + 2] = c + 1;
                longs[i + k + 3] = e + 1;
                longs[i + k + 4] = f + 1;
                longs[i + k + 5] = g + 1;
            }
            return 0;
        });
        check("not quite alike", (d, from, to, k) -> {
            for (int i = from; i < to; i += 2) {
                d.ints[i] = d.others[i] + 1;
                d.ints[i + 1] = d.others[i + 1] + 2;
            }
            for (int i = from; i < to; i += 2) {
                d.others[i + 1] = d.others[i + k + 1] * 5;
                d.others[i] = d.others[i + k] * 5;
            }
            for (int i = from; i < to; i += 2) {
                d.longs[i] = d.ints[i];
                d.longs[i + 1] = d.ints[i];
            }
            for (int i = from; i < to; i += 2) {
                d.shorts[i] = (short) i;
                d.shorts[i + 1] = (short) i;
            }
            return 0;
        });
    }

    static void totals() {
        check("several totals", (d, from, to, k) -> {
            int sum = k, product = 3, least = k;
            long bits = k, greatest = k, power = 5;
            for (int i = from; i < to; i++) {
                sum += d.ints[i];
                product *= d.others[i] | 1;
                least = Math.min(least, d.shorts[i]);
            }
            for (int i = to; i > from; i--) {
                bits ^= d.longs[i];
                greatest = Math.max(greatest, d.longs[i]);
                power *= d.longs[i] | 1;
            }
            return Arrays.hashCode(new long[] {sum, product, least, bits, greatest, power});
        });
        check("a total of totals", (d, from, to, k) -> {
            int sum = 1, ofSums = 0;
            for (int i = from; i < to; i++) {
                sum += d.bytes[i];
                ofSums += sum;
            }
            return (long) sum << 32 ^ ofSums;
        });
    }

    static void operations() {
        check("shifts by one count", (d, from, to, k) -> {
            for (int i = from; i < to; i++) d.longs[i] = (d.longs[i] << k) + (d.longs[i] >> 3 * k) + (d.longs[i] >>> -k);
            for (int i = from; i < to; i++) d.shorts[i] = (short) ((d.shorts[i] >> k) + (d.shorts[i] << 2 * k));
            for (int i = from; i < to; i++) d.chars[i] >>>= k;
            return 0;
        });
        check("magnitudes", (d, from, to, k) -> {
            for (int i = from; i < to; i++) d.bytes[i] = (byte) Math.abs(d.bytes[i]);
            for (int i = from; i < to; i++) d.shorts[i] = (short) (Math.abs(d.shorts[i] | -k << 15) >> 1);
            for (int i = from; i < to; i++) d.longs[i] = Math.min(Math.abs(d.longs[i] << 4 * k), (long) k << 59);
            return 0;
        });
        check("choice of floats", (d, from, to, k) -> {
            for (int i = from; i < to; i++) d.floats[i] = d.floats[i] > 0 ? d.floats[i] : k;
            for (int i = from; i < to; i++) d.doubles[i] = d.longs[i] < 0 ? d.doubles[i] * 2 : -0.0;
            return 0;
        });
        check("more constants than registers", (d, from, to, k) -> {
            for (int i = from; i < to; i++) {
                int x = d.ints[i];
                int low = 101 + x * (103 + x * (105 + x * (107 + x * (109 + x * (111 + x * (113 + x * k))))));
                d.ints[i] = low ^ 115 + x * (117 + x * (119 + x * (121 + x * (123 + x * (125 + x * 101)))));
            }
            return 0;
        });
        check("more arrays than registers", (d, from, to, k) -> {
            for (int i = from; i < to; i++) {
                d.longs[i] += d.bytes[i] + d.shorts[i] + d.chars[i] + d.ints[i] + d.others[i] + d.ints[i + k];
                d.doubles[i] = d.floats[i] + d.floats[i - k];
            }
            return 0;
        });
        check("each from the two before", (d, from, to, k) -> {
            for (int i = from; i < to; i++) d.longs[i] = d.longs[i - 1] + d.longs[i - 2];
            return 0;
        });
    }

    static void bump(byte[] bytes, double[] doubles, int from, int to, int k) {
        for (int i = from; i < to; i++) bytes[i + k] = (byte) (bytes[i] + 3);
        for (int i = to - 1; i >= from; i--) bytes[i] ^= bytes[i + k] + 1;
        for (int i = from; i < to; i++) {
            doubles[i] += 1;
            doubles[i + 1200] = doubles[i + k] / 2;
        }
        for (int i = to - 1; i >= from; i--) doubles[i + k] = doubles[i] * -0.5;
    }

    /** A long loop starts and ends with part of a group, so that the stores between are aligned. */
    static void aligned() {
        byte[] bytes = new byte[1200];
        double[] doubles = new double[2400];
        long hash = 0;
        for (int round = 0; round < 3000; round++) {
            Arrays.setAll(doubles, index -> index);
            bump(bytes, doubles, 40 + round % 37, 1100 + round % 41, round % 3 * 39 - 39);
            hash = hash * 31 + Arrays.hashCode(bytes) + Arrays.hashCode(doubles);
        }
        Check.print("aligned", hash);
    }

    static long mix(ByteBuffer buffer) {
        int end = buffer.capacity() / 4;
        long sum = 0;
        for (int i = 0; i < end; i++) buffer.putInt(4 * i, buffer.getInt(4 * i) + i);
        for (int i = end - 1; i >= 0; i--) sum += buffer.getInt(4 * i) ^ i;
        return sum;
    }

    /** Collections cut these loops short, and the rest must go on from there. */
    static void interrupted() {
        ByteBuffer small = ByteBuffer.allocateDirect(400).order(ByteOrder.nativeOrder());
        for (int i = 0; i < 3000; i++) mix(small);
        ByteBuffer large = ByteBuffer.allocateDirect(6 << 20).order(ByteOrder.nativeOrder());
        Thread collector = Check.start(() -> {
            for (int i = 0; i < 12; i++) {
                System.gc();
                Thread.sleep(1);
            }
        });
        long sum = 0;
        for (int i = 0; i < 20; i++) sum = sum * 31 + mix(large);
        Check.print("interrupted", Check.all(sum, Check.attempt(collector::join)));
    }

    public static void main(String[] args) {
        directions();
        indices();
        writtenOut();
        totals();
        operations();
        aligned();
        interrupted();
    }
}
