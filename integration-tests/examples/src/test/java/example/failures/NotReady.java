package example.failures;

import dev.ballast.resilience.FailureClassifier;
import dev.ballast.resilience.FailureKind;
import org.springframework.stereotype.Component;

// snippet: named
@Component("notReady")
public class NotReady implements FailureClassifier {
    @Override
    public FailureKind classify(Throwable failure) {
        return null; // leave exceptions to the other rules
    }

    @Override
    public FailureKind classifyResult(Object result) {
        return result == null ? FailureKind.TRANSIENT : null;
    }
}
// end snippet
