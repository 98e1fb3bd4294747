package dev.ballast.resilience.spring.internal.actuate.report;

import java.util.Map;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.server.ServerWebInputException;

/** Gives a cause for a body that Boot cannot read, and so never hands to the endpoint. It advises only Boot's handlers. */
@ControllerAdvice({
    "org.springframework.boot.actuate",
    "org.springframework.boot.webmvc.actuate",
    "org.springframework.boot.webflux.actuate"
})
public final class UnreadableBodies {

    private static final Map<String, String> EXAMPLES =
            Map.of("drills", "{\"fault\": \"error\"}", "resilience", "{\"setting\": \"blocked\", \"value\": \"true\"}");

    @ExceptionHandler({HttpMessageNotReadableException.class, ServerWebInputException.class})
    ResponseEntity<JsonFields> explain(RuntimeException unreadable, HandlerMethod handler) {
        // All endpoints share one handler class. Only its description tells them apart.
        String example = EXAMPLES.entrySet().stream()
                .filter(each -> handler.getBean().toString().endsWith("'" + each.getKey() + "-dependency'"))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElseThrow(() -> unreadable);
        return ResponseEntity.badRequest()
                .contentType(MediaType.APPLICATION_JSON)
                .body(EndpointResponses.badRequest("The body is not a flat JSON object, such as " + example + ".")
                        .getBody());
    }
}
