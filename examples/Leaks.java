import java.io.BufferedReader;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * Five leaks for jheap to find: map, listeners, threadlocal, queue and loader. Each name, as an argument or on a line of
 * input, leaks about 8 MB in that way; "fix" lets go of it all. The program ends with its input.
 */
public class Leaks {
    static final int ITEMS = 8000;

    /** Nothing ever expires. */
    static class Sessions {
        static final Map<String, Session> byId = new HashMap<>();
    }

    static class Session {
        final byte[] state = new byte[1000];
    }

    /** Views subscribe, and never unsubscribe. */
    static class EventBus {
        static final EventBus INSTANCE = new EventBus();
        final List<Runnable> listeners = new ArrayList<>();
    }

    static class View implements Runnable {
        final byte[] pixels = new byte[1000];

        @Override
        public void run() {}
    }

    /** The threads of a pool outlive the requests, and nobody calls remove(). */
    static class Audit {
        static final ThreadLocal<List<Event>> TRAIL = ThreadLocal.withInitial(ArrayList::new);
    }

    static class Event {
        final byte[] details = new byte[1000];
    }

    /** It has no bound, and no consumer. */
    static class Mailer {
        static final BlockingQueue<Mail> outbox = new LinkedBlockingQueue<>();
    }

    static class Mail {
        final byte[] body = new byte[1000];
    }

    /** One object of each old deployment keeps its class, its loader and all their static fields. */
    static class Container {
        static final List<Object> shutdownHooks = new ArrayList<>();
    }

    public static class WebApp {
        static final byte[] TEMPLATES = new byte[200_000];
    }

    static class WebAppLoader extends ClassLoader {
        Object deploy() throws IOException, ReflectiveOperationException {
            try (InputStream in = Leaks.class.getResourceAsStream("Leaks$WebApp.class")) {
                byte[] code = new byte[in.available()];
                new DataInputStream(in).readFully(code);
                return defineClass("Leaks$WebApp", code, 0, code.length).getConstructor().newInstance();
            }
        }
    }

    static final ExecutorService workers =
            Executors.newSingleThreadExecutor(task -> new Thread(task, System.getProperty("worker", "request-worker")));

    static void leak(String kind) throws Exception {
        switch (kind) {
            case "map":
                for (int i = 0; i < ITEMS; i++) Sessions.byId.put("session-" + Sessions.byId.size(), new Session());
                break;
            case "listeners":
                for (int i = 0; i < ITEMS; i++) EventBus.INSTANCE.listeners.add(new View());
                break;
            case "threadlocal":
                workers.submit(() -> {
                    for (int i = 0; i < ITEMS; i++) Audit.TRAIL.get().add(new Event());
                }).get();
                break;
            case "queue":
                for (int i = 0; i < ITEMS; i++) Mailer.outbox.add(new Mail());
                break;
            case "loader":
                for (int i = 0; i < 40; i++) Container.shutdownHooks.add(new WebAppLoader().deploy());
                break;
            case "fix":
                Sessions.byId.clear();
                EventBus.INSTANCE.listeners.clear();
                workers.submit(Audit.TRAIL::remove).get();
                Mailer.outbox.clear();
                Container.shutdownHooks.clear();
                break;
            default:
                System.err.println("Say map, listeners, threadlocal, queue, loader or fix.");
        }
    }

    public static void main(String[] args) throws Exception {
        try (BufferedReader input = new BufferedReader(new InputStreamReader(System.in))) {
            for (String kind : args) leak(kind);
            System.out.println("done");
            for (String line; (line = input.readLine()) != null; System.out.println("done")) leak(line.trim());
        } finally {
            workers.shutdown();
        }
    }
}
