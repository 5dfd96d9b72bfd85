// The VM outlives a main thread that throws, waits for the last user thread but no daemon, then runs the hooks.
// exit: 1
public class ShutdownHooks {
    public static void main(String[] args) {
        Thread main = Thread.currentThread();
        main.setUncaughtExceptionHandler((thread, thrown) -> Check.print("uncaught in " + thread.getName(), thrown));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            Check.print("adding a hook now", Check.attempt(() -> Runtime.getRuntime().addShutdownHook(new Thread())));
        }));
        Thread daemon = new Thread(() -> Check.attempt(() -> Thread.sleep(600_000)));
        daemon.setDaemon(true);
        daemon.start();
        Check.start(() -> {
            main.join();
            Check.print("main", main.getState());
            Check.start(() -> {
                Thread.sleep(50);
                System.out.println("last user thread");
            });
        });
        throw new IllegalStateException("from main");
    }
}
