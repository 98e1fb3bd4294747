package example.database;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.annotation.Retryable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Service;

@Service
public class Customers {
    private final JdbcTemplate jdbc;

    public Customers(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    // snippet: repeatable
    @Retryable
    public String confirm(long id) {
        Ballast.repeatable(() -> jdbc.update("update customer set confirmed = true where id = ?", id));
        return jdbc.queryForObject("select email from contact where customer_id = ?", String.class, id);
    }
    // end snippet
}
