import java.io.File;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.graalvm.visualvm.lib.jfluid.heap.Heap;
import org.graalvm.visualvm.lib.jfluid.heap.HeapFactory;
import org.graalvm.visualvm.lib.jfluid.heap.Instance;

/** With DUMP, prints the largest retainers. With DUMP TABLE, checks the table of jheap --dominators. */
public class VisualVmHeap {
    public static void main(String[] args) throws Exception {
        Heap heap = HeapFactory.createHeap(new File(args[0]));
        List<Instance> largest = heap.getBiggestObjectsByRetainedSize(10);
        if (args.length > 1) {
            compare(heap, Files.readAllLines(Path.of(args[1])));
            return;
        }
        for (Instance each : largest) System.out.println(each.getRetainedSize() + " " + each.getJavaClass().getName());
    }

    /**
     * Prints how many objects differ in being reachable, in their dominator, in their retained size and in their own
     * size. Retained sets are weighed as the library weighs them, in which a class object is 0 bytes.
     */
    static void compare(Heap heap, List<String> table) throws Exception {
        Map<Long, Long> dominators = new HashMap<>();
        Map<Long, Long> sizes = new HashMap<>();
        for (String row : table.subList(1, table.size())) {
            String[] cells = row.split("\t");
            dominators.put(Long.decode(cells[0]), Long.decode(cells[1]));
            sizes.put(Long.decode(cells[0]), Long.decode(cells[2]));
        }
        Map<Long, Long> retained = new HashMap<>();
        int otherSizes = 0;
        for (long id : dominators.keySet()) {
            boolean isClass = heap.getJavaClassByID(id) != null;
            long size = isClass ? 0 : heap.getInstanceByID(id).getSize();
            if (!isClass && size != sizes.get(id)) otherSizes++;
            for (long above = id; above != 0; above = dominators.get(above)) retained.merge(above, size, Long::sum);
        }

        // The library's interface has retained sizes, but not the tree that they come from.
        Field treeField = heap.getClass().getDeclaredField("domTree");
        treeField.setAccessible(true);
        Object tree = treeField.get(heap);
        Method dominatorOf = tree.getClass().getDeclaredMethod("getIdomId", long.class);
        dominatorOf.setAccessible(true);

        Set<Long> ids = new HashSet<>();
        heap.getAllClasses().forEach(type -> ids.add(type.getJavaClassId()));
        heap.getAllInstancesIterator().forEachRemaining(object -> ids.add(object.getInstanceId()));
        ids.remove(1L); // The array of roots that explicit_dump.py adds.
        int otherReach = 0;
        int otherDominators = 0;
        int otherRetained = 0;
        for (long id : ids) {
            Instance object = heap.getInstanceByID(id);
            boolean isReachable = object.getNearestGCRootPointer() != null;
            if (isReachable != dominators.containsKey(id)) otherReach++;
            if (!dominators.containsKey(id)) continue;
            if (!dominators.get(id).equals(dominatorOf.invoke(tree, id))) otherDominators++;
            if (retained.get(id) != object.getRetainedSize()) otherRetained++;
        }
        System.out.println(otherReach + " " + otherDominators + " " + otherRetained + " " + otherSizes);
    }
}
