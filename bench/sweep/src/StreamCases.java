import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Queries over data in memory: pipelines, collectors, views, caches and sorting. */
final class StreamCases extends Sweep {
    record Order(int id, String customer, double price) {}

    record Key(String name, int shard) {}

    @Override
    void cases() throws Throwable {
        List<Order> orders = IntStream.range(0, 200).mapToObj(i -> new Order(i, words[i % 40], doubles[i])).toList();
        List<String> list = List.of(words);
        time("to-map", () -> orders.stream().collect(Collectors.toMap(Order::id, Order::customer)).size());
        time("joining", () -> list.stream().collect(Collectors.joining(", ", "[", "]")).length());
        time("nested-collectors", () -> orders.stream()
                .collect(Collectors.partitioningBy(order -> order.price() > 0.5,
                        Collectors.groupingBy(Order::customer, TreeMap::new,
                                Collectors.mapping(Order::id, Collectors.toSet()))))
                .hashCode());
        time("statistics", () -> Math.round(Arrays.stream(doubles).map(x -> x * x).summaryStatistics().getSum()));
        time("top-ten", () -> orders.stream()
                .sorted(Comparator.comparingDouble(Order::price).reversed()).limit(10).mapToInt(Order::id).sum());
        time("find-first", () -> {
            long sum = 0;
            for (int i = 0; i < 30; i++) {
                String customer = words[i];
                sum += orders.stream().filter(order -> order.customer().equals(customer)).findFirst().get().id();
            }
            return sum;
        });
        time("iterate", () -> LongStream.iterate(1, x -> x + 3).takeWhile(x -> x < 2000).boxed().reduce(0L, Long::sum));
        time("concat-iterator", () -> {
            long sum = 0;
            for (var each = Stream.concat(list.stream().skip(200), list.stream()).iterator(); each.hasNext(); ) {
                sum += each.next().length();
            }
            return sum;
        });
        time("to-array", () -> list.stream().filter(word -> word.length() > 6).toArray(String[]::new).length);
        Map<String, Integer> index = new HashMap<>();
        list.forEach(word -> index.put(word, index.size()));
        time("map-copy-entries", () -> {
            long sum = 0;
            for (var entry : Collections.unmodifiableMap(new HashMap<>(index)).entrySet()) {
                sum += entry.getKey().length() * entry.getValue();
            }
            return sum;
        });
        time("immutable-copies", () -> Map.copyOf(index).get(words[9]) + Set.copyOf(index.keySet()).size());
        time("composite-keys", () -> {
            Map<Key, List<Order>> groups = new HashMap<>();
            for (Order order : orders) {
                groups.computeIfAbsent(new Key(order.customer(), order.id() & 1), key -> new ArrayList<>()).add(order);
            }
            return groups.size();
        });
        time("least-recently-used", () -> {
            Map<Long, String> cache = new LinkedHashMap<>(64, 0.75f, true);
            for (int i = 0; i < 400; i++) {
                if (cache.putIfAbsent(1000 + (longs[i] & 63), words[i]) == null && cache.size() > 32) {
                    cache.remove(cache.keySet().iterator().next());
                }
            }
            return cache.hashCode();
        });
        TreeMap<Integer, String> ranges = new TreeMap<>(Map.of(Integer.MIN_VALUE, ""));
        IntStream.range(0, 400).forEach(i -> ranges.put(ints[i], words[i]));
        time("tree-ranges", () -> {
            long sum = ranges.subMap(0, true, 1 << 30, false).descendingMap().size();
            for (int i = 400; i < 600; i++) {
                sum += ranges.floorEntry(ints[i]).getValue().length();
            }
            return sum;
        });
        Set<String> half = Set.copyOf(list.subList(0, 200));
        time("set-algebra", () -> {
            Set<String> common = new HashSet<>(list);
            common.retainAll(half);
            return common.size() + count(common.equals(half));
        });
        BitSet bits = BitSet.valueOf(Arrays.copyOf(longs, 30));
        time("bit-set-scan", () -> {
            BitSet moved = new BitSet();
            for (int i = bits.nextSetBit(0); i >= 0; i = bits.nextSetBit(i + 1)) {
                moved.set(i + 3);
            }
            return moved.hashCode();
        });
        time("sort-other-primitives", () -> {
            long[] wide = Arrays.copyOf(longs, 400);
            byte[] narrow = Arrays.copyOf(bytes, 1000);
            char[] letters = text.substring(0, 400).toCharArray();
            Arrays.sort(wide);
            Arrays.sort(narrow);
            Arrays.sort(letters);
            return wide[99] + narrow[99] + letters[99];
        });
        time("shuffle-rotate", () -> {
            List<String> copy = new ArrayList<>(list);
            SplittableRandom seeded = new SplittableRandom(1);
            for (int i = 1; i < copy.size(); i++) {
                Collections.swap(copy, i, seeded.nextInt(i));
            }
            Collections.rotate(copy, 37);
            Collections.reverse(copy.subList(50, 350));
            return copy.hashCode();
        });
        Object[] nested = {words, new Object[] {ints, doubles}, text};
        Object[] sameNested = {words.clone(), new Object[] {ints.clone(), doubles.clone()}, text};
        time("deep-equals-hash", () -> count(Objects.deepEquals(nested, sameNested)) + Arrays.deepHashCode(nested));
    }
}
