package dev.ballast.resilience.spring.internal.actuate.report;

import java.security.Principal;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;

/** Error responses that name their cause, which Boot's own do not. */
public final class EndpointResponses {

    private EndpointResponses() {}

    public static WebEndpointResponse<JsonFields> badRequest(String cause) {
        return error(WebEndpointResponse.STATUS_BAD_REQUEST, cause);
    }

    public static WebEndpointResponse<JsonFields> orUnknown(@Nullable JsonFields response, String dependency) {
        return response == null
                ? error(WebEndpointResponse.STATUS_NOT_FOUND, unknown(dependency))
                : new WebEndpointResponse<>(response);
    }

    /** The same for a write, which throws {@link IllegalArgumentException} with the cause if it is refused. */
    public static WebEndpointResponse<JsonFields> ofWrite(Supplier<@Nullable JsonFields> write, String dependency) {
        try {
            return orUnknown(write.get(), dependency);
        } catch (IllegalArgumentException refused) {
            return badRequest(String.valueOf(refused.getMessage()));
        }
    }

    /** For JMX, which has no status. */
    public static JsonFields orThrow(@Nullable JsonFields response, String dependency) {
        if (response == null) {
            throw new IllegalArgumentException(unknown(dependency));
        }
        return response;
    }

    /** Who sent a request, for the log. */
    public static String caller(SecurityContext security) {
        Principal principal = security.getPrincipal();
        return principal == null || principal.getName() == null ? "anonymous" : DisplayText.line(principal.getName());
    }

    private static String unknown(String dependency) {
        return "There is no dependency '" + DisplayText.line(dependency) + "'.";
    }

    private static WebEndpointResponse<JsonFields> error(int status, String cause) {
        return new WebEndpointResponse<>(
                new JsonFields().with("error", cause).with("instance", InstanceName.name()), status);
    }
}
