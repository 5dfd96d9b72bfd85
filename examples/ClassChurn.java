import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Defines classes, each in a loader of its own, and either keeps or drops them.
 *
 * <p>Usage: {@code java -XX:MaxMetaspaceSize=32m ClassChurn keep|drop count}
 */
public class ClassChurn {
    public static void main(String[] args) throws Exception {
        int count = Integer.parseInt(args[1]);
        List<Class<?>> kept = new ArrayList<>();
        try {
            for (int i = 1; i <= count; i++) {
                Class<?> type = new Plugin.Loader().define();
                Class.forName(type.getName(), true, type.getClassLoader());
                if (args[0].equals("keep")) kept.add(type);
                if (i % 50_000 == 0) System.out.println(i + " classes, peak resident memory " + peakMegabytes() + " MB");
            }
        } catch (OutOfMemoryError e) {
            kept.clear();
            System.out.println(e);
        }
    }

    private static long peakMegabytes() throws IOException {
        String status = Files.readString(Path.of("/proc/self/status"));
        int start = status.indexOf("VmHWM:") + "VmHWM:".length();
        return Long.parseLong(status.substring(start, status.indexOf("kB", start)).trim()) / 1024;
    }
}
