package example.recipes;

// snippet: class
import dev.ballast.resilience.CallRejectedException;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

@Component
public class ContactExport {
    private static final Logger log = LoggerFactory.getLogger(ContactExport.class);
    private static final String PENDING = "select id, email from contact where not exported order by failures, id";

    private final JdbcClient jdbc;
    private final CrmClient crm;
    private volatile boolean closing;

    public ContactExport(JdbcClient jdbc, CrmClient crm) {
        this.jdbc = jdbc;
        this.crm = crm;
    }

    @Scheduled(fixedDelay = 5, timeUnit = TimeUnit.MINUTES) // needs @EnableScheduling
    public void run() {
        for (var contact : jdbc.sql(PENDING).query(CrmClient.Contact.class).list()) {
            if (closing) {
                return;
            }
            try {
                crm.save(contact);
                jdbc.sql("update contact set exported = true where id = ?")
                        .param(contact.id())
                        .update();
            } catch (CallRejectedException e) {
                log.warn("The export stops until its next run: {}", e.reason());
                return;
            } catch (RuntimeException e) {
                log.warn("Contact {} was not exported", contact.id(), e);
                jdbc.sql("update contact set failures = failures + 1 where id = ?")
                        .param(contact.id())
                        .update();
            }
        }
    }

    @EventListener(ContextClosedEvent.class)
    void onShutdown() {
        closing = true;
    }
}
// end snippet
