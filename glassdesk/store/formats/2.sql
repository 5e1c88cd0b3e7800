ALTER TABLE attributions ADD COLUMN trust DOUBLE;
ALTER TABLE attributions ALTER bars TYPE
    STRUCT(feature VARCHAR, value DOUBLE, error DOUBLE, reading DOUBLE, reference_reading DOUBLE, ordinary DOUBLE)[];

CREATE TABLE audits (
    session VARCHAR NOT NULL,
    agent VARCHAR NOT NULL,
    first_date DATE NOT NULL,
    last_date DATE NOT NULL,
    summary JSON NOT NULL,  -- as `audit --json` prints it
    findings VARCHAR NOT NULL,
    PRIMARY KEY (session, agent, first_date, last_date)
);
