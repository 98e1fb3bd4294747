package example.failures;

public class WarehouseBusyException extends RuntimeException {
    private static final long serialVersionUID = 1;
}
