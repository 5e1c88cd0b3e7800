-- For a wealth goal: the agent's own estimate of reaching it, in percent.
ALTER TABLE decisions ADD COLUMN chance DOUBLE;
