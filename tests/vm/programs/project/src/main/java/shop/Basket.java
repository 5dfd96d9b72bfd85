package shop;

import java.util.List;

public record Basket(List<Integer> prices) {
    public int total() {
        return prices.stream().mapToInt(Integer::intValue).sum();
    }

    public static void main(String[] args) {
        System.out.println("total " + new Basket(List.of(40, 2)).total());
    }
}
