// Numbers in byte arrays, in the ways that codecs write them: at every offset, past both ends, and with overlaps.
// flags: -XX:-OmitStackTraceInFastThrow
import java.util.Arrays;
import java.util.Random;

public class PackedBytes {
    interface Codec {
        long apply(byte[] b, byte[] other, int i, long v);
    }

    static int position;

    static long littleLong(byte[] b, int i) {
        long value = 0;
        for (int k = 7; k >= 0; k--) value = value << 8 | b[i + k] & 0xFFL;
        return value;
    }

    static int bigInt(byte[] b, int i) {
        return b[i] << 24 | (b[i + 1] & 255) << 16 | (b[i + 2] & 255) << 8 | b[i + 3] & 255;
    }

    static void putBigInt(byte[] b, int i, int v) {
        b[i] = (byte) (v >> 24);
        b[++i] = (byte) (v >>> 16 & 0xFF);
        b[++i] = (byte) (v >> 8);
        b[++i] = (byte) v;
    }

    static final Codec[] LOADS = {
        (b, o, i, v) -> littleLong(b, i),
        (b, o, i, v) -> bigInt(b, i),
        (b, o, i, v) -> (long) bigInt(b, i) << 32 | bigInt(b, i + 4) & 0xFFFFFFFFL,
        (b, o, i, v) -> b[i] & 255 | b[i + 1] << 8,
        (b, o, i, v) -> b[i] & 255 | (b[i + 1] & 255) << 8,
        (b, o, i, v) -> (b[i] << 8) + (b[i + 1] & 255),
        (b, o, i, v) -> (b[i] & 255) << 8 ^ b[i + 1] & 255,
        (b, o, i, v) -> b[i] & 255L | (long) b[i + 1] << 8,
        (b, o, i, v) -> (b[i] & 255L) << 8 | b[i + 1] & 255,
        (b, o, i, v) -> b[i] & 255L | (b[i + 1] & 255L) << 8 | (b[i + 2] & 255L) << 16 | (b[i + 3] & 255L) << 24,
        (b, o, i, v) -> b[i] & 255L | (b[i + 1] & 255L) << 8 | (b[i + 2] & 255L) << 16 | (b[i + 3] & 255) << 24,
        (b, o, i, v) -> ((long) b[i] << 56) + ((b[i + 1] & 255L) << 48) + ((b[i + 2] & 255L) << 40)
                + ((b[i + 3] & 255L) << 32) + ((b[i + 4] & 255L) << 24) + ((b[i + 5] & 255) << 16)
                + ((b[i + 6] & 255) << 8) + (b[i + 7] & 255),
        (b, o, i, v) -> b[2] & 255 | b[3] << 8,
        // These only look alike.
        (b, o, i, v) -> b[i] | b[i + 1] << 8,
        (b, o, i, v) -> b[i] & 127 | (b[i + 1] & 255) << 8,
        (b, o, i, v) -> b[i] & 255 | (b[i + 1] & 255) << 7,
        (b, o, i, v) -> b[i] & 255 | (b[i + 2] & 255) << 8,
        (b, o, i, v) -> b[i] & 255 | (o[i + 1] & 255) << 8,
        (b, o, i, v) -> b[i] & 255 | b[i + 1] << 8 & 0xFFFFFF,
        (b, o, i, v) -> b[i] & 255 | (b[i + 1] & 255) << 8 | (b[i + 2] & 255) << 16,
        (b, o, i, v) -> b[i] & 255 | (b[i + 1] & 255) << 8 | (b[i + 3] & 255) << 16 | b[i + 2] << 24,
        (b, o, i, v) -> b[i] & 255 | (o[i] = 7) & 0 | (b[i + 1] & 255) << 8,
        (b, o, i, v) -> b[i + 1] + b[i - 1] + b[i] + b[i + 3],
    };

    static final Codec[] STORES = {
        (b, o, i, v) -> {
            putBigInt(b, i, (int) v);
            return 0;
        },
        (b, o, i, v) -> {
            putBigInt(b, i, (int) (v >>> 32));
            putBigInt(b, i + 4, (int) v);
            return 0;
        },
        (b, o, i, v) -> {
            for (int k = 0; k < 8; k++, v >>= 8) b[i + k] = (byte) v;
            return v;
        },
        (b, o, i, v) -> {
            for (int k = 7; k >= 0; k--, v >>>= 8) b[i + k] = (byte) v;
            return v;
        },
        (b, o, i, v) -> {
            for (int k = 3; k >= 0; k--) b[i + k] = (byte) (v >> 8 * k);
            return 0;
        },
        (b, o, i, v) -> (b[i] = (byte) (v >> 8)) + (b[i + 1] = (byte) v),
        (b, o, i, v) -> (b[i] = (byte) v) + (b[i + 1] = (byte) ((char) v >> 8)),
        (b, o, i, v) -> (b[i] = -1) + (b[i + 1] = 2) + (b[i + 2] = 3) + (b[i + 3] = -4) + (b[i + 4] = 5),
        (b, o, i, v) -> {
            for (int k = 7; k >= 0; k--) b[i + k] = (byte) (200 + k);
            return 0;
        },
        (b, o, i, v) -> {
            position = i;
            for (int k = 0; k < 4; k++) b[position++] = (byte) (v >> 8 * k);
            return 0;
        },
        // These only look alike.
        (b, o, i, v) -> (b[i] = (byte) v) + (b[i + 1] = (byte) ((byte) v >> 8)),
        (b, o, i, v) -> (b[i] = (byte) (v >> 24)) + (b[i + 1] = (byte) ((int) v >> 24 >> 8)),
        (b, o, i, v) -> (b[i] = (byte) v) + (b[i + 1] = (byte) (v >> 8 & 127)),
        (b, o, i, v) -> (b[i] = (byte) v) + (o[i + 1] = (byte) (v >> 8)),
        (b, o, i, v) -> (b[i] = (byte) v) + o[i] + (b[i + 1] = (byte) (v >> 8)),
        (b, o, i, v) -> (b[i] = (byte) v) + (o[i] = 1) + (b[i + 1] = (byte) (v >> 8)),
        (b, o, i, v) -> (b[i] = (byte) v) + 1 / (i - 18) + (b[i + 1] = (byte) (v >> 8)),
    };

    /** The indices stay inside until the code is compiled. A failure must leave the stores before it done. */
    static void exercise(String name, Codec codec) {
        Random random = new Random(1);
        byte[] bytes = new byte[24];
        byte[] other = new byte[24];
        long hash = 0;
        for (int round = 0; round < 12_000; round++) {
            random.nextBytes(bytes);
            int index = round < 9000 ? 1 + round % 16 : round % 30 - 4;
            if (round > 11_900) index += Integer.MAX_VALUE - 25;
            try {
                hash = 31 * hash + codec.apply(bytes, round % 3 == 0 ? bytes : other, index, random.nextLong());
            } catch (ArrayIndexOutOfBoundsException | ArithmeticException e) {
                hash = 31 * hash + e.getMessage().hashCode();
            }
            hash = 31 * hash + Arrays.hashCode(bytes) + Arrays.hashCode(other) + position;
        }
        System.out.println(name + " " + hash);
    }

    public static void main(String[] args) {
        for (int i = 0; i < LOADS.length; i++) exercise("load " + i, LOADS[i]);
        for (int i = 0; i < STORES.length; i++) exercise("store " + i, STORES[i]);
    }
}
