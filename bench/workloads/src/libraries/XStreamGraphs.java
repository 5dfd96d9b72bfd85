package libraries;

import com.thoughtworks.xstream.XStream;
import com.thoughtworks.xstream.io.xml.StaxDriver;
import harness.Checksum;
import harness.Rng;
import harness.Workload;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes a graph of objects as XML and reads it back with XStream: field reflection over the JDK's StAX. */
public final class XStreamGraphs extends Workload {
    private enum Grade { JUNIOR, SENIOR, PRINCIPAL }

    private static final class Employee {
        String name;
        Grade grade;
        BigDecimal salary;
        LocalDate joined;
        byte[] badge;
        Employee mentor;
        final Map<String, Integer> skills = new HashMap<>();
    }

    private final XStream xstream = new XStream(new StaxDriver());
    private final List<Employee> staff = new ArrayList<>();

    private XStreamGraphs() {
        xstream.allowTypes(new Class<?>[] {Employee.class});
        Rng rng = new Rng(68);
        for (int i = 0; i < 500; i++) {
            Employee employee = new Employee();
            employee.name = rng.nextWord() + " & " + rng.nextWord();
            employee.grade = Grade.values()[rng.nextInt(3)];
            employee.salary = BigDecimal.valueOf(rng.nextInt(10_000_000), 2);
            employee.joined = LocalDate.ofEpochDay(rng.nextInt(20_000));
            employee.badge = rng.nextWord().repeat(10).getBytes();
            employee.mentor = i > 0 ? staff.get(rng.nextInt(i)) : null;
            for (String skill : rng.nextWords(4)) {
                employee.skills.put(skill, rng.nextInt(10));
            }
            staff.add(employee);
        }
    }

    @Override
    protected void iterate(Checksum sum) {
        Object graph = staff;
        for (int round = 0; round < 8; round++) {
            String xml = xstream.toXML(graph);
            sum.add(xml);
            graph = xstream.fromXML(xml);
        }
    }

    public static void main(String[] args) throws Exception {
        new XStreamGraphs().run(args);
    }
}
