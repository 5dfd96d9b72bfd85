package libraries;

import bsh.EvalError;
import bsh.Interpreter;
import harness.Checksum;
import harness.Workload;

/** A script in BeanShell, which walks its syntax tree and reaches the class library by reflection. */
public final class BeanShell extends Workload {
    private static final String SCRIPT = """
            int steps(long n) {
                int count = 0;
                for (; n != 1; count++) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
                return count;
            }
            String report(int from) {
                groups = new TreeMap();
                for (int n = from; n < from + 400; n++) {
                    key = "group" + Integer.toHexString(steps(n % 7 + 1) + n % 13);
                    if (!groups.containsKey(key)) groups.put(key, new ArrayList());
                    groups.get(key).add(Math.max(n, 1000));
                }
                text = new StringBuilder();
                for (key : groups.keySet()) text.append(key.toUpperCase()).append(groups.get(key).size());
                return text.toString();
            }
            """;

    private final Interpreter interpreter = new Interpreter();

    private BeanShell() throws EvalError {
        interpreter.eval(SCRIPT);
    }

    @Override
    protected void iterate(Checksum sum) throws EvalError {
        for (int from = 0; from < 24_000; from += 1000) {
            sum.add((String) interpreter.eval("report(" + from + ")"));
        }
    }

    public static void main(String[] args) throws Exception {
        new BeanShell().run(args);
    }
}
