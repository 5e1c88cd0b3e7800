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

ALTER TABLE snapshots ADD COLUMN created TIMESTAMP;  -- UTC, as are all times from here on
ALTER TABLE sessions ADD COLUMN seen INTEGER DEFAULT 0;  -- the furthest day that the user has looked at
UPDATE sessions SET seen = coalesce((place ->> 'day')::INTEGER, 0);
ALTER TABLE days ADD COLUMN caught_up BOOLEAN DEFAULT false;

-- What a paper account needs, beyond its last decision, to go on the next morning.
CREATE TABLE carries (session VARCHAR NOT NULL, agent VARCHAR NOT NULL, carry VARCHAR NOT NULL);

-- The user's own choices. Each takes effect after the close of its date.
CREATE TABLE picks (
    session VARCHAR NOT NULL,
    date DATE NOT NULL,
    follow VARCHAR,
    weights JSON,
    entered TIMESTAMP NOT NULL,
    PRIMARY KEY (session, date)
);

CREATE TABLE notes (
    session VARCHAR NOT NULL,
    agent VARCHAR NOT NULL,
    date DATE NOT NULL,
    text VARCHAR NOT NULL,
    written TIMESTAMP NOT NULL
);

CREATE TABLE flags (
    session VARCHAR NOT NULL,
    agent VARCHAR NOT NULL,
    date DATE NOT NULL,
    PRIMARY KEY (session, agent, date)
);

CREATE TABLE ratings (
    session VARCHAR NOT NULL,
    agent VARCHAR NOT NULL,
    date DATE NOT NULL,
    ticker VARCHAR NOT NULL,
    audience VARCHAR NOT NULL,
    writer VARCHAR NOT NULL,
    clarity TINYINT,
    trust TINYINT,
    transparency TINYINT,
    usefulness TINYINT,
    actionability TINYINT,
    preferred VARCHAR,
    PRIMARY KEY (session, agent, date, ticker, audience, writer)
);

-- Views for analysts. `docs/exports.md` describes them.

CREATE VIEW session_lists AS
SELECT name AS session,
       (card -> 'tickers')::VARCHAR[] AS tickers,
       (card -> 'ticker_features')::VARCHAR[] AS ticker_names,
       (card -> 'market_features')::VARCHAR[] AS market_names
FROM sessions;

CREATE VIEW decision_log AS
SELECT session, agent, date, action, preference, gain, cost, cash, value,
       value - lag(value, 1, value) OVER (PARTITION BY session, agent ORDER BY date) AS profit,
       caught_up, flags.date IS NOT NULL AS flagged
FROM decisions JOIN days USING (session, date) LEFT JOIN flags USING (session, agent, date);

CREATE VIEW positions AS
SELECT * EXCLUDE (value), shares * close / value AS weight
FROM (
    SELECT session, agent, date, unnest(tickers) AS ticker, unnest(shares) AS shares, unnest(close) AS close,
           unnest(proposal) AS proposal, value
    FROM decisions JOIN days USING (session, date) JOIN session_lists USING (session)
);

CREATE VIEW features AS
SELECT session, date, tickers[place % len(tickers) + 1] AS ticker, ticker_names[place // len(tickers) + 1] AS feature,
       nullif(value, 'NaN') AS value
FROM (SELECT session, date, unnest(ticker_features) AS value, generate_subscripts(ticker_features, 1) - 1 AS place FROM days)
JOIN session_lists USING (session)
UNION ALL
SELECT session, date, NULL, unnest(market_names), nullif(unnest(market_features), 'NaN')
FROM days JOIN session_lists USING (session);

CREATE VIEW bars AS
SELECT session, agent, date, nullif(ticker, '') AS ticker, reference, method, output, base_value, trust,
       unnest(bars, recursive := true)
FROM attributions;

-- Which bar each sentence rests on, and how the built-in words came about, in the terms of `tellings`.
ALTER TABLE narratives ADD COLUMN sentences JSON;
ALTER TABLE narratives ADD COLUMN mode VARCHAR DEFAULT 'zero-shot';
ALTER TABLE narratives ADD COLUMN model VARCHAR;
ALTER TABLE narratives ADD COLUMN prompt_version INTEGER;
ALTER TABLE narratives ADD COLUMN check_result VARCHAR DEFAULT 'not needed';
UPDATE narratives SET sentences = {'novice': [{'text': novice}], 'expert': [{'text': expert}]};
ALTER TABLE attributions ADD COLUMN leaders_move DOUBLE;
ALTER TABLE attributions ADD COLUMN others_move DOUBLE;

-- What was shown when a language model was asked. Where its text failed the check, that is the built-in text.
CREATE TABLE tellings (
    session VARCHAR NOT NULL,
    agent VARCHAR NOT NULL,
    date DATE NOT NULL,
    ticker VARCHAR NOT NULL,
    reference VARCHAR NOT NULL,
    method VARCHAR NOT NULL,
    audience VARCHAR NOT NULL,
    mode VARCHAR NOT NULL,
    asked VARCHAR NOT NULL,
    horizon INTEGER NOT NULL,
    writer VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    prompt_version INTEGER NOT NULL,
    check_result VARCHAR NOT NULL,
    remark VARCHAR NOT NULL,
    text VARCHAR NOT NULL,
    sentences JSON NOT NULL,
    PRIMARY KEY (session, agent, date, ticker, reference, method, audience, mode, asked, horizon, writer, model, prompt_version)
);

-- Every reply, unchecked, by a digest of the model and the messages, so that none is paid for twice.
CREATE TABLE replies (digest VARCHAR PRIMARY KEY, reply VARCHAR NOT NULL, trouble VARCHAR);
CREATE TABLE paid_requests (day DATE NOT NULL, provider VARCHAR NOT NULL);
