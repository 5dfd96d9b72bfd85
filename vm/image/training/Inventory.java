import java.util.*;
import java.util.function.*;
import java.util.stream.*;

/** Collections, records, lambdas and streams. */
public class Inventory {
    enum Shelf { TOP, MIDDLE, BOTTOM }

    record Item(String name, Shelf shelf, int count, double price) {}

    public static void main(String[] args) {
        List<Item> items = IntStream.rangeClosed(1, 40)
                .mapToObj(i -> new Item("item" + i, Shelf.values()[i % 3], i * 7 % 11, i / 4.0))
                .collect(Collectors.toList());
        items.sort(Comparator.comparing(Item::shelf).thenComparingInt(Item::count).reversed());
        System.out.println(items.stream().filter(item -> item.count() > 2).map(Item::name).sorted().distinct()
                .skip(1).limit(5).collect(Collectors.joining(", ")));
        System.out.println(items.stream().collect(Collectors.groupingBy(Item::shelf, Collectors.counting())));
        System.out.println(items.stream().collect(Collectors.toMap(Item::name, Function.identity())).get("item3"));
        System.out.println(items.stream().mapToDouble(Item::price).average().orElseThrow());
        System.out.println(items.stream().mapToLong(Item::count).sum() + items.stream().mapToInt(Item::count).max().orElse(0));
        System.out.println(Stream.of(items, items).flatMap(List::stream).anyMatch(items.get(0)::equals));
        System.out.println(Arrays.stream(Shelf.values()).findFirst().map(Shelf::name).stream().toList());

        for (Collection<Integer> numbers : List.<Collection<Integer>>of(new LinkedList<>(), new ArrayDeque<>(),
                new PriorityQueue<>(), new TreeSet<>(), new LinkedHashSet<>(), new Stack<>())) {
            new Random(1).ints(20, 0, 100).forEach(numbers::add);
            System.out.println(Collections.unmodifiableCollection(numbers) + " " + Collections.max(numbers));
        }
        for (Map<Shelf, Long> map : List.<Map<Shelf, Long>>of(new EnumMap<>(Shelf.class), new IdentityHashMap<>(),
                new WeakHashMap<>(), new LinkedHashMap<>(), new Hashtable<>(), Collections.synchronizedMap(new HashMap<>()))) {
            EnumSet.allOf(Shelf.class).forEach(shelf -> map.merge(shelf, 1L, Long::sum));
            System.out.println(Collections.unmodifiableMap(map).entrySet() + " " + map.keySet() + map.values());
        }
        int[] counts = items.stream().mapToInt(Item::count).toArray();
        Arrays.sort(counts);
        System.out.println(Arrays.toString(counts) + BitSet.valueOf(new long[] {5}) + items.subList(1, 3).hashCode());
    }
}
