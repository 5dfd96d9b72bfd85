import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.security.MessageDigest;
import java.util.*;
import java.util.jar.*;
import java.util.zip.*;

/** Files, archives and serialisation, below the current folder. */
public class Folders {
    public static void main(String[] args) throws Exception {
        Path folder = Files.createTempDirectory(Path.of("."), "notes");
        Path notes = Files.write(folder.resolve("notes.txt"), List.of("one", "two"));
        System.out.println(Files.readAllLines(notes) + Files.readString(notes) + Files.getLastModifiedTime(notes));
        try (FileChannel channel = FileChannel.open(notes); Reader reader = new FileReader(notes.toFile())) {
            System.out.println(channel.read(ByteBuffer.allocate(4)) + " " + reader.read());
            System.out.println(channel.map(FileChannel.MapMode.READ_ONLY, 0, 4).getInt());
        }
        File packed = folder.resolve("list.gz").toFile();
        try (var out = new ObjectOutputStream(new GZIPOutputStream(new FileOutputStream(packed)))) {
            out.writeObject(new ArrayList<>(List.of(1, "two")));
        }
        try (var in = new ObjectInputStream(new GZIPInputStream(new FileInputStream(packed)))) {
            System.out.println(in.readObject());
        }
        try (JarFile jar = new JarFile(System.getProperty("java.class.path"))) {
            System.out.println(jar.stream().count() + " " + jar.getManifest().getMainAttributes().keySet());
        }
        try (InputStream in = Folders.class.getResource("Folders.class").openStream()) {
            System.out.println(HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(in.readAllBytes())));
        }
        try (var paths = Files.walk(folder)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) Files.delete(path);
        }
    }
}
