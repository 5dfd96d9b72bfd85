// Handlers of sun.misc.Signal, and the shutdown that SIGTERM starts.
// exit: 143
import java.util.concurrent.SynchronousQueue;
import sun.misc.Signal;
import sun.misc.SignalHandler;

public class Signals {
    public static void main(String[] args) throws Exception {
        for (String name : new String[] {"HUP", "INT", "TERM", "USR1", "WINCH", "IO", "CHLD", "NOTHING", "int"}) {
            Check.once(name, () -> new Signal(name).getNumber());
        }
        for (String name : new String[] {"SEGV", "QUIT", "KILL"}) {
            Check.once("handle " + name, () -> Signal.handle(new Signal(name), signal -> {}));
        }

        SynchronousQueue<String> seen = new SynchronousQueue<>();
        SignalHandler handler = signal -> Check.attempt(() -> seen.put(signal + " on " + Thread.currentThread().getName()));
        Signal user = new Signal("USR1");
        Check.once("raise unhandled", () -> Check.attempt(() -> Signal.raise(user)));
        Signal.handle(user, handler);
        for (int i = 0; i < 2; i++) {
            Signal.raise(user);
            Check.print("seen", seen.take());
        }
        Check.print("replaced", Signal.handle(user, SignalHandler.SIG_IGN) == handler);

        java.nio.channels.Pipe pipe = java.nio.channels.Pipe.open();
        pipe.source().close();
        Check.once("broken pipe", () -> pipe.sink().write(java.nio.ByteBuffer.allocate(1)));

        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        Signal.raise(new Signal("TERM"));
        Thread.sleep(60_000);
    }
}
