import java.io.*;
import java.nio.file.*;
import java.util.*;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/**
 * Usage: Mutants FIRST COUNT CHANGES CLASSES [FOLDER]
 *
 * Defines and links numbered mutants of the classes in a folder or jar, and prints a line for each: its number and
 * checksum, what was changed, the outcome, and the error's message. None of their code runs. With FOLDER, they are saved.
 */
public class Mutants extends ClassLoader {
    private static final TreeMap<String, byte[]> originals = new TreeMap<>();

    private Mutants() { super(getPlatformClassLoader()); }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] bytes = originals.get(name);
        if (bytes == null) throw new ClassNotFoundException(name);
        return defineClass(name, bytes, 0, bytes.length);
    }

    private String judge(String name, byte[] bytes) {
        String step = "define";
        try {
            Class<?> type = defineClass(name, bytes, 0, bytes.length);
            step = "link";
            type.getFields();  // Links the class, without initialising it.
            return "accepted\t";
        } catch (LinkageError | SecurityException e) {
            return step + " " + e.getClass().getSimpleName() + "\t" + printable(e.getMessage());
        }
    }

    /** HotSpot verifies methods in the order of their names' addresses, so each one's error is a right answer. */
    private static String judge(String name, Mutator mutant, byte[] bytes) {
        String[] whole = new Mutants().judge(name, bytes).split("\t", 2);
        Set<String> outcomes = new TreeSet<>(Set.of(whole[0]));
        if (whole[0].startsWith("link")) {
            for (byte[] part : mutant.byMethod()) outcomes.add(new Mutants().judge(name, part).split("\t")[0]);
            outcomes.remove("accepted");
        }
        return String.join(" or ", outcomes) + "\t" + whole[1];
    }

    private static String printable(String text) {
        StringBuilder line = new StringBuilder();
        String.valueOf(text).chars().takeWhile(c -> c != '\n').limit(160)
            .forEach(c -> line.append(c >= ' ' && c <= '~' ? Character.toString(c) : "\\x" + Integer.toHexString(c)));
        return line.toString();
    }

    private static void readOriginals(Path place) throws IOException {
        Path root = Files.isDirectory(place) ? place : FileSystems.newFileSystem(place).getPath("/");
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.filter(each -> each.toString().endsWith(".class")).toList()) {
                String name = root.relativize(file).toString().replaceFirst("\\.class$", "").replace('/', '.');
                if (!name.contains("-")) originals.put(name, Files.readAllBytes(file));
            }
        }
    }

    public static void main(String[] args) throws IOException {
        long first = Long.parseLong(args[0]), end = first + Long.parseLong(args[1]);
        readOriginals(Path.of(args[3]));
        List<String> names = originals.keySet().stream().filter(name -> originals.get(name).length < 8000).toList();
        Map<String, Part> parsed = new HashMap<>();
        for (long number = first; number < end; number++) {
            SplittableRandom random = new SplittableRandom(number);
            String name = names.get(random.nextInt(names.size()));
            Mutator mutator = new Mutator(
                parsed.computeIfAbsent(name, key -> new PartReader(originals.get(key)).readClass()), random);
            if (random.nextInt(3) > 0) mutator.changeVersion();
            StringJoiner changes = new StringJoiner(", ");
            for (int left = Integer.parseInt(args[2]); left > 0; left--) changes.add(mutator.mutate());
            byte[] bytes = mutator.bytes();
            if (args.length > 4) Files.write(Path.of(args[4], number + ".class"), bytes);
            CRC32 checksum = new CRC32();
            checksum.update(bytes);
            System.out.println(number + " " + checksum.getValue() + "\t" + name + " version " + bytes[7] + ": "
                               + printable(changes.toString()) + "\t" + judge(name, mutator, bytes));
        }
    }
}
