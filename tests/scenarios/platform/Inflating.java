import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** Inflater gives the same bytes, counts and errors whether a stream is whole, cut up, followed by more, or damaged. */
public class Inflating {
    static final byte[] DICTIONARY = "the quick brown fox".getBytes();
    static final ByteBuffer INPUT = ByteBuffer.allocateDirect(1 << 20);
    static final ByteBuffer BUFFER = ByteBuffer.allocateDirect(1 << 20);

    static byte[] deflate(byte[] plain, boolean raw, boolean withDictionary) {
        Deflater deflater = new Deflater(6, raw);
        if (withDictionary) deflater.setDictionary(DICTIONARY);
        deflater.setInput(plain);
        deflater.finish();
        byte[] packed = new byte[plain.length + 200];
        return Arrays.copyOf(packed, deflater.deflate(packed));
    }

    /** Asks for `room` bytes at a time, in turn to an array and to a direct buffer, and offers the rest of the input anew. */
    static String inflate(Inflater inflater, byte[] packed, int room) {
        byte[] output = new byte[room + 20];
        ByteBuffer direct = BUFFER.clear().limit(room);
        int hash = 0;
        inflater.setInput(packed);
        try {
            for (int turn = 0; !inflater.finished() && !inflater.needsInput() && !inflater.needsDictionary(); turn++) {
                Arrays.fill(output, (byte) 7);
                int count = turn % 2 == 0 ? inflater.inflate(output, 3, room) : inflater.inflate(direct.rewind());
                if (turn % 2 != 0) direct.get(0, output, 3, count);
                hash = 31 * hash + Arrays.hashCode(output);
                int left = inflater.getRemaining();
                if (turn == 1) inflater.setInput(INPUT.clear().put(packed, packed.length - left, left).flip());
            }
            return hash + " " + inflater.finished() + " " + inflater.getRemaining() + " " + inflater.inflate(output) + " "
                    + inflater.getBytesRead() + " " + inflater.getBytesWritten() + " " + inflater.getAdler();
        } catch (DataFormatException e) {
            return e.getMessage();
        } finally {
            inflater.reset();
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] repeatPastTheCodes = java.util.HexFormat.of().parseHex("05c081080000000020b6fda50640");
        System.out.println(inflate(new Inflater(true), repeatPastTheCodes, 100));
        Random random = new Random(5);
        for (boolean raw : new boolean[] {true, false}) {
            Inflater inflater = new Inflater(raw);
            for (int size : new int[] {0, 30, 900, 20_000, 400_000}) {
                byte[] plain = new byte[size];
                for (int i = 0; i < size; i++) plain[i] = DICTIONARY[i < 19 ? i : random.nextInt(1 + i % 19)];
                byte[] packed = deflate(plain, raw, false);
                for (int room : new int[] {size + 1, size + 100, size / 7 + 1}) {
                    for (int extra : new int[] {0, 9, -1}) {
                        System.out.println(inflate(inflater, Arrays.copyOf(packed, packed.length + extra), room));
                    }
                }
                if (raw) inflater.setDictionary(DICTIONARY);
                System.out.println(inflate(inflater, deflate(plain, raw, true), size + 1));

                inflater.setInput(packed);
                inflater.inflate(new byte[size / 2]);
                inflater.reset();

                int outcomes = 0;
                for (int i = 0; i < (size > 20_000 ? 5 : 3000); i++) {
                    byte[] damaged = packed.clone();
                    damaged[random.nextInt(i % 2 == 0 ? damaged.length : Math.min(40, damaged.length))] ^= 1 << random.nextInt(8);
                    outcomes = 31 * outcomes + inflate(inflater, damaged, size + 300).hashCode();
                }
                System.out.println(outcomes);
            }
        }
    }
}
