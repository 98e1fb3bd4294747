package example.saferetries;

import dev.ballast.resilience.UnknownOutcomeException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Service;

@Service
public class Checkout {
    private static final Logger LOG = LoggerFactory.getLogger(Checkout.class);

    private final PaymentClient payments;

    public Checkout(PaymentClient payments) {
        this.payments = payments;
    }

    // snippet: unknown
    public String pay(String order) {
        try {
            return payments.charge(order);
        } catch (UnknownOutcomeException e) {
            LOG.warn("Order {} may have been charged, under the keys {}", order, e.idempotencyKeys());
            return "pending";
        }
    }
    // end snippet
}
