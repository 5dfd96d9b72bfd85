import java.awt.Color;
import java.awt.Point;
import java.awt.Robot;
import java.awt.event.InputEvent;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import javax.swing.JButton;
import javax.swing.JFrame;
import javax.swing.SwingUtilities;

/** Opens a window, clicks its button through the X server, and waits to see the button turn red on the screen. */
public class Window {
    public static void main(String[] args) throws Exception {
        CountDownLatch clicked = new CountDownLatch(1);
        JFrame frame = new JFrame("Window");
        SwingUtilities.invokeAndWait(() -> {
            JButton button = new JButton("Press");
            button.addActionListener(event -> {
                button.setBackground(Color.RED);
                clicked.countDown();
            });
            frame.add(button);
            frame.setBounds(0, 0, 300, 200);
            frame.setVisible(true);
        });
        Robot robot = new Robot();
        Point spot = new Point(40, 60);
        do {
            robot.mouseMove(spot.x, spot.y);
            robot.mousePress(InputEvent.BUTTON1_DOWN_MASK);
            robot.mouseRelease(InputEvent.BUTTON1_DOWN_MASK);
        } while (!clicked.await(200, TimeUnit.MILLISECONDS));
        while (!robot.getPixelColor(spot.x, spot.y).equals(Color.RED)) Thread.sleep(20);
        System.out.println("clicked and painted");
        frame.dispose();
    }
}
