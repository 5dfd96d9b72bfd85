package libraries;

import harness.Checksum;
import harness.Rng;
import harness.Workload;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZInputStream;
import org.tukaani.xz.XZOutputStream;

/** Compresses text with XZ for Java, at a quick and at a thorough level, and expands it again. */
public final class Xz extends Workload {
    private final byte[] text;

    private Xz() {
        Rng rng = new Rng(63);
        text = rng.nextText(rng.nextWords(5000), 50_000).getBytes(StandardCharsets.UTF_8);
    }

    @Override
    protected void iterate(Checksum sum) throws IOException {
        for (int level : new int[] {1, 6}) {
            LZMA2Options options = new LZMA2Options(level);
            options.setDictSize(1 << 20);
            ByteArrayOutputStream packed = new ByteArrayOutputStream();
            try (OutputStream out = new XZOutputStream(packed, options)) {
                out.write(text);
            }
            sum.add(packed.toByteArray());
            for (int i = 0; i < 3; i++) {
                sum.add(new XZInputStream(new ByteArrayInputStream(packed.toByteArray())).readAllBytes());
            }
        }
    }

    public static void main(String[] args) throws Exception {
        new Xz().run(args);
    }
}
