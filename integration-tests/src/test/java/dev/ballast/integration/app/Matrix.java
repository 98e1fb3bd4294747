package dev.ballast.integration.app;

/** The cell of the matrix that this JVM runs. */
public final class Matrix {

    private Matrix() {}

    public static boolean virtualThreads() {
        return Boolean.getBoolean("spring.threads.virtual.enabled");
    }

    /** "tomcat" or "jetty". */
    public static String server() {
        return System.getProperty("matrix.server", "tomcat");
    }
}
