// Library methods that compiled code replaces by C routines: strings, checksums, hashes, ciphers, big numbers and more.
// flags: -Xbatch -XX:CompileThreshold=200
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

public class LibraryRoutines {
    interface Trial {
        Object run(Random random) throws Exception;
    }

    static void check(String label, int rounds, Trial trial) {
        Random random = new Random(label.hashCode());
        long sum = 0;
        for (int round = 0; round < rounds; round++) {
            sum = sum * 31 + Arrays.deepHashCode(new Object[] {Check.outcome(() -> trial.run(random))});
        }
        Check.print(label, sum);
    }

    /** From few letters, so that searches find something; some texts are not ASCII, and some not Latin-1. */
    static String text(Random random, int longest) {
        String alphabet = List.of("ab", "aaab", "aaaaaaaaaaaaaaaaaaaab\u00e9", "aaaaaaaaaaaab\u0161\u6161").get(random.nextInt(4));
        char[] chars = new char[random.nextInt(longest)];
        for (int i = 0; i < chars.length; i++) chars[i] = alphabet.charAt(random.nextInt(alphabet.length()));
        return new String(chars);
    }

    static byte[] bytes(Random random, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    static ByteBuffer buffer(Random random, byte[] bytes) {
        return random.nextBoolean() ? ByteBuffer.wrap(bytes) : ByteBuffer.allocateDirect(bytes.length).put(bytes).flip();
    }

    /** In pieces, some of them within one array, and at times with a counter that is about to overflow. */
    static Object inPieces(Random random) throws Exception {
        String mode = List.of("ECB", "CBC", "CTR", "CTR").get(random.nextInt(4));
        boolean isAes = random.nextInt(8) != 0;
        byte[] start = bytes(random, isAes ? 16 : 8);
        Arrays.fill(start, Math.min(4 * random.nextInt(5), start.length - 1), start.length - 1, (byte) -1);
        Cipher cipher = Cipher.getInstance((isAes ? "AES/" : "DES/") + mode + "/NoPadding");
        cipher.init(random.nextBoolean() ? Cipher.ENCRYPT_MODE : Cipher.DECRYPT_MODE,
                new SecretKeySpec(bytes(random, isAes ? 16 + 8 * random.nextInt(3) : 8), isAes ? "AES" : "DES"),
                mode.equals("ECB") ? null : new IvParameterSpec(start));
        byte[] text = bytes(random, 800);
        byte[] result = random.nextBoolean() ? text : new byte[800];
        for (int piece = 0; piece < 3; piece++) {
            cipher.update(text, random.nextInt(40), random.nextInt(700), result, random.nextInt(40));
        }
        return result;
    }

    static BigInteger number(Random random, int bits) {
        BigInteger number = new BigInteger(1 + random.nextInt(bits), random);
        return random.nextInt(5) == 0 ? BigInteger.ONE.shiftLeft(number.bitLength() + 32 & -32).subtract(BigInteger.ONE) : number;
    }

    /** The boxes exist only for the rare branch, which compiled code leaves to the interpreter. */
    static int boxes(int value, boolean rare) {
        Integer small = value;
        Long wide = (long) value << (value & 32);
        if (rare) {
            return (small == Integer.valueOf(value) ? 1 : 0) + (wide == Long.valueOf(wide.longValue()) ? 2 : 0) + 4 * small;
        }
        return small + wide.hashCode();
    }

    public static void main(String[] args) {
        check("searches", 8000, random -> {
            String text = text(random, 70);
            String wanted = text(random, 7);
            int from = random.nextInt(80) - 5;
            return Check.all(text.indexOf(wanted), text.indexOf(wanted, from), text.indexOf("b\u0161\u00e9\u6161c".charAt(from & 3), from),
                    new StringBuilder(text).indexOf(wanted, from));
        });
        check("comparisons", 8000, random -> {
            String start = text(random, 50);
            String first = start + text(random, 3);
            String second = start + text(random, 3);
            return Check.all(first.compareTo(second), first.equals(second), first.hashCode(),
                    Arrays.mismatch(first.toCharArray(), second.toCharArray()));
        });
        check("equal strings", 8000, random -> {
            char[] chars = "aaaaaaaaaaaaaaaaaaaa".substring(random.nextInt(21)).toCharArray();
            String plain = new String(chars);
            if (chars.length > 0) chars[random.nextInt(chars.length)] ^= random.nextInt(2);
            String text = new String(chars);
            return Check.all(text.equals(plain), text.equals(""), text.equals("aaaaaaaa"), "aaaaaaaaa".equals(text),
                    text.equals("aaaaaaaaaaaaaaaa"), text.equals("aaaaaaaaaaaaaaaaa"));
        });
        check("buffers", 4000, random -> {
            byte[] bytes = bytes(random, 1 + random.nextInt(200));
            ByteBuffer first = buffer(random, bytes.clone());
            bytes[random.nextInt(bytes.length)] ^= random.nextInt(2);
            ByteBuffer second = buffer(random, bytes);
            int difference = first.mismatch(second);
            second.put(random.nextInt(9), random.nextBoolean() ? first : second, random.nextInt(9), bytes.length / 2);
            return Check.all(difference, second.hashCode());
        });
        check("swapped copies", 4000, random -> {
            ByteBuffer source = buffer(random, bytes(random, 200)).position(random.nextInt(9));
            int count = random.nextInt(20);
            short[] shorts = new short[count];
            int[] ints = new int[count];
            long[] longs = new long[count];
            source.asShortBuffer().get(shorts);
            source.asIntBuffer().get(ints);
            source.asLongBuffer().get(longs);
            return Check.all(shorts, ints, longs);
        });
        check("overlapping copies", 4000, random -> {
            byte[] bytes = bytes(random, 60);
            System.arraycopy(bytes, random.nextInt(20), bytes, random.nextInt(20), random.nextInt(44));
            return bytes;
        });
        check("base64", 6000, random -> {
            int kind = random.nextInt(3);
            byte[] digits = List.of(Base64.getEncoder(), Base64.getUrlEncoder(), Base64.getMimeEncoder()).get(kind)
                    .encode(bytes(random, random.nextInt(150)));
            byte[] damaged = digits.clone();
            if (digits.length > 0 && random.nextBoolean()) damaged[random.nextInt(digits.length)] = (byte) random.nextInt();
            byte[] decoded = new byte[160];
            Base64.Decoder decoder = List.of(Base64.getDecoder(), Base64.getUrlDecoder(), Base64.getMimeDecoder()).get(kind);
            return Check.all(digits, Check.outcome(() -> decoder.decode(damaged, decoded)), decoded, decoder.decode(digits));
        });
        List<Charset> charsets = List.of(StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1, StandardCharsets.US_ASCII);
        check("encodings", 8000, random -> {
            String text = text(random, 50);
            Charset charset = charsets.get(random.nextInt(3));
            byte[] encoded = text.getBytes(charset);
            return Check.all(encoded, new String(encoded, charset), charset.encode(CharBuffer.wrap(text.toCharArray())).hashCode(),
                    new StringBuilder(text).append(text(random, 30)).substring(text.length() / 2));
        });
        check("array hashes", 4000, random -> {
            int length = random.nextInt(100);
            return Check.all(Arrays.hashCode(length == 99 ? null : bytes(random, length)), Arrays.hashCode(random.ints(length).toArray()));
        });
        check("fills", 4000, random -> {
            byte[] bytes = new byte[40];
            Arrays.fill(bytes, (byte) random.nextInt());
            Arrays.fill(bytes, random.nextInt(30) - 1, random.nextInt(43), (byte) random.nextInt());
            return bytes;
        });
        check("checksums", 4000, random -> {
            Checksum sum = List.of(new CRC32(), new Adler32(), new CRC32C()).get(random.nextInt(3));
            byte[] bytes = bytes(random, 200);
            sum.update(bytes);
            sum.update(random.nextInt());
            sum.update(buffer(random, bytes(random, 1000)).position(random.nextInt(1000)));
            sum.update(bytes, random.nextInt(100), random.nextInt(105));
            return sum.getValue();
        });
        List<String> hashes = List.of("MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512", "SHA3-256");
        check("hashes", 3000, random -> MessageDigest.getInstance(hashes.get(random.nextInt(7))).digest(bytes(random, random.nextInt(400))));
        check("ciphers", 1000, random -> {
            boolean isGcm = random.nextBoolean();
            Cipher cipher = Cipher.getInstance(isGcm ? "AES/GCM/NoPadding" : "AES/CBC/PKCS5Padding");
            var key = new SecretKeySpec(bytes(random, 16 + 8 * random.nextInt(3)), "AES");
            var parameters = isGcm ? new GCMParameterSpec(128, bytes(random, 12)) : new IvParameterSpec(bytes(random, 16));
            cipher.init(Cipher.ENCRYPT_MODE, key, parameters);
            byte[] secret = cipher.doFinal(bytes(random, random.nextInt(600)));
            cipher.init(Cipher.DECRYPT_MODE, key, parameters);
            return Check.all(secret, cipher.doFinal(secret));
        });
        check("cipher modes", 2000, LibraryRoutines::inPieces);
        check("products", 3000, random -> {
            BigInteger first = number(random, 3000);
            return Check.all(first.multiply(number(random, 3000)), first.multiply(first), first.pow(2));
        });
        check("powers", 400, random -> number(random, 700).modPow(number(random, 60), number(random, 700).setBit(0)));

        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += boxes(i % 400 - 200, false);
        Check.print("boxes", sum);
        for (int value : new int[] {-129, -128, -1, 0, 5, 37, 127, 128}) Check.print("shared box", boxes(value, true));
    }
}
