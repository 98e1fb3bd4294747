package dev.ballast.sample;

import dev.ballast.resilience.ResilienceException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.concurrent.CompletionException;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.client.HttpClientErrorException;
import org.springframework.web.client.RestClientException;

/** A dependency's last failure reaches the application as itself. This turns it into a problem response. */
@RestControllerAdvice
class RemoteFailures {

    @ExceptionHandler({RestClientException.class, UncheckedIOException.class})
    ProblemDetail translate(Exception thrown) throws Exception {
        Throwable failure = thrown instanceof CompletionException ? thrown.getCause() : thrown;
        if (failure instanceof ResilienceException) {
            // Spring matches causes too. Ballast answers for its own exceptions, such as a time limit with 504.
            throw thrown;
        }
        if (failure instanceof HttpClientErrorException.NotFound) {
            return ProblemDetail.forStatusAndDetail(HttpStatus.NOT_FOUND, "There is no such product.");
        }
        ProblemDetail problem =
                ProblemDetail.forStatusAndDetail(HttpStatus.BAD_GATEWAY, "A service that the shop needs is failing.");
        // Tells this from the 502 of an unknown outcome, after which the customer may have been charged.
        problem.setType(URI.create("urn:shop:service-failing"));
        return problem;
    }
}
