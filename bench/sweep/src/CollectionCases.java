import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Arrays, collections and streams. */
final class CollectionCases extends Sweep {
    @Override
    void cases() throws Throwable {
        int[] sameInts = ints.clone();
        int[] scratch = new int[1000];
        long[] wideScratch = new long[1000];
        char[] chars = new char[1000];
        Object[] objects = new Object[1000];
        List<String> list = new ArrayList<>(List.of(words));
        List<Integer> numbers = Arrays.stream(ints).boxed().toList();
        time("fill", () -> {
            Arrays.fill(scratch, 7);
            Arrays.fill(wideScratch, 7);
            Arrays.fill(chars, 'x');
            return 0;
        });
        time("fill-objects", () -> {
            Arrays.fill(objects, text);
            return 0;
        });
        time("array-equals", () -> count(Arrays.equals(ints, sameInts)));
        time("array-equals-short", () -> {
            long sum = 0;
            for (int i = 0; i < 500; i++) {
                sum += count(Arrays.equals(bytes, i, i + 12, bytes, i + 1, i + 13));
            }
            return sum;
        });
        time("array-hash", () -> Arrays.hashCode(ints) + Arrays.hashCode(longs) + Arrays.hashCode(words));
        time("copy-small", () -> {
            for (int i = 0; i < 900; i++) {
                System.arraycopy(ints, i, scratch, i, i & 7);
            }
            return 0;
        });
        time("copy-fixed", () -> {
            for (int i = 0; i < 900; i++) {
                System.arraycopy(ints, i, scratch, i, 4);
            }
            return 0;
        });
        time("copy-small-objects", () -> {
            for (int i = 0; i < 300; i++) {
                System.arraycopy(words, i, objects, i, i & 7);
            }
            return 0;
        });
        time("copy-of", () -> {
            for (int i = 0; i < 300; i++) {
                escaped = Arrays.copyOf(bytes, i & 63);
            }
            return 0;
        });
        time("copy-of-large", () -> Arrays.copyOf(bytes, 16000).length + longs.clone().length);
        time("copy-of-objects", () -> {
            for (int i = 0; i < 300; i++) {
                escaped = Arrays.copyOf(words, i & 15);
            }
            return 0;
        });
        time("to-typed-array", () -> list.toArray(new String[0]).length);
        time("sort-ints", () -> {
            int[] copy = ints.clone();
            Arrays.sort(copy);
            return copy[0];
        });
        time("sort-doubles", () -> {
            double[] copy = doubles.clone();
            Arrays.sort(copy);
            return Double.hashCode(copy[0]);
        });
        time("sort-objects", () -> {
            List<String> copy = new ArrayList<>(list);
            copy.sort(Comparator.comparing(String::length).thenComparing(Comparator.reverseOrder()));
            return copy.get(0).hashCode();
        });
        int[] sorted = Arrays.stream(ints).sorted().toArray();
        time("binary-search", () -> {
            long sum = 0;
            for (int key : ints) {
                sum += Arrays.binarySearch(sorted, key);
            }
            return sum;
        });
        time("list-iterate", () -> {
            long sum = 0;
            for (String word : list) {
                sum += word.length();
            }
            return sum;
        });
        time("list-insert-remove", () -> {
            List<String> edited = new ArrayList<>();
            for (String word : words) {
                edited.add(edited.size() / 2, word);
            }
            edited.removeIf(word -> word.endsWith("1"));
            return edited.size();
        });
        time("list-index-of", () -> list.indexOf("absent"));
        time("immutable", () -> {
            long sum = 0;
            for (int i = 0; i < 399; i++) {
                sum += List.of(words[i], text).size() + Map.of(words[i], i, text, 2).get(text);
            }
            return sum;
        });
        time("linked-list", () -> new LinkedList<>(numbers).hashCode());
        time("deque", () -> {
            ArrayDeque<String> deque = new ArrayDeque<>();
            for (String word : words) {
                deque.add(word);
                deque.add(deque.poll());
            }
            return deque.size();
        });
        time("priority-queue", () -> {
            PriorityQueue<Integer> queue = new PriorityQueue<>(numbers);
            long sum = 0;
            while (!queue.isEmpty()) {
                sum = 3 * sum + queue.poll();
            }
            return sum;
        });
        Map<String, Supplier<Map<String, Integer>>> maps = new LinkedHashMap<>();
        maps.put("hash-map", HashMap::new);
        maps.put("linked-hash-map", LinkedHashMap::new);
        maps.put("tree-map", TreeMap::new);
        maps.put("identity-map", IdentityHashMap::new);
        maps.put("weak-map", WeakHashMap::new);
        maps.put("hashtable", Hashtable::new);
        maps.put("concurrent-map", ConcurrentHashMap::new);
        maps.put("skip-list", ConcurrentSkipListMap::new);
        for (var kind : maps.entrySet()) {
            time(kind.getKey(), () -> {
                Map<String, Integer> map = kind.getValue().get();
                for (String word : words) {
                    map.merge(word, 1, Integer::sum);
                }
                return map.size();
            });
        }
        time("enum-set", () -> {
            long sum = 0;
            for (int i = 0; i < 200; i++) {
                sum += EnumSet.range(TimeUnit.MICROSECONDS, TimeUnit.HOURS).size()
                        + new EnumMap<>(TimeUnit.class).size();
            }
            return sum;
        });
        BitSet bits = BitSet.valueOf(longs);
        time("bit-set", () -> {
            BitSet copy = (BitSet) bits.clone();
            copy.xor(bits.get(1, 60_000));
            return copy.cardinality();
        });
        time("copy-on-write", () -> {
            List<String> copied = new CopyOnWriteArrayList<>();
            for (int i = 0; i < 100; i++) {
                copied.add(words[i]);
            }
            return copied.size();
        });
        time("optional", () -> {
            long sum = 0;
            for (String word : words) {
                sum += Optional.of(word).filter(each -> each.length() > 6).map(String::length).orElse(0);
            }
            return sum;
        });
        time("append-by-copy-of", () -> {
            long sum = 0;
            for (int i = 0; i < words.length - 2; i++) {
                String[] longer = Arrays.copyOf(new String[] {words[i], words[i + 1]}, 3);
                longer[2] = words[i + 2];
                sum += longer[0].length() + longer[2].length();
            }
            return sum;
        });
        time("stream-ints", () -> IntStream.range(0, 1000).map(i -> i * i).filter(i -> i % 3 == 0).sum());
        time("stream-small", () -> {
            long sum = 0;
            for (int i = 0; i < 50; i++) {
                sum += Stream.of(words[i], text).map(String::length).toList().size();
            }
            return sum;
        });
        time("stream-group",
                () -> list.stream().collect(Collectors.groupingBy(String::length, Collectors.counting())).hashCode());
        time("stream-flat-map", () -> list.stream().flatMap(word -> Stream.of(word, text)).distinct().sorted().count());
    }
}
