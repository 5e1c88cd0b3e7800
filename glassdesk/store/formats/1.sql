CREATE TABLE format (version INTEGER NOT NULL);

-- A snapshot never changes. A data set is the snapshot of its name that is marked current.
CREATE SEQUENCE snapshot_ids;
CREATE TABLE snapshots (
    snapshot INTEGER PRIMARY KEY,
    name VARCHAR NOT NULL,
    is_current BOOLEAN NOT NULL,
    source VARCHAR NOT NULL,
    tickers VARCHAR[] NOT NULL,
    first_date DATE NOT NULL,
    last_date DATE NOT NULL,
    events_known BOOLEAN NOT NULL,
    currency VARCHAR,
    index_ticker VARCHAR
);

CREATE TABLE prices (
    snapshot INTEGER NOT NULL,
    ticker VARCHAR NOT NULL,
    date DATE NOT NULL,
    open DOUBLE,
    high DOUBLE,
    low DOUBLE,
    close DOUBLE NOT NULL,
    adj_close DOUBLE NOT NULL,
    volume DOUBLE,
    split DOUBLE,
    dividend DOUBLE
);

CREATE TABLE indicators (
    snapshot INTEGER NOT NULL,
    name VARCHAR NOT NULL,
    ticker VARCHAR NOT NULL,
    date DATE NOT NULL,
    value DOUBLE
);

CREATE TABLE agents (
    name VARCHAR PRIMARY KEY,
    created TIMESTAMP NOT NULL,
    snapshot INTEGER NOT NULL,
    card JSON NOT NULL,
    weights BLOB NOT NULL  -- safetensors
);

-- Training that was interrupted, by a digest of what was asked for.
CREATE TABLE drafts (
    job VARCHAR PRIMARY KEY,
    card JSON NOT NULL,
    weights BLOB NOT NULL
);

CREATE TABLE sessions (
    name VARCHAR PRIMARY KEY,
    snapshot INTEGER NOT NULL,
    card JSON NOT NULL,
    place JSON,  -- where the user left off
    opened TIMESTAMP
);

-- What every agent saw after the close. Lists follow the order of the session card's tickers and features.
CREATE TABLE days (
    session VARCHAR NOT NULL,
    date DATE NOT NULL,
    close DOUBLE[] NOT NULL,
    ticker_features FLOAT[] NOT NULL,
    market_features FLOAT[] NOT NULL
);

-- One row per account and day. Cash, value and shares are at the close, before that day's orders.
CREATE TABLE decisions (
    session VARCHAR NOT NULL,
    agent VARCHAR NOT NULL,
    date DATE NOT NULL,
    action VARCHAR NOT NULL,
    gain DOUBLE,
    cost DOUBLE,
    preference DOUBLE,
    saturation DOUBLE,
    novelty DOUBLE,
    cash DOUBLE NOT NULL,
    value DOUBLE NOT NULL,
    shares DOUBLE[] NOT NULL,
    proposal DOUBLE[] NOT NULL
);

CREATE TABLE orders (
    session VARCHAR NOT NULL,
    agent VARCHAR NOT NULL,
    date DATE NOT NULL,
    ticker VARCHAR NOT NULL,
    estimate DOUBLE NOT NULL,
    requested DOUBLE,
    filled DOUBLE,
    price DOUBLE,
    fee DOUBLE,
    result VARCHAR NOT NULL
);

-- An empty ticker means the preference.
CREATE TABLE attributions (
    session VARCHAR NOT NULL,
    agent VARCHAR NOT NULL,
    date DATE NOT NULL,
    ticker VARCHAR NOT NULL,
    reference VARCHAR NOT NULL,
    method VARCHAR NOT NULL,
    seed UBIGINT NOT NULL,
    samples INTEGER NOT NULL,
    output DOUBLE NOT NULL,
    base_value DOUBLE NOT NULL,
    bars STRUCT(feature VARCHAR, value DOUBLE, error DOUBLE, reading DOUBLE, reference_reading DOUBLE)[] NOT NULL,
    PRIMARY KEY (session, agent, date, ticker, reference, method)
);

CREATE TABLE narratives (
    session VARCHAR NOT NULL,
    agent VARCHAR NOT NULL,
    date DATE NOT NULL,
    ticker VARCHAR NOT NULL,
    reference VARCHAR NOT NULL,
    method VARCHAR NOT NULL,
    writer VARCHAR NOT NULL,
    novice VARCHAR NOT NULL,
    expert VARCHAR NOT NULL,
    PRIMARY KEY (session, agent, date, ticker, reference, method, writer)
);
