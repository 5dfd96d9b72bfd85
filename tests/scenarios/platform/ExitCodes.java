// The status of System.exit and Runtime.halt, from any thread and while others are busy.
// flags: -Dhow=exit
// flags: -Dhow=halt
// flags: -Dhow=other
// flags: -Dhow=hook
// exit: 42
public class ExitCodes {
    static volatile Object garbage;

    public static void main(String[] args) {
        String how = System.getProperty("how");
        System.out.println(how);
        Runtime runtime = Runtime.getRuntime();
        runtime.addShutdownHook(new Thread(() -> {
            System.out.println("hook");
            if (how.equals("hook")) {
                runtime.halt(42);
            }
        }));
        Check.start(() -> {
            while (true) {
                garbage = new int[100];
            }
        });
        switch (how) {
            case "exit" -> System.exit(256 + 42);
            case "halt" -> runtime.halt(42);
            case "hook" -> System.exit(1);
            default -> Check.start(() -> {
                Thread.sleep(50);
                System.exit(42);
            });
        }
    }
}
