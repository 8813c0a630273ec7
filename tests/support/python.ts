let count = 0;

/** An event as Python Pawly's client sends it. */
export function sent(more = {}, args = { objective: "safe reply" }) {
  const action = { name: "safe_reply", arguments: args };
  return {
    event_id: "event-2",
    decision_id: "event-1",
    timestamp: new Date().toISOString().replace("Z", `${String(count++ % 1000).padStart(3, "0")}+00:00`),
    event_type: "governed-execution",
    outcome: "completed",
    agent_id: "support-worker",
    action,
    executed_action: action,
    risk_score: 0.53,
    request_id: null,
    metadata: { reason_codes: [], policy_references: [], execution_result_ref: null },
    ...more,
  };
}

/** The same event as a line of its audit file. */
export function filed({ metadata, action, ...event }, more = {}) {
  const fields = {
    ...event,
    ...metadata,
    pawprint_version: "0.1.0",
    action: { name: action.name },
    original_intent: { state: {}, context: { order_id: "123" }, selected_action: event.executed_action },
    execution: { executed: event.outcome === "completed", result_summary: { sent: true }, error: null },
    ...more,
  };
  return JSON.stringify(Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null)));
}
