CREATE TABLE IF NOT EXISTS ballast_idempotency (
    id          VARCHAR(64) CHARACTER SET ascii COLLATE ascii_bin PRIMARY KEY,
    version     INTEGER NOT NULL,
    fingerprint VARCHAR(64) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
    token       VARCHAR(36) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
    lease_until DATETIME(6) NOT NULL COMMENT 'UTC',
    expires_at  DATETIME(6) NOT NULL COMMENT 'UTC',
    response    LONGBLOB,
    INDEX ballast_idempotency_expiry (expires_at)
) ENGINE = InnoDB;
