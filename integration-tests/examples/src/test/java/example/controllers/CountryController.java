package example.controllers;

// snippet: class
import dev.ballast.resilience.annotation.CircuitBreaker;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.RateLimit;
import java.util.Map;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Dependency("countries")
@RateLimit(permits = 30, per = "1h")
@CircuitBreaker
public class CountryController {
    private final Map<String, String> names = Map.of("fr", "France", "jp", "Japan");

    @GetMapping("/countries/{code}")
    public ResponseEntity<String> nameOf(@PathVariable("code") String code) {
        return ResponseEntity.ofNullable(names.get(code));
    }
}
// end snippet
