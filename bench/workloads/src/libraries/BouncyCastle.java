package libraries;

import harness.Checksum;
import harness.Rng;
import harness.Workload;
import java.math.BigInteger;
import java.util.Arrays;
import org.bouncycastle.asn1.x9.X9ECParameters;
import org.bouncycastle.crypto.Digest;
import org.bouncycastle.crypto.InvalidCipherTextException;
import org.bouncycastle.crypto.digests.Blake2bDigest;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.digests.SHA3Digest;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.crypto.engines.AESEngine;
import org.bouncycastle.crypto.generators.BCrypt;
import org.bouncycastle.crypto.modes.AEADCipher;
import org.bouncycastle.crypto.modes.ChaCha20Poly1305;
import org.bouncycastle.crypto.modes.GCMBlockCipher;
import org.bouncycastle.crypto.params.AEADParameters;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.math.ec.rfc8032.Ed25519;

/** Ciphers, hashes and curves of Bouncy Castle: arithmetic in plain Java, which no intrinsic helps. */
public final class BouncyCastle extends Workload {
    private final byte[] message = new byte[1 << 20];
    private final byte[] key = new byte[32];

    private BouncyCastle() {
        Rng rng = new Rng(64);
        for (int i = 0; i < message.length; i++) {
            message[i] = key[i % key.length] = (byte) rng.nextInt();
        }
    }

    private byte[] seal(AEADCipher cipher) throws InvalidCipherTextException {
        cipher.init(true, new AEADParameters(new KeyParameter(key), 128, new byte[12]));
        byte[] sealed = new byte[cipher.getOutputSize(message.length)];
        cipher.doFinal(sealed, cipher.processBytes(message, 0, message.length, sealed, 0));
        return sealed;
    }

    private byte[] hash(Digest digest) {
        byte[] hash = new byte[digest.getDigestSize()];
        digest.update(message, 0, message.length);
        digest.doFinal(hash, 0);
        return hash;
    }

    @Override
    protected void iterate(Checksum sum) throws InvalidCipherTextException {
        for (int round = 0; round < 2; round++) {
            sum.add(seal(new GCMBlockCipher(new AESEngine())));
            sum.add(seal(new ChaCha20Poly1305()));
            sum.add(hash(new SHA256Digest()));
            sum.add(hash(new SHA3Digest()));
            sum.add(hash(new Blake2bDigest()));
        }
        sum.add(BCrypt.generate(key, Arrays.copyOf(key, 16), 7));
        X9ECParameters curve = CustomNamedCurves.getByName("secp256r1");
        byte[] signature = new byte[Ed25519.SIGNATURE_SIZE];
        for (int i = 0; i < 100; i++) {
            sum.add(curve.getG().multiply(new BigInteger(1, message, 32 * i, 32)).getEncoded(true));
            Ed25519.sign(key, 0, message, i, 100, signature, 0);
            sum.add(signature);
        }
    }

    public static void main(String[] args) throws Exception {
        new BouncyCastle().run(args);
    }
}
