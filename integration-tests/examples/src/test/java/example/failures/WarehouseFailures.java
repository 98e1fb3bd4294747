package example.failures;

// snippet: class
import dev.ballast.resilience.FailureClassifier;
import dev.ballast.resilience.FailureKind;
import org.springframework.stereotype.Component;

@Component
public class WarehouseFailures implements FailureClassifier {
    @Override
    public FailureKind classify(Throwable failure) {
        return failure instanceof WarehouseBusyException ? FailureKind.TRANSIENT : null;
    }
}
// end snippet
