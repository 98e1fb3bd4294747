package dev.ballast.integration.caller;

import dev.ballast.resilience.annotation.ServeStale;
import org.springframework.stereotype.Component;
import org.springframework.web.context.annotation.SessionScope;

@Component
@SessionScope
public class CallerBasket {
    @ServeStale(ifError = "1h", key = "1", shared = true)
    public String contents(String answer) {
        return CallerAccounts.answerOrFail(answer);
    }
}
