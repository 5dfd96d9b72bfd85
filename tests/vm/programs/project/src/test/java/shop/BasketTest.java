package shop;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.util.List;
import org.junit.Test;

public class BasketTest {
    @Test
    public void addsUp() {
        assertEquals(6, new Basket(List.of(1, 2, 3)).total());
    }

    @Test
    public void theForkedVmIsSiphon() {
        assertTrue(System.getProperty("java.vm.name").startsWith("Siphon"));
    }
}
