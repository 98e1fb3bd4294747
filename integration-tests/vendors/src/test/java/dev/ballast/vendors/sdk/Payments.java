package dev.ballast.vendors.sdk;

// snippet: class
import com.stripe.StripeClient;
import com.stripe.exception.StripeException;
import com.stripe.model.Charge;
import com.stripe.net.RequestOptions;
import com.stripe.param.ChargeCreateParams;
import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.Retryable;
import org.springframework.stereotype.Service;

@Service
@Dependency("payments")
public class Payments {
    private final StripeClient stripe;

    public Payments(StripeClient stripe) {
        this.stripe = stripe;
    }

    @Retryable(idempotency = Idempotency.KEYED)
    public Charge charge(ChargeCreateParams charge) throws StripeException {
        RequestOptions options = RequestOptions.builder()
                .setIdempotencyKey(Ballast.idempotencyKey("charge"))
                .build();
        return stripe.charges().create(charge, options);
    }
}
// end snippet
