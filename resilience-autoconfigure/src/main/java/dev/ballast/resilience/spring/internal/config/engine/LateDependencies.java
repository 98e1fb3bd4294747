package dev.ballast.resilience.spring.internal.config.engine;

import dev.ballast.resilience.internal.settings.SettingsSource;
import java.util.List;

/** Creates dependencies as they are called, such as one for each host. The checks at start-up ask every such bean. */
public interface LateDependencies {

    /** Registers those that the properties list, and returns what must stop the application. */
    List<String> declare();

    /**
     * What would go wrong when a call creates a dependency, if the settings were changed to these.
     *
     * @param names those that have settings but are no dependency so far
     */
    List<String> problemsWith(SettingsSource settings, List<String> names);

    /** Whether a call may create a dependency of any name, at any time. */
    boolean mayCreateAny();

    /** Whether a call has created this one, so that the application did not choose its name. */
    boolean created(String dependency);

    /** For the test kit: creates the dependency now, if a call would. */
    void expect(String dependency);
}
