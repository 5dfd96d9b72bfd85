import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.graalvm.visualvm.lib.jfluid.heap.FieldValue;
import org.graalvm.visualvm.lib.jfluid.heap.Heap;
import org.graalvm.visualvm.lib.jfluid.heap.HeapFactory;
import org.graalvm.visualvm.lib.jfluid.heap.Instance;
import org.graalvm.visualvm.lib.jfluid.heap.JavaClass;
import org.graalvm.visualvm.lib.jfluid.heap.ObjectArrayInstance;
import org.graalvm.visualvm.lib.jfluid.heap.ObjectFieldValue;

/** With DUMP, prints the largest retainers. With DUMP TABLE, checks the table of jheap --dominators. */
public class VisualVmHeap {
    final Heap heap;
    final Map<Long, Integer> numbers = new HashMap<>();
    final List<Instance> objects = new ArrayList<>();
    final int[][] edges;
    final int[] roots;
    final long[] sizes;

    public static void main(String[] args) throws Exception {
        Heap heap = HeapFactory.createHeap(new File(args[0]));
        if (args.length > 1) {
            new VisualVmHeap(heap).compare(Files.readAllLines(Path.of(args[1])));
            return;
        }
        for (Instance each : heap.getBiggestObjectsByRetainedSize(10)) {
            System.out.println(each.getRetainedSize() + " " + each.getJavaClass().getName());
        }
    }

    /** The graph of strong references, as the library reads it. It gives class objects no weight in a retained set. */
    VisualVmHeap(Heap heap) {
        this.heap = heap;
        List<Instance> rooted = new ArrayList<>();
        heap.getGCRoots().forEach(root -> rooted.add(root.getInstance()));
        for (JavaClass type : heap.getAllClasses()) {
            Instance loader = type.getClassLoader();
            if (loader == null || loader.getJavaClass().getName().startsWith("jdk.internal.loader.ClassLoaders$")) {
                rooted.add(objectOf(type));
            }
        }
        roots = numbered(rooted);
        List<int[]> found = new ArrayList<>();
        while (found.size() < objects.size()) found.add(numbered(targetsOf(objects.get(found.size()))));
        edges = found.toArray(int[][]::new);
        sizes = objects.stream().mapToLong(each -> classAt(each) == null ? each.getSize() : 0).toArray();
    }

    Instance objectOf(JavaClass type) {
        return type == null ? null : heap.getInstanceByID(type.getJavaClassId());
    }

    JavaClass classAt(Instance object) {
        return heap.getJavaClassByID(object.getInstanceId());
    }

    int[] numbered(List<Instance> some) {
        return some.stream().filter(Objects::nonNull).mapToInt(each -> {
            if (numbers.putIfAbsent(each.getInstanceId(), objects.size()) == null) objects.add(each);
            return numbers.get(each.getInstanceId());
        }).toArray();
    }

    List<Instance> targetsOf(Instance object) {
        JavaClass type = classAt(object);
        List<Instance> targets = new ArrayList<>();
        targets.add(objectOf(type == null ? object.getJavaClass() : type.getSuperClass()));
        if (object instanceof ObjectArrayInstance array) targets.addAll(array.getValues());
        for (FieldValue value : type == null ? object.getFieldValues() : type.getStaticFieldValues()) {
            boolean isWeak = value.getField().getName().equals("referent")
                    && value.getField().getDeclaringClass().getName().equals("java.lang.ref.Reference");
            if (value instanceof ObjectFieldValue reference && !isWeak) targets.add(reference.getInstance());
        }
        return targets;
    }

    long reachableWithout(int removed) {
        boolean[] seen = new boolean[edges.length];
        int[] pending = new int[edges.length];
        long bytes = 0;
        int count = 0;
        for (int[] targets = roots; ; targets = edges[pending[--count]]) {
            for (int target : targets) {
                if (target == removed || seen[target]) continue;
                seen[target] = true;
                bytes += sizes[target];
                pending[count++] = target;
            }
            if (count == 0) return bytes;
        }
    }

    /**
     * Weighs each of jheap's retained sets with the library's own object sizes, so that only the sets can differ. Where
     * they do, the definition decides: what is no longer reachable without the object? Prints the number of sets, of
     * equal ones, and of the others in which jheap is right.
     */
    void compare(List<String> table) {
        int[] dominators = new int[edges.length];
        if (table.size() - 1 != edges.length) throw new AssertionError("reachable objects: " + edges.length);
        for (String row : table.subList(1, table.size())) {
            String[] cells = row.split("\t");
            dominators[numbers.get(Long.decode(cells[0]))] = numbers.getOrDefault(Long.decode(cells[1]), -1);
        }
        long[] retained = new long[edges.length];
        for (int object = 0; object < edges.length; object++) {
            for (int above = object; above >= 0; above = dominators[above]) retained[above] += sizes[object];
        }
        long reachable = reachableWithout(-1);
        int equal = 0;
        int right = 0;
        for (int object = 0; object < edges.length; object++) {
            long theirs = objects.get(object).getRetainedSize();
            if (theirs == retained[object]) {
                equal++;
                continue;
            }
            long defined = reachable - reachableWithout(object);
            if (defined == retained[object]) right++;
            System.err.printf("0x%x %s: jheap %d, library %d, by definition %d%n", objects.get(object).getInstanceId(),
                    objects.get(object).getJavaClass().getName(), retained[object], theirs, defined);
        }
        System.out.println(edges.length + " " + equal + " " + right);
    }
}
