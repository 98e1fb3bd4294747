package dev.ballast.resilience.manual.properties;

import dev.ballast.resilience.annotation.Idempotent;
import java.util.concurrent.Callable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestController;

/** Handlers that do whatever a check has asked for. */
@RestController
class Handlers {
    private volatile Callable<String> work;

    public void work(Callable<String> next) {
        work = next;
    }

    @GetMapping("/page")
    public String page() throws Exception {
        return work.call();
    }

    @GetMapping({"/ping", "/internal/ping"})
    public String ping(@RequestHeader(name = "X-Deadline-Ms", required = false) String deadline) {
        return deadline == null ? "no deadline" : "a deadline";
    }

    @GetMapping("/reduced")
    public ResponseEntity<String> reduced() {
        return ResponseEntity.ok().header("X-Degraded", "reviews").body("reduced");
    }

    @Idempotent
    @PostMapping("/orders")
    public String order() throws Exception {
        return work.call();
    }

    @Idempotent(retention = "1h")
    @PostMapping("/orders/kept")
    public String keptOrder() throws Exception {
        return work.call();
    }
}
