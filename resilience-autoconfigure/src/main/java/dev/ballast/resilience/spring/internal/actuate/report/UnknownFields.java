package dev.ballast.resilience.spring.internal.actuate.report;

import java.util.List;
import java.util.Set;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.OperationType;
import org.springframework.boot.actuate.endpoint.invoke.OperationInvoker;
import org.springframework.boot.actuate.endpoint.invoke.OperationInvokerAdvisor;
import org.springframework.boot.actuate.endpoint.invoke.OperationParameters;

/** Refuses a field that Boot would ignore: with {@code share} misspelt, a drill would strike every call. */
public final class UnknownFields implements OperationInvokerAdvisor {
    private static final Set<String> OF_EVERY_WRITE = Set.of("dependency", "_csrf");

    private final EndpointId endpoint;
    private final List<String> fields;

    /** For the write operation of one endpoint. */
    public UnknownFields(String endpoint, String... fields) {
        this.endpoint = EndpointId.of(endpoint);
        this.fields = List.of(fields);
    }

    @Override
    public OperationInvoker apply(
            EndpointId id, OperationType type, OperationParameters parameters, OperationInvoker invoker) {
        if (type != OperationType.WRITE || !id.equals(endpoint)) {
            return invoker;
        }
        return context -> {
            for (String name : context.getArguments().keySet()) {
                if (!fields.contains(name) && !OF_EVERY_WRITE.contains(name)) {
                    return EndpointResponses.badRequest("There is no field '" + DisplayText.line(name) + "'. Use "
                            + String.join(", ", fields.subList(0, fields.size() - 1)) + " and "
                            + fields.get(fields.size() - 1) + ".");
                }
            }
            return invoker.invoke(context);
        };
    }
}
