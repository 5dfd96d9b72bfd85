import java.util.Arrays;
import java.util.Random;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** Inflater gives the same bytes, counts and errors whether a stream is whole, cut up, followed by more, or damaged. */
public class Inflating {
    static final byte[] DICTIONARY = "the quick brown fox".getBytes();

    static byte[] deflate(byte[] plain, boolean raw, boolean withDictionary) {
        Deflater deflater = new Deflater(6, raw);
        if (withDictionary) deflater.setDictionary(DICTIONARY);
        deflater.setInput(plain);
        deflater.finish();
        byte[] packed = new byte[plain.length + 200];
        return Arrays.copyOf(packed, deflater.deflate(packed));
    }

    static String inflate(Inflater inflater, byte[] packed, int room) {
        byte[] output = new byte[room + 20];
        Arrays.fill(output, (byte) 7);
        inflater.setInput(packed);
        try {
            int first = inflater.inflate(output, 3, room);
            String state = first + " " + inflater.finished() + " " + inflater.getRemaining() + " " + Arrays.hashCode(output);
            return state + " " + inflater.inflate(output) + " " + inflater.finished() + " " + inflater.getBytesRead() + " "
                    + inflater.getBytesWritten() + " " + inflater.getAdler();
        } catch (DataFormatException e) {
            return e.getMessage();
        } finally {
            inflater.reset();
        }
    }

    public static void main(String[] args) {
        Random random = new Random(5);
        for (boolean raw : new boolean[] {true, false}) {
            Inflater inflater = new Inflater(raw);
            for (int size : new int[] {0, 30, 900, 20_000, 400_000}) {
                byte[] plain = new byte[size];
                for (int i = 0; i < size; i++) plain[i] = DICTIONARY[i < 19 ? i : random.nextInt(1 + i % 19)];
                byte[] packed = deflate(plain, raw, false);
                for (int room : new int[] {size, size + 100, size / 2}) {
                    for (int extra : new int[] {0, 9, -1}) {
                        System.out.println(inflate(inflater, Arrays.copyOf(packed, packed.length + extra), room));
                    }
                }
                if (raw) inflater.setDictionary(DICTIONARY);
                System.out.println(inflate(inflater, deflate(plain, raw, true), size));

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
