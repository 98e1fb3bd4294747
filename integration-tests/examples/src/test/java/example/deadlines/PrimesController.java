package example.deadlines;

// snippet: class
import dev.ballast.resilience.Ballast;
import java.math.BigInteger;
import java.time.Duration;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class PrimesController {

    /** Searches until 50 ms before the deadline, and answers with the best result so far. */
    @GetMapping("/primes/largest")
    public BigInteger largest() {
        BigInteger prime = BigInteger.TWO;
        while (Ballast.timeLeft().orElse(Duration.ZERO).toMillis() > 50) {
            prime = prime.nextProbablePrime();
        }
        return prime;
    }
}
// end snippet
