package dev.ballast.integration.caller;

import dev.ballast.resilience.annotation.Idempotent;
import jakarta.servlet.http.HttpServletRequest;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/caller")
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
public class CallerController {
    private final CallerAccounts accounts;
    private final CallerBasket basket;
    private final AtomicInteger orders = new AtomicInteger();

    CallerController(CallerAccounts accounts, CallerBasket basket) {
        this.accounts = accounts;
        this.basket = basket;
    }

    @GetMapping("/accounts/{topic}/{answer}")
    public String account(@PathVariable String topic, @PathVariable String answer) {
        return accounts.of(topic, answer);
    }

    @GetMapping("/shared/{topic}/{answer}")
    public String shared(@PathVariable String topic, @PathVariable String answer) {
        return accounts.shared(topic, answer);
    }

    @GetMapping("/cached/{topic}/{answer}")
    public String cached(@PathVariable String topic, @PathVariable String answer) {
        return accounts.cached(topic, answer);
    }

    @GetMapping("/basket/{answer}")
    public String basket(@PathVariable String answer) {
        return basket.contents(answer);
    }

    @GetMapping("/visit")
    public String visit(HttpServletRequest request) {
        request.getSession().setAttribute("visited", true);
        return "welcome";
    }

    /** The header says what the handler does to the session. */
    @Idempotent
    @PostMapping("/orders")
    public String order(
            HttpServletRequest request, @RequestHeader(name = "X-Session", defaultValue = "") String session) {
        if (session.equals("start")) {
            visit(request);
        } else if (session.equals("rotate")) {
            request.changeSessionId();
        }
        return "receipt " + orders.incrementAndGet();
    }

    @Idempotent
    @PostMapping("/orders/later")
    public CompletableFuture<String> orderLater(HttpServletRequest request) {
        visit(request);
        return CompletableFuture.supplyAsync(() -> "receipt " + orders.incrementAndGet());
    }

    @ExceptionHandler(UncheckedIOException.class)
    @ResponseStatus(HttpStatus.BAD_GATEWAY)
    public String down() {
        return "down";
    }
}
