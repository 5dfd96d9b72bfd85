// However a program gets at the message of a failed range check, it is there: in the exceptions that hot code made
// before, while and after the program first looked in that way.
// flags: -XX:-OmitStackTraceInFastThrow -Dway=method
// flags: -XX:-OmitStackTraceInFastThrow -Dway=serialization
// flags: -XX:-OmitStackTraceInFastThrow -Dway=field --add-opens=java.base/java.lang=ALL-UNNAMED
// flags: -XX:-OmitStackTraceInFastThrow -Dway=handle --add-opens=java.base/java.lang=ALL-UNNAMED
// flags: -XX:-OmitStackTraceInFastThrow -Dway=name --add-opens=java.base/jdk.internal.misc=ALL-UNNAMED
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import java.util.stream.IntStream;

public class DeferredMessages {
    static final int COUNT = 100_000;
    static final int[][] ARRAYS = {{}, {1}, {1, 2, 3}};

    record Failed(int number, RuntimeException exception) {
        String expected() {
            return "Index " + -number + " out of bounds for length " + ARRAYS[number % 3].length;
        }
    }

    static Failed fail(int number) {
        try {
            throw new AssertionError(ARRAYS[number % 3][-number]);
        } catch (RuntimeException exception) {
            return new Failed(number, exception);
        }
    }

    static List<Failed> failMany() {
        List<Failed> kept = new ArrayList<>();
        for (int number = 1; number <= COUNT; number++) {
            Failed failed = fail(number);
            if (failed.exception().getCause() == null && number % 101 == 0) {
                kept.add(failed);
            }
        }
        return kept;
    }

    static Object read(Throwable exception) throws Exception {
        switch (System.getProperty("way")) {
            case "serialization":
                exception.setStackTrace(new StackTraceElement[0]);
                ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                new ObjectOutputStream(bytes).writeObject(exception);
                Object copy = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
                return ((Throwable) copy).getMessage();
            case "field":
                Field field = Throwable.class.getDeclaredField("detailMessage");
                field.setAccessible(true);
                return field.get(exception);
            case "handle":
                return MethodHandles.privateLookupIn(Throwable.class, MethodHandles.lookup())
                        .findVarHandle(Throwable.class, "detailMessage", String.class).get(exception);
            case "name":
                Class<?> type = Class.forName("jdk.internal.misc.Unsafe");
                Object unsafe = type.getMethod("getUnsafe").invoke(null);
                Object offset = type.getMethod("objectFieldOffset", Class.class, String.class)
                        .invoke(unsafe, Throwable.class, "detailMessage");
                return type.getMethod("getReference", Object.class, long.class).invoke(unsafe, exception, offset);
            default:
                return exception.getMessage();
        }
    }

    static void report(String when, List<Failed> failures) throws Exception {
        int right = 0;
        for (Failed failed : failures) {
            right += failed.expected().equals(read(failed.exception())) ? 1 : 0;
        }
        System.out.println(when + ": " + right + " of " + failures.size());
    }

    /** One call site sees every kind of throwable. */
    static void readInHotCode() {
        Throwable[] others = {new Error("plain"), new ArrayIndexOutOfBoundsException(), new Exception()};
        int right = 0;
        for (int number = 1; number <= COUNT; number++) {
            Failed failed = fail(number);
            boolean isLate = number > COUNT / 2 && number % 2 == 0;
            Throwable chosen = isLate ? failed.exception() : others[number % 3];
            String message = chosen.getMessage();
            String expected = isLate ? failed.expected() : number % 3 == 0 ? "plain" : null;
            right += String.valueOf(expected).equals(String.valueOf(message)) && message == chosen.getMessage() ? 1 : 0;
        }
        System.out.println("in hot code: " + right);
    }

    /** A thread shares the messages that it has lately made, and must tell them apart. */
    static void readAllSmallOperands() {
        int right = 0;
        for (int round = 0; round < 20; round++) {
            for (int length = 0; length < 60; length++) {
                int[] array = new int[length];
                for (int index = length; index < 120; index++) {
                    try {
                        array[index]++;
                    } catch (RuntimeException e) {
                        String expected = "Index " + index + " out of bounds for length " + length;
                        right += expected.equals(e.getMessage()) ? 1 : 0;
                    }
                }
            }
        }
        System.out.println("small operands: " + right);
    }

    static RuntimeException forInitializer;

    static final class Broken {
        static {
            if (forInitializer != null) {
                throw forInitializer;
            }
        }
    }

    public static final class Missing {
    }

    public static final class User implements Runnable {
        public void run() {
            new Missing();
        }
    }

    /** The second call gets the error that the VM has saved, with a likeness of its cause. */
    static void readInSavedError(Throwable cause) throws Exception {
        ClassLoader loader = new ClassLoader(null) {
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                if (name.endsWith("Missing")) {
                    throw new LinkageError("missing", cause);
                }
                try {
                    byte[] bytes = getSystemResourceAsStream(name + ".class").readAllBytes();
                    return defineClass(name, bytes, 0, bytes.length);
                } catch (IOException e) {
                    throw new ClassNotFoundException(name, e);
                }
            }
        };
        Runnable user = (Runnable) loader.loadClass("DeferredMessages$User").getConstructor().newInstance();
        for (int i = 0; i < 2; i++) {
            try {
                user.run();
            } catch (LinkageError error) {
                System.out.println(error.getCause());
            }
        }
    }

    static void readInTwoThreads(List<Failed> failures) {
        Supplier<List<String>> reader = () -> failures.stream().map(one -> one.exception().getMessage()).toList();
        CompletableFuture<List<String>> other = CompletableFuture.supplyAsync(reader);
        List<String> own = reader.get();
        System.out.println("same strings: " + IntStream.range(0, own.size())
                .filter(i -> own.get(i) == other.join().get(i)).count());
    }

    public static void main(String[] args) throws Exception {
        readAllSmallOperands();
        List<Failed> before = failMany();
        forInitializer = before.remove(before.size() - 1).exception();
        for (int i = 0; i < 2; i++) {
            try {
                new Broken();
            } catch (LinkageError error) {
                System.out.println(i == 0 ? error.getClass() : error.getCause());
            }
        }
        readInSavedError(before.remove(before.size() - 1).exception());
        readInTwoThreads(IntStream.range(1, COUNT).mapToObj(DeferredMessages::fail).toList());
        FutureTask<List<Failed>> meanwhile = new FutureTask<>(DeferredMessages::failMany);
        new Thread(meanwhile).start();
        report("before", before);
        report("meanwhile", meanwhile.get());
        report("after", failMany());
        List<Failed> repeated = IntStream.range(0, COUNT).mapToObj(i -> fail(i % 9)).toList();
        report("repeated", repeated.subList(COUNT - 99, COUNT));
        readInHotCode();
    }
}
