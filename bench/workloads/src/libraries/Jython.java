package libraries;

import harness.Checksum;
import harness.Resources;
import harness.Workload;
import java.io.IOException;
import java.util.Properties;
import org.python.core.Py;
import org.python.core.PyObject;
import org.python.util.PythonInterpreter;

/** A Python program on Jython: classes, generators, dictionaries, exceptions and long integers. */
public final class Jython extends Workload {
    private final PyObject run;

    private Jython() throws IOException {
        Properties options = new Properties();
        options.setProperty("python.import.site", "false");
        options.setProperty("python.cachedir.skip", "true");
        PythonInterpreter.initialize(System.getProperties(), options, new String[0]);
        PythonInterpreter interpreter = new PythonInterpreter();
        interpreter.exec(Resources.text("ledger.jy"));
        run = interpreter.get("run");
    }

    @Override
    protected void iterate(Checksum sum) {
        for (int seed = 1; seed <= 8; seed++) {
            sum.add(run.__call__(Py.newInteger(seed)).toString());
        }
    }

    public static void main(String[] args) throws Exception {
        new Jython().run(args);
    }
}
