package dev.ballast.cloud;

import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** What the routes of both gateways forward to. */
@RestController
public class FallbackPages {

    @RequestMapping("/fallback/ok")
    String ok() {
        return "Try again later";
    }

    @RequestMapping("/fallback/unavailable")
    ResponseEntity<String> unavailable() {
        return ResponseEntity.status(503).body("Closed for now");
    }

    @RequestMapping("/fallback/throws")
    String refuses() {
        throw new ResponseStatusException(HttpStatus.GONE);
    }
}
