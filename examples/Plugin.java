import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** A class that can be defined again and again, each time by a loader of its own. */
public class Plugin {
    static final class Loader extends ClassLoader {
        private static final byte[] BYTES = read();

        Class<?> define() {
            return defineClass("Plugin", BYTES, 0, BYTES.length);
        }

        private static byte[] read() {
            try (InputStream in = getSystemResourceAsStream("Plugin.class")) {
                return in.readAllBytes();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
