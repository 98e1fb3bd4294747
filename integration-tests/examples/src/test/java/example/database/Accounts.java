package example.database;

// snippet: class
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.annotation.TimeLimit;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
@Dependency("accounts")
public class Accounts {
    private final JdbcTemplate jdbc;

    public Accounts(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    @Retryable
    @TimeLimit(attempt = "2s")
    @Transactional
    public void transfer(long from, long to, int cents) {
        jdbc.update("update account set cents = cents - ? where id = ?", cents, from);
        jdbc.update("update account set cents = cents + ? where id = ?", cents, to);
    }
}
// end snippet
