package dev.ballast.resilience.manual.properties;

import java.util.Map;

/** What an application is started with: a file for Boot to read, and environment variables. */
record Configuration(String fileExtension, String fileText, Map<String, Object> variables) {
    static Configuration file(String extension, String text) {
        return new Configuration(extension, text, Map.of());
    }
}
