package dev.ballast.migration.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One row of a guide, running.
 *
 * @param old the other library
 * @param ballast the equivalent, or the renamed annotation with what keeps the old behaviour
 * @param renamed the renamed annotation alone, in the tables that show it
 */
public record Row(Side old, Side ballast, Side renamed) {

    private static final int SAMPLES = 400;

    public List<Side> both() {
        return List.of(old, ballast);
    }

    public Http http() {
        return old.bean(Http.class);
    }

    /** Both libraries end a call in this way. */
    public void same(Outcome expected, Answer... script) {
        same(expected, side -> side.call(script));
    }

    public <T> void same(T expected, Function<Side, T> scenario) {
        differs(expected, expected, scenario);
    }

    public void differs(Outcome inOld, Outcome inBallast, Answer... script) {
        differs(inOld, inBallast, side -> side.call(script));
    }

    public <T> void differs(T inOld, T inBallast, Function<Side, T> scenario) {
        assertThat(scenario.apply(old)).as("The other library").isEqualTo(inOld);
        assertThat(scenario.apply(ballast)).as("Ballast").isEqualTo(inBallast);
    }

    /** The renamed annotation changes the attempts or the result, and the row's last cell restores them. */
    public void changes(String before, String whenRenamed, Answer... script) {
        changes(before, whenRenamed, side -> {
            Outcome call = side.call(script);
            return call.attempts() + " attempts, " + call.result();
        });
    }

    public <T> void changes(T before, T whenRenamed, Function<Side, T> scenario) {
        same(before, scenario);
        assertThat(scenario.apply(renamed)).as("Ballast, only renamed").isEqualTo(whenRenamed);
    }

    /** In both libraries the pause before this retry is spread over this range. */
    public void samePauses(int retry, long from, long to) {
        both().forEach(side -> pausesOf(side, retry, from, to));
    }

    /** The chance that 400 uniform pauses all miss a tenth of their range is below 1 in 10^18. */
    public static void pausesOf(Side side, int retry, long from, long to) {
        LongSummaryStatistics pauses = Stream.generate(() -> callAfterAQuietMinute(side))
                .limit(SAMPLES)
                .mapToLong(call -> call.pauses().get(retry - 1))
                .summaryStatistics();
        long tenth = (to - from) / 10;
        assertThat(pauses.getMin()).as("Shortest pause of %s", side.name()).isBetween(from - 1, from + tenth);
        assertThat(pauses.getMax()).as("Longest pause of %s", side.name()).isBetween(to - tenth, to + 1);
    }

    /** The retry budget is full again by then. */
    private static Outcome callAfterAQuietMinute(Side side) {
        Time.sleep(60_000);
        return side.call(Answer.DOWN);
    }
}
