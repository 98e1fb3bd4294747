package example.migration;

// snippet: class
import dev.ballast.resilience.spring.RetryEvent;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

@Component
public class RetryLog {
    private static final Logger LOG = LoggerFactory.getLogger(RetryLog.class);

    @EventListener
    public void on(RetryEvent event) {
        LOG.info("Attempt {} of a call to {} follows", event.attempt(), event.dependency(), event.failure());
    }
}
// end snippet
