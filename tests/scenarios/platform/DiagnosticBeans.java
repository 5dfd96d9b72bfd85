// Flags that change, heap dumps and the commands of jcmd, as a program reaches them.
// flags: -Xmx64m -XX:-OmitStackTraceInFastThrow
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.VMOption;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import javax.management.ObjectName;

public class DiagnosticBeans {
    static final HotSpotDiagnosticMXBean BEAN = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);

    static void change(String name, String value) {
        Object outcome = Check.attempt(() -> BEAN.setVMOption(name, value));
        VMOption option = BEAN.getVMOption(name);
        Check.print(name, Check.all(outcome, option.getValue(), option.getOrigin(), option.isWriteable()));
    }

    static String command(String operation, String... arguments) throws Exception {
        boolean none = arguments.length == 0;
        return (String) ManagementFactory.getPlatformMBeanServer().invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"), operation,
                none ? null : new Object[] {arguments}, none ? null : new String[] {String[].class.getName()});
    }

    static void dump() throws Exception {
        Path folder = Files.createTempDirectory("dump");
        Path file = folder.resolve("a heap.hprof");
        BEAN.dumpHeap(file.toString(), true);
        Check.print("dump", Check.all(new String(Files.readAllBytes(file), 0, 18),
                PosixFilePermissions.toString(Files.getPosixFilePermissions(file))));
        Check.print("again", Check.attempt(() -> BEAN.dumpHeap(file.toString(), false)));
        Files.delete(file);
        Files.delete(folder);
        Check.print("no folder", Check.attempt(() -> BEAN.dumpHeap(file.toString(), false)));
    }

    static String messageOf(String text) {
        try {
            return text.trim();
        } catch (NullPointerException e) {
            return e.getMessage();
        }
    }

    public static void main(String[] args) throws Exception {
        Check.hot("with details", () -> messageOf(null));
        change("ShowCodeDetailsInExceptionMessages", "false");
        Check.hot("without", () -> messageOf(null));
        change("HeapDumpOnOutOfMemoryError", "true");
        change("HeapDumpPath", "some where");
        change("MinHeapFreeRatio", "80");
        change("MinHeapFreeRatio", "-1");
        change("MinHeapFreeRatio", "20");
        change("NewRatio", "3");
        Check.print("listed", BEAN.getDiagnosticOptions().stream().anyMatch(o -> o.getName().equals("HeapDumpPath")));
        dump();

        Check.print("threads", command("threadPrint", "-l").contains("\tat DiagnosticBeans.main("));
        Check.print("histogram", command("gcClassHistogram", "-all").contains(" java.lang.String (java.base@"));
        Check.print("version", command("vmVersion").contains("\nJDK 17"));
        command("vmSetFlag", "MaxHeapFreeRatio", "90");
        Check.print("set by command", BEAN.getVMOption("MaxHeapFreeRatio").getValue());
        Check.once("bad option", () -> command("vmFlags", "-x"));
        Check.once("not offered", () -> command("gcHeapDump", "file"));
    }
}
