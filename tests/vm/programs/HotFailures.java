/** Fails each kind of check until its method is compiled, and prints what the last exception knows. */
public class HotFailures {
    static final Object[] STRINGS = new String[1];

    static RuntimeException fail(int kind, Object text, String absent) {
        try {
            switch (kind) {
                case 0 -> absent.length();
                case 1 -> STRINGS[0] = STRINGS[kind];
                case 2 -> kind /= kind - 2;
                case 3 -> STRINGS[0] = (Integer) text;
                default -> STRINGS[0] = STRINGS;
            }
            return null;
        } catch (RuntimeException failure) {
            return failure;
        }
    }

    public static void main(String[] args) {
        RuntimeException[] last = new RuntimeException[5];
        for (int i = 0; i < 200_000; i++) {
            last[i % 5] = fail(i % 5, "text", null);
        }
        for (RuntimeException failure : last) {
            System.out.println(failure.getClass().getSimpleName() + " " + (failure.getMessage() != null) + " "
                    + failure.getStackTrace().length);
        }
    }
}
