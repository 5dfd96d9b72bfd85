// Loops over bytes, shorts and chars, whose vectors keep only the low bits of an int where the others cannot matter.
// flags: -Xbatch
import java.util.Arrays;
import java.util.Random;

public class NarrowLanes {
    static final int SIZE = 720;

    /** One step of a loop would be a call, so each case has the whole loop. */
    interface Loop {
        void run(byte[] b, short[] s, char[] c, int from, int to, int k);
    }

    static void check(String label, Loop loop) {
        Random random = new Random(7);
        byte[] bytes = new byte[SIZE];
        short[] shorts = new short[SIZE];
        char[] chars = new char[SIZE];
        random.nextBytes(bytes);
        for (int i = 0; i < SIZE; i++) {
            shorts[i] = (short) (random.nextInt() >> i % 20 + 12);
            chars[i] = (char) (random.nextInt() >>> i % 20 + 12);
        }
        for (int round = 0; round < 1500; round++) loop.run(bytes.clone(), shorts.clone(), chars.clone(), 70, 170, round % 9);
        long sum = 0;
        // Long loops start with a short group, to align the rest.
        for (int length = -1; length <= 580; length += length == 130 ? 380 : 1) {
            Object[] copies = {bytes.clone(), shorts.clone(), chars.clone()};
            int from = 70 + length % 5;
            loop.run((byte[]) copies[0], (short[]) copies[1], (char[]) copies[2], from, from + length, length % 131 - 65);
            sum = sum * 31 + Arrays.deepHashCode(copies);
        }
        Check.print(label, sum);
    }

    public static void main(String[] args) {
        check("bytes", (b, s, c, from, to, k) -> {
            for (int i = from; i < to; i++) b[i] = (byte) (-b[i] + (b[i + 1] ^ k * 999 | 0x1234) - (char) (b[i + 2] & 0x155));
        });
        check("fill", (b, s, c, from, to, k) -> {
            for (int i = from; i < to; i++) b[i] = (byte) k;
            for (int i = from; i < to; i++) c[i] = (char) (k << 9);
        });
        check("at a distance", (b, s, c, from, to, k) -> {
            for (int i = from; i < to; i++) b[i + k] = (byte) (b[i] + 1);
            for (int i = from; i < to; i++) s[i + k] = (short) (s[i] + 1);
        });
        check("products and shifts", (b, s, c, from, to, k) -> {
            for (int i = from; i < to; i++) b[i] = (byte) (b[i] * k + (b[i] << 3) + (b[i + 1] >> 2));
            for (int i = from; i < to; i++) s[i] = (short) (s[i] * c[i] + (s[i] >> 3) + (c[i] >> 5) + (s[i] << 17));
            for (int i = from; i < to; i++) c[i] = (char) ((s[i] >> 20) + (c[i] >>> 18) + (byte) s[i]);
        });
        check("averages", (b, s, c, from, to, k) -> {
            for (int i = from; i < to; i++) b[i] = (byte) ((b[i] & 255) + (b[i + 1] & 255) + 1 >> 1);
            for (int i = from; i < to; i++) s[i] = (short) (s[i] + s[i + 1] >> 1);
        });
        check("high bits that matter", (b, s, c, from, to, k) -> {
            for (int i = from; i < to; i++) b[i] = (byte) (b[i] >>> 12);
            for (int i = from; i < to; i++) s[i] = (short) (s[i] >>> 3);
            for (int i = from; i < to; i++) c[i] = (char) (c[i] * c[i] >> 8);
        });
        check("between sizes", (b, s, c, from, to, k) -> {
            for (int i = from; i < to; i++) s[i] = b[i];
            for (int i = from; i < to; i++) b[i] = (byte) c[i];
            for (int i = from; i < to; i++) c[i] = (char) (b[i + 3] & 255);
        });
        check("extremes", (b, s, c, from, to, k) -> {
            for (int i = from; i < to; i++) b[i] = (byte) Math.max(b[i], Math.min(b[i + 1], 100));
            for (int i = from; i < to; i++) s[i] = (short) Math.min(b[i] + b[i + 1], s[i]);
            for (int i = from; i < to; i++) c[i] = (char) Math.max(c[i], c[i + 1]);
            for (int i = from; i < to; i++) b[i] = (byte) Math.min(b[i], k * 5);
        });
        check("choices", (b, s, c, from, to, k) -> {
            for (int i = from; i < to; i++) b[i] = (byte) (b[i] >= 5 ? b[i] - 32 : k);
            for (int i = from; i < to; i++) s[i] = (short) (s[i] == -1 ? 77_777 : s[i] * 3);
            for (int i = from; i < to; i++) c[i] = (char) (c[i] > 200 ? 1 : s[i]);
            for (int i = from; i < to; i++) b[i] = (byte) ((b[i] & 255) < 140 ? 1 : 2);
        });
    }
}
