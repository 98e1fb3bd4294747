package example.hedge;

import static org.assertj.core.api.Assertions.assertThat;

import example.support.Examples;
import example.support.Remote;
import example.support.Remote.Reply;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProfileClientTest {

    @Test
    void theSecondAttemptOvertakesASlowOne() {
        try (var remote = new Remote();
                var application = Examples.start(List.of(ProfileClient.class), "profiles.url=" + remote.url())) {
            remote.answer(request ->
                    request.number() == 1 ? new Reply(200, "slow", Duration.ofMinutes(1)) : new Reply(200, "fast"));

            assertThat(application.getBean(ProfileClient.class).profileOf("ada"))
                    .isEqualTo("fast");
            assertThat(remote.requests()).hasSize(2);
        }
    }
}
