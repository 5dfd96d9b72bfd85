// After its data has gone, the heap shrinks and its pages go back to the system. They are zero when it grows again.
// flags: -Xms16m -Xmx256m -Xmn8m
import java.nio.file.Files;
import java.nio.file.Path;

public class HeapShrinking {
    static long[][] blocks;

    static long residentMegabytes() throws Exception {
        return Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]) * 4096 >> 20;
    }

    static long fill() {
        long found = 0;
        blocks = new long[8][];
        for (int i = 0; i < blocks.length; i++) {
            blocks[i] = new long[10 << 17];
            for (int j = 0; j < blocks[i].length; j += 256) {
                found |= blocks[i][j];
                blocks[i][j] = -1;
            }
        }
        return found;
    }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 2; round++) {
            Check.print("bits found in new arrays", fill());
            long resident = residentMegabytes();
            blocks = null;
            for (int i = 0; i < 5; i++) {
                System.gc();
            }
            Check.within("MB of heap left", Runtime.getRuntime().totalMemory() >> 20, 12, 32);
            Check.within("MB given back", resident - residentMegabytes(), 40, 160);
        }
    }
}
