import java.nio.ByteBuffer;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.Signature;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Checksums, hashes, ciphers and signatures. */
final class CryptoCases extends Sweep {
    static long check(Checksum checksum, Consumer<Checksum> feed) {
        checksum.reset();
        feed.accept(checksum);
        return checksum.getValue();
    }

    @Override
    void cases() throws Throwable {
        ByteBuffer direct = ByteBuffer.allocateDirect(bytes.length).put(bytes);
        for (Checksum checksum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
            String name = checksum.getClass().getSimpleName().toLowerCase();
            time(name, () -> check(checksum, each -> each.update(bytes)));
            time(name + "-short", () -> check(checksum, each -> each.update(bytes, 0, 40)));
            time(name + "-direct", () -> check(checksum, each -> each.update(direct.clear())));
            time(name + "-bytewise", () -> check(checksum, each -> text.chars().forEach(each::update)));
        }
        for (String name : List.of("md5", "sha-1", "sha-256", "sha-512", "sha3-256")) {
            MessageDigest digest = MessageDigest.getInstance(name);
            time(name, () -> digest.digest(bytes)[0]);
        }
        SecretKeySpec key = new SecretKeySpec(bytes, 0, 32, "AES");
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(key);
        time("hmac", () -> mac.doFinal(words[0].getBytes())[0]);
        for (String mode : List.of("ecb", "cbc", "ctr")) {
            for (int direction : new int[] {Cipher.ENCRYPT_MODE, Cipher.DECRYPT_MODE}) {
                Cipher cipher = Cipher.getInstance("AES/" + mode + "/NoPadding");
                cipher.init(direction, key, mode.equals("ecb") ? null : new IvParameterSpec(new byte[16]));
                time("aes-" + mode + (direction == Cipher.ENCRYPT_MODE ? "" : "-decrypt"),
                        () -> cipher.doFinal(bytes)[99]);
            }
        }
        ByteBuffer nonce = ByteBuffer.allocate(12);
        Cipher gcm = Cipher.getInstance("AES/GCM/NoPadding");
        time("aes-gcm", () -> {
            gcm.init(Cipher.ENCRYPT_MODE, key,
                    new GCMParameterSpec(128, nonce.putLong(0, nonce.getLong(0) + 1).array()));
            return gcm.doFinal(bytes).length;
        });
        Cipher chaCha = Cipher.getInstance("ChaCha20-Poly1305");
        time("chacha20-poly1305", () -> {
            chaCha.init(Cipher.ENCRYPT_MODE, key, new IvParameterSpec(nonce.putLong(0, nonce.getLong(0) + 1).array()));
            return chaCha.doFinal(bytes).length;
        });
        for (String[] kind :
                new String[][] {{"rsa", "SHA256withRSA"}, {"ec", "SHA256withECDSA"}, {"ed25519", "Ed25519"}}) {
            Signature signer = Signature.getInstance(kind[1]);
            signer.initSign(KeyPairGenerator.getInstance(kind[0]).generateKeyPair().getPrivate());
            time(kind[0] + "-sign", () -> count(signer.sign().length > 0));
        }
        time("random-uuid", () -> UUID.randomUUID().version());
    }
}
