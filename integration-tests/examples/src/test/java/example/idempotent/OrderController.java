package example.idempotent;

// snippet: class
import dev.ballast.resilience.annotation.Idempotent;
import java.util.UUID;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class OrderController {
    public record Order(String sku, int quantity) {}

    private final JdbcTemplate jdbc;

    public OrderController(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    @Idempotent
    @PostMapping("/orders")
    public UUID place(@RequestBody Order order) {
        UUID id = UUID.randomUUID();
        jdbc.update("insert into orders values (?, ?, ?)", id, order.sku(), order.quantity());
        return id;
    }
}
// end snippet
